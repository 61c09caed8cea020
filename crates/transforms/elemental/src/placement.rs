//! Whether the host runs an op.

use gyre_ir_core::interfaces::{Iterations, LoopLike};
use gyre_ir_core::{Ir, Op};

/// Whether an op is in a kernel, or in a parallel loop that is meant to become one.
pub fn is_in_parallel_code(ir: &Ir, op: Op) -> bool {
    op.ancestors(ir).skip(1).any(|around| {
        let is_parallel = |it: &LoopLike| it.iterations == Iterations::Parallel;
        around.is::<gyre_gpu::Launch>(ir)
            || gyre_gpu::is_device_module(ir, around)
            || around.interface::<LoopLike>(ir).is_some_and(is_parallel)
    })
}
