//! Erasing loads and variables that nothing uses.

use gyre_ir_core::{Builder, Effects, OpView};
use gyre_rewrite_driver::PatternSet;
use gyre_spirv_dialect::ops::{Load, Variable};

/// Adds the patterns that erase an unused `Variable`, and an unused `Load` that is not volatile.
///
/// `--canonicalize` and `--cse` leave both, as MLIR's do.
pub fn add_unused_memory(patterns: &mut PatternSet) {
    patterns.add(erase_unused::<Load>).add(erase_unused::<Variable>);
}

fn erase_unused<V: OpView>(b: &mut Builder, op: V) -> Option<()> {
    let op = op.op();
    (!op.is_used(b) && op.effects(b) < Effects::Writes).then(|| b.erase_op(op))
}
