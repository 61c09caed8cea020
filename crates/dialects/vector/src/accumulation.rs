//! What reductions and products have in common.

use gyre_arith::CombiningKind;
use gyre_ir_core::types::VectorDim;
use gyre_ir_core::{Ir, Op, Value};
use gyre_shapes::selected_dims;

use crate::types::{dims_of, fixed};
use crate::{Contract, Mask, MultiReduction, OuterProduct, Reduction};

/// A vector whose dimensions run along some loops of a nest. A scalar runs along none.
#[derive(Clone, Debug)]
pub struct Along {
    /// The vector.
    pub value: Value,
    /// The loop of each dimension.
    pub loops: Vec<usize>,
}

impl Along {
    /// A value whose dimensions run along consecutive loops.
    pub fn from_loop(ir: &Ir, value: Value, first: usize) -> Self {
        Self { value, loops: (first..first + dims_of(ir, value.ty(ir)).len()).collect() }
    }
}

/// A nest of loops. Each trip combines one factor, or the product of two, into a lane of a result.
#[derive(Clone, Debug)]
pub struct Accumulation {
    /// How it combines.
    pub kind: CombiningKind,
    /// One or two vectors.
    pub factors: Vec<Along>,
    /// What the result starts as.
    pub accumulator: Option<Value>,
    /// The op's result.
    pub result: Along,
    /// Which trips take part, from the [`Mask`] around the op. Without an accumulator, the result
    /// is a scalar then, and starts as the identity.
    pub mask: Option<Along>,
}

impl Accumulation {
    /// What a valid reduction, contraction or outer product does.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        let whole = |value| Along::from_loop(ir, value, 0);
        let mut result = whole(op.results(ir).next()?);
        let mut mask = Mask::around(ir, op).map(|around| whole(around.mask(ir)));
        let (kind, factors, accumulator) = if let Some(op) = op.get::<Reduction>(ir) {
            (op.combining(ir), vec![whole(op.vector(ir))], op.accumulator(ir))
        } else if let Some(op) = op.get::<MultiReduction>(ir) {
            let terms = whole(op.vector(ir));
            let reduced = op.dims(ir);
            result.loops = terms.loops.clone();
            result.loops.retain(|&at| !reduced.contains(&(at as i64)));
            (op.combining(ir), vec![terms], Some(op.accumulator(ir)))
        } else if let Some(op) = op.get::<Contract>(ir) {
            let maps = op.indexing_maps(ir);
            let along = |value, map| Some(Along { value, loops: selected_dims(&maps[map])? });
            result = along(result.value, 2)?;
            let factors = vec![along(op.lhs(ir), 0)?, along(op.rhs(ir), 1)?];
            (op.combining(ir), factors, Some(op.accumulator(ir)))
        } else {
            let op = op.get::<OuterProduct>(ir)?;
            // Without an accumulator, a lane that is masked off may hold anything.
            mask = mask.filter(|_| op.accumulator(ir).is_some());
            let factors = vec![whole(op.lhs(ir)), Along::from_loop(ir, op.rhs(ir), 1)];
            (op.combining(ir), factors, op.accumulator(ir))
        };
        Some(Self { kind, factors, accumulator, result, mask })
    }

    /// The size of each loop.
    pub fn loops(&self, ir: &Ir) -> Vec<VectorDim> {
        let mut sizes = Vec::new();
        for factor in &self.factors {
            for (&at, &size) in factor.loops.iter().zip(dims_of(ir, factor.value.ty(ir))) {
                sizes.resize(sizes.len().max(at + 1), fixed(1));
                sizes[at] = size;
            }
        }
        sizes
    }
}
