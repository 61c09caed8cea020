//! Proving that all threads of a block reach an op together.

use gyre_gpu::{AllReduce, BlockDim, BlockId, Func, GridDim};
use gyre_index as index;
use gyre_ir_core::interfaces::{LoopLike, RegionBranch};
use gyre_ir_core::{Effects, Ir, Op, Value};
use gyre_math as math;

/// How many values are looked at for one op, which keeps the time linear.
const MOST_VALUES: usize = 256;

/// Whether each loop and branch around an op goes the same way for all threads of a block.
pub(crate) fn is_reached_by_all(ir: &Ir, op: Op) -> bool {
    let mut pending = Vec::new();
    let mut inner = op;
    while let Some(parent) = inner.parent(ir).filter(|&parent| !is_kernel(ir, parent)) {
        let Some(deciders) = deciders(ir, parent) else { return false };
        pending.extend(deciders);
        inner = parent;
    }
    if !inner.block(ir).is_some_and(|block| block.is_entry(ir)) {
        return false;
    }
    for _ in 0..MOST_VALUES {
        let Some(value) = pending.pop() else { return true };
        let Some(inputs) = inputs(ir, value) else { return false };
        pending.extend(inputs.iter().filter(|input| input.constant(ir).is_none()));
    }
    false
}

fn is_kernel(ir: &Ir, op: Op) -> bool {
    op.get::<Func>(ir).is_some_and(|function| function.kernel(ir))
}

/// The values that decide whether, and how often, the regions of an op run.
fn deciders(ir: &Ir, op: Op) -> Option<Vec<Value>> {
    if op.interface::<RegionBranch>(ir).is_none() || op.regions(ir).len() > MOST_VALUES {
        return None;
    }
    let mut deciders = Vec::from_iter(op.control_operands(ir));
    for region in op.regions(ir).iter().filter(|region| !region.is_empty(ir)) {
        let terminator = region.single_block(ir)?.terminator(ir)?;
        deciders.extend(terminator.control_operands(ir));
    }
    Some(deciders)
}

/// Values such that, if they are the same for all threads, this one is too.
fn inputs(ir: &Ir, value: Value) -> Option<Vec<Value>> {
    let Some(op) = value.defining_op(ir) else {
        let owner = value.block(ir).filter(|block| block.is_entry(ir))?.parent(ir)?;
        if is_kernel(ir, owner) {
            return Some(Vec::new());
        }
        let LoopLike { induction_variables, .. } = owner.interface(ir)?;
        let counts = induction_variables(ir, owner).contains(&value);
        return if counts { deciders(ir, owner) } else { None };
    };
    let kind = op.kind(ir);
    if [BlockId::KIND, BlockDim::KIND, GridDim::KIND, AllReduce::KIND].contains(&kind) {
        return Some(Vec::new());
    }
    // Ops of other dialects may tell threads apart.
    let dialects = [&gyre_arith::DIALECT, &index::DIALECT, &math::DIALECT, &gyre_memref::DIALECT];
    let is_function = dialects.iter().any(|dialect| dialect.name == kind.dialect())
        && op.effects(ir) <= Effects::Partial
        && op.regions(ir).is_empty();
    is_function.then(|| op.operands(ir).to_vec())
}
