//! What loops and selections have in common.

use gyre_ir_core::{Ir, Op, Type};
use gyre_spirv_dialect::ops::{Loop, Merge, Selection};
use smallvec::SmallVec;

/// The op that ends a loop or a selection.
#[inline]
pub(crate) fn merge_of(ir: &Ir, op: Op) -> Option<Merge> {
    let is_construct = op.is::<Selection>(ir) || op.is::<Loop>(ir);
    is_construct.then(|| op.regions(ir)[0].last(ir)?.last(ir)?.get(ir))?
}

/// Moves the blocks of a construct to a new one before it, whose results fit its changed `merge`.
pub(crate) fn with_new_results(ir: &mut Ir, op: Op, merge: Merge) -> Op {
    let types: SmallVec<[Type; 8]> = merge.operand_types(ir).collect();
    ir.builder_before(op).rebuild(op, &types)
}
