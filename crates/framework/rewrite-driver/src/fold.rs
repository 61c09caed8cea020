//! Folds: rewrites that replace an op by values that exist, or by constants.

use std::fmt;
use std::sync::Arc;

use gyre_ir_core::{
    Attr, Builder, HandleMap, Interface, Ir, Op, OpKind, Registry, Traits, Type, Value,
};
use smallvec::SmallVec;

/// What a fold puts in place of an op's results.
#[derive(Clone, Debug, PartialEq)]
pub enum Folded {
    /// A value that exists already.
    Value(Value),
    /// A constant of the result's type.
    Constant(Attr),
    /// One of the above for each of several results.
    Each(Vec<Folded>),
}

impl From<Value> for Folded {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<Attr> for Folded {
    fn from(constant: Attr) -> Self {
        Self::Constant(constant)
    }
}

impl<const N: usize> From<[Folded; N]> for Folded {
    fn from(each: [Folded; N]) -> Self {
        Self::Each(each.into())
    }
}

type FoldFn = dyn Fn(&Ir, Op) -> Option<Folded> + Send + Sync;

/// One fold of an op. [`Rules::fold`](crate::Rules::fold) attaches it.
#[derive(Clone)]
pub(crate) struct Fold(pub(crate) Arc<FoldFn>);

impl Interface for Fold {}

/// Creates the constant op for a [`Folded::Constant`]. A dialect lists it in its interfaces.
#[derive(Clone, Copy, Debug)]
pub struct MaterializeConstant(pub fn(&mut Builder, Attr, Type) -> Option<Value>);

impl Interface for MaterializeConstant {}

/// The folds of every op in a registry, ready to be applied.
pub struct Folder {
    folds: HandleMap<OpKind, SmallVec<[Fold; 1]>>,
}

impl fmt::Debug for Folder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Folder").finish_non_exhaustive()
    }
}

impl Folder {
    /// Collects the folds that are attached in a registry. A constant is never folded: it would
    /// only become another constant, without end.
    pub fn new(registry: &Registry) -> Self {
        let mut folds = HandleMap::<_, SmallVec<_>>::new();
        let kinds = registry.dialects().into_iter().flat_map(|dialect| dialect.kinds());
        for kind in kinds.filter(|kind| !kind.has(Traits::CONSTANT)) {
            registry.interfaces::<Fold>(kind).for_each(|fold| folds[kind].push(fold.clone()));
        }
        Self { folds }
    }

    /// The result of the first of an op's folds that applies. It changes nothing.
    #[inline]
    pub fn fold(&self, ir: &Ir, op: Op) -> Option<Folded> {
        self.folds[op.kind(ir)].iter().find_map(|fold| fold.0(ir, op))
    }

    /// Replaces an op by what it folds to, or leaves the IR as it was.
    #[inline]
    pub fn apply(&self, ir: &mut Ir, op: Op) -> bool {
        let Some(folded) = self.fold(ir, op) else { return false };
        let replace = |ir: &mut Ir| {
            let values = folded.materialize(&mut ir.builder_before(op), op).ok_or(())?;
            tracing::debug!(op = op.name(ir), "folded");
            ir.replace_op(op, &values);
            Ok::<(), ()>(())
        };
        ir.transaction(replace).is_ok()
    }

    /// Moves the constant operand of a commutative op last, or else [applies](Self::apply) a fold.
    #[inline]
    pub fn normalize(&self, ir: &mut Ir, op: Op) -> bool {
        move_constant_last(ir, op) || self.apply(ir, op)
    }
}

/// Gives folds and patterns of commutative ops one place to look for a constant.
#[inline]
fn move_constant_last(ir: &mut Ir, op: Op) -> bool {
    let &[lhs, rhs] = op.operands(ir) else { return false };
    let is_backwards =
        op.has(ir, Traits::COMMUTATIVE) && lhs.constant(ir).is_some() && rhs.constant(ir).is_none();
    if is_backwards {
        ir.set_operand(op, 0, rhs);
        ir.set_operand(op, 1, lhs);
    }
    is_backwards
}

impl Folded {
    /// A value for each result of the folded op, with new constants created by `builder`.
    ///
    /// `None` if the op's dialect can't create a constant, or if a value doesn't fit its result.
    /// Some constants may have been created then.
    pub fn materialize(&self, builder: &mut Builder, op: Op) -> Option<SmallVec<[Value; 2]>> {
        let each = if let Self::Each(each) = self { each } else { std::slice::from_ref(self) };
        let results = op.results(builder);
        if results.len() != each.len() {
            return None;
        }
        let values = results.zip(each).map(|(result, folded)| {
            let ty = result.ty(builder);
            let value = match *folded {
                Self::Value(value) => value,
                Self::Constant(constant) => {
                    let MaterializeConstant(create) = *op.interface(builder)?;
                    create(builder, constant, ty)?
                }
                Self::Each(_) => return None,
            };
            // In a graph region, an op can be its own operand.
            (value.ty(builder) == ty && value.defining_op(builder) != Some(op)).then_some(value)
        });
        values.collect()
    }
}
