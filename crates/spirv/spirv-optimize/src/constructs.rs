//! What loops and selections have in common.

use gyre_ir_core::{BlockPoint, Ir, NewOp, Op, Type};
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
    let attrs = SmallVec::<[_; 1]>::from(op.attrs(ir));
    let (kind, discardable, body) = (op.kind(ir), op.discardable(ir), ir.create_region());
    ir.move_blocks(op.regions(ir)[0], BlockPoint::End(body));
    let plain = NewOp::new(kind, &[], &types);
    ir.builder_before(op).create(NewOp { attrs: &attrs, discardable, regions: &[body], ..plain })
}
