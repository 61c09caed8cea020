//! Maps and sets.

use super::{AffineExpr, AffineOperator};
use crate::attr_codec;
use crate::attrs::StridedLayout;
use crate::recursive;
use crate::types::Extent;

/// `affine_map<(d0, d1)[s0] -> (d0 + s0, d1)>`. Its inputs are the dimensions, then the symbols.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AffineMap {
    /// The number of dimensions.
    pub dims: u32,
    /// The number of symbols.
    pub symbols: u32,
    /// An expression for each result.
    pub results: Vec<AffineExpr>,
}

impl AffineMap {
    /// `(d0, d1, ...) -> (d0, d1, ...)`.
    pub fn identity(dims: u32) -> Self {
        Self { dims, symbols: 0, results: (0..dims).map(AffineExpr::Dim).collect() }
    }

    /// The last `results` of `dims` dimensions, in order.
    pub fn minor_identity(dims: u32, results: u32) -> Self {
        let results = (dims.saturating_sub(results)..dims).map(AffineExpr::Dim).collect();
        Self { dims, symbols: 0, results }
    }

    /// `() -> (value)`.
    pub fn constant(value: i64) -> Self {
        Self { dims: 0, symbols: 0, results: vec![value.into()] }
    }

    /// The number of dimensions and symbols.
    pub fn inputs(&self) -> usize {
        self.dims as usize + self.symbols as usize
    }

    /// Whether the results are the dimensions, in order.
    pub fn is_identity(&self) -> bool {
        self.results.iter().cloned().eq((0..self.dims).map(AffineExpr::Dim))
    }

    /// The only result, if it is a constant.
    pub fn as_constant(&self) -> Option<i64> {
        if let [only] = &self.results[..] { only.as_constant() } else { None }
    }

    /// The results for given inputs, unless one is undefined or doesn't fit.
    pub fn evaluate(&self, inputs: &[i64]) -> Option<Vec<i64>> {
        let (dims, symbols) = inputs.split_at_checked(self.dims as usize)?;
        self.results.iter().map(|result| result.evaluate(dims, symbols)).collect()
    }

    /// The map as strides and an offset, if it has one result, which is linear in the dimensions.
    pub fn strided_layout(&self) -> Option<StridedLayout> {
        let [address] = &self.results[..] else { return None };
        let zero = Extent::Static(0);
        let mut layout =
            StridedLayout { strides: smallvec::smallvec![zero; self.dims as usize], offset: zero };
        add_term(&mut layout, address, Some(1)).map(|()| layout)
    }
}

/// Adds `term * factor` to a layout. A factor of `None` is known only at run time.
#[recursive]
fn add_term(layout: &mut StridedLayout, term: &AffineExpr, factor: Option<i64>) -> Option<()> {
    let scaled = |by: &AffineExpr| factor?.checked_mul(by.as_constant()?);
    let (extent, amount) = match term {
        AffineExpr::Dim(position) => (layout.strides.get_mut(*position as usize)?, factor),
        AffineExpr::Binary(node) if term.has_dims() => {
            return match node.operator {
                AffineOperator::Add => {
                    add_term(layout, &node.lhs, factor).and(add_term(layout, &node.rhs, factor))
                }
                AffineOperator::Mul if !node.rhs.has_dims() => {
                    add_term(layout, &node.lhs, scaled(&node.rhs))
                }
                _ => None,
            };
        }
        _ => (&mut layout.offset, scaled(term)),
    };
    let sum = extent.as_static().zip(amount).and_then(|(old, amount)| old.checked_add(amount));
    *extent = sum.map_or(Extent::Dynamic, Extent::Static);
    Some(())
}

/// `expr >= 0` or `expr == 0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineConstraint {
    /// What is compared with zero.
    pub expr: AffineExpr,
    /// Whether it must be zero, rather than at least zero.
    pub is_equality: bool,
}

/// `affine_set<(d0)[s0] : (d0 >= 0, s0 - d0 == 0)>`: the points that meet every constraint.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    /// The number of dimensions.
    pub dims: u32,
    /// The number of symbols.
    pub symbols: u32,
    /// The constraints.
    pub constraints: Vec<AffineConstraint>,
}

impl IntegerSet {
    /// The number of dimensions and symbols.
    pub fn inputs(&self) -> usize {
        self.dims as usize + self.symbols as usize
    }
}

attr_codec! {
    AffineMap => AffineMap, "an affine map",
    decode: |cx, attr| attr.get(cx).cloned(),
    encode: |cx, map| cx.attr(map),
}

attr_codec! {
    IntegerSet => IntegerSet, "an integer set",
    decode: |cx, attr| attr.get(cx).cloned(),
    encode: |cx, set| cx.attr(set),
}
