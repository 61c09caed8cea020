//! How far a rewrite may enlarge its input.

use gyre_ir_core::parse::MAX_NESTING;
use gyre_ir_core::{Ir, Op, Result, ensure};

/// The most ops that unrolling vectors may add to a module, and so may choosing between buffers.
pub const MAX_GROWTH: usize = 1 << 20;

/// Checks that an op can become some loops, one inside the other.
pub(crate) fn check_nesting(ir: &Ir, op: Op, loops: usize) -> Result {
    let fits = op.ancestors(ir).count() + loops <= MAX_NESTING;
    ensure!(ir, op, fits, "becomes loops that nest over {MAX_NESTING} levels");
    Ok(())
}
