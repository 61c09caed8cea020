//! The edits that the patterns for loops and for branches share.

use gyre_ir_core::{Builder, Ir, Op, Region, Value};

use crate::regions;

/// Moves the ops of a single-block region to where `builder` inserts, and returns what its
/// terminator passed on.
pub(super) fn inline(builder: &mut Builder, region: Region, args: &[Value]) -> Vec<Value> {
    let Some(block) = region.entry(builder) else { return Vec::new() };
    let (terminator, at) = (regions::terminator(builder, region), builder.at);
    builder.inline_block(block, args, at);
    let values = terminator.operands(builder).to_vec();
    builder.erase_op(terminator);
    values
}

/// Whether a value that `op` or an op directly inside it uses is defined outside `op`.
pub(super) fn is_from_outside(ir: &Ir, op: Op, value: Value) -> bool {
    value.block(ir).and_then(|block| block.parent(ir)) != Some(op)
}

/// The items whose flag is set.
fn kept<T>(items: impl IntoIterator<Item = T>, keep: &[bool]) -> Vec<T> {
    items.into_iter().zip(keep).filter_map(|(item, &keep)| keep.then_some(item)).collect()
}

/// Removes operands from one of an op's groups.
pub(super) fn retain_operands(ir: &mut Ir, op: Op, group: usize, keep: &[bool]) {
    let operands = kept(op.operand_group(ir, group).iter().copied(), keep);
    ir.set_operand_group(op, group, &operands);
}

/// Replaces an op by one without some results, which must be unused.
pub(super) fn retain_results(builder: &mut Builder, op: Op, keep: &[bool]) {
    let result_types = kept(op.results(builder).types(builder), keep);
    let new = builder.rebuild(op, &result_types);
    for (old, new) in kept(op.results(builder), keep).into_iter().zip(new.results(builder)) {
        builder.replace_uses(old, new);
    }
    builder.erase_op(op);
}
