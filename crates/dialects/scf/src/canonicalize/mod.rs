//! Canonical forms: no regions that never run or always run once, and no values that are carried
//! or yielded in vain.

mod branches;
mod loops;

use gyre_ir_core::{BlockPoint, Builder, Ir, NewOp, Op, Region, Registry, Value};
use gyre_rewrite_driver::Rules;

use crate::regions;

pub(crate) fn register(registry: &mut Registry) {
    registry
        .canonicalize(loops::for_with_few_trips)
        .canonicalize(loops::for_that_only_yields)
        .canonicalize(loops::for_with_needless_values)
        .canonicalize(loops::parallel_with_undefined_step)
        .canonicalize(loops::while_that_never_repeats)
        .canonicalize(loops::while_with_repeated_results)
        .canonicalize(loops::while_with_needless_values)
        .canonicalize(branches::if_with_known_condition)
        .canonicalize(branches::if_of_negation)
        .canonicalize(branches::if_with_empty_else)
        .canonicalize(branches::if_that_selects)
        .canonicalize(branches::if_around_if)
        .canonicalize(branches::adjacent_ifs)
        .canonicalize(branches::with_unused_results::<crate::If>)
        .canonicalize(branches::switch_with_known_case)
        .canonicalize(branches::with_unused_results::<crate::IndexSwitch>)
        .canonicalize(branches::execute_one_block)
        .canonicalize(branches::with_unused_results::<crate::ExecuteRegion>);
}

/// Moves the ops of a single-block region to where `builder` inserts, and returns what its
/// terminator passed on.
fn inline(builder: &mut Builder, region: Region, args: &[Value]) -> Vec<Value> {
    let Some(block) = region.entry(builder) else { return Vec::new() };
    let (terminator, at) = (regions::terminator(builder, region), builder.at);
    builder.inline_block(block, args, at);
    let values = terminator.operands(builder).to_vec();
    builder.erase_op(terminator);
    values
}

/// Whether a value that `op` or an op directly inside it uses is defined outside `op`.
fn is_from_outside(ir: &Ir, op: Op, value: Value) -> bool {
    value.block(ir).and_then(|block| block.parent(ir)) != Some(op)
}

/// The items whose flag is set.
fn kept<T>(items: impl IntoIterator<Item = T>, keep: &[bool]) -> Vec<T> {
    items.into_iter().zip(keep).filter_map(|(item, &keep)| keep.then_some(item)).collect()
}

/// Removes operands from one of an op's groups.
fn retain_operands(ir: &mut Ir, op: Op, group: usize, keep: &[bool]) {
    let operands = kept(op.operand_group(ir, group).iter().copied(), keep);
    ir.set_operand_group(op, group, &operands);
}

/// Replaces an op by one without some results, which must be unused.
fn retain_results(builder: &mut Builder, op: Op, keep: &[bool]) {
    let (operands, attrs) = (op.operands(builder).to_vec(), op.attrs(builder).to_vec());
    let result_types = kept(op.results(builder).types(builder), keep);
    let mut regions = op.regions(builder).to_vec();
    for region in &mut regions {
        let old = std::mem::replace(region, builder.create_region());
        builder.move_blocks(old, BlockPoint::End(*region));
    }
    let (discardable, plain) =
        (op.discardable(builder), NewOp::new(op.kind(builder), &operands, &result_types));
    let new = builder.create(NewOp { attrs: &attrs, discardable, regions: &regions, ..plain });
    for (old, new) in kept(op.results(builder), keep).into_iter().zip(new.results(builder)) {
        builder.replace_uses(old, new);
    }
    builder.erase_op(op);
}
