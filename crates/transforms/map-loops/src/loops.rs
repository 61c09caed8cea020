//! Questions about a loop of any dialect.

use gyre_ir_core::interfaces::{LoopLike, LoopRange};
use gyre_ir_core::{Block, Ir, Op, OpKind, Value};
use gyre_sequence_loops::is_parallel_loop;

pub(crate) fn is_parallel(ir: &Ir, op: Op) -> bool {
    is_parallel_kind(ir, op.kind(ir))
}

/// An `affine.parallel` is lowered before anything else is asked of it.
pub(crate) fn is_parallel_kind(ir: &Ir, kind: OpKind) -> bool {
    is_parallel_loop(ir.registry(), kind) || kind == gyre_affine::Parallel::KIND
}

pub(crate) fn is_loop(ir: &Ir, op: Op) -> bool {
    op.interface::<LoopLike>(ir).is_some()
}

pub(crate) fn body(ir: &Ir, op: Op) -> Block {
    op.regions(ir)[0].entry(ir).expect("a loop has a body")
}

pub(crate) fn counters(ir: &Ir, op: Op) -> &[Value] {
    op.interface::<LoopLike>(ir).map_or(&[], |it| (it.induction_variables)(ir, op))
}

/// The range of each counter. Its constants may be created before the loop.
pub(crate) fn ranges(ir: &mut Ir, op: Op) -> Option<Vec<LoopRange>> {
    let ranges = op.interface::<LoopLike>(ir)?.ranges;
    ranges(&mut ir.builder_before(op), op)
}

/// The op that gives a value, or that has it as an argument of a block.
pub(crate) fn owner(ir: &Ir, value: Value) -> Option<Op> {
    value.defining_op(ir).or_else(|| value.block(ir)?.parent(ir))
}

/// Whether a value is defined in one of an op's regions.
pub(crate) fn is_inside(ir: &Ir, value: Value, op: Op) -> bool {
    let parent = value.block(ir).and_then(|block| block.parent(ir));
    parent.is_some_and(|parent| parent.ancestors(ir).any(|outer| outer == op))
}

/// The ops in an op's regions, each before those that it holds.
pub(crate) fn nested(ir: &Ir, op: Op) -> Vec<Op> {
    op.walk(ir).skip(1).collect()
}
