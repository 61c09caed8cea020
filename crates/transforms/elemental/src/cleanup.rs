//! Erasing what reading and emitting leave unused.

use gyre_ir_core::analysis::DeadOps;
use gyre_ir_core::{Ir, Op};

/// Erases the ops in `root` that have no effect and whose results are unused.
pub fn erase_dead_ops(ir: &mut Ir, root: Op) {
    let mut dead = DeadOps::default();
    for op in Vec::from_iter(root.walk(ir).skip(1)).into_iter().rev() {
        if dead.contains(ir, op) {
            ir.erase_op(op);
        }
    }
}
