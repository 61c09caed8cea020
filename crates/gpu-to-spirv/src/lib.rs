//! Lowers MLIR's `gpu` dialect to SPIR-V.

mod barrier;
mod ids;
mod kernel;
mod module;

use gyre_spirv_conversion::{Pattern, Patterns};

pub use self::module::{PASS, lower_module};

/// Adds the patterns for kernels and for the ops of `gpu` inside them.
pub fn populate(patterns: &mut Patterns) {
    patterns.add(kernel::function).add(barrier::barrier).add(ids::coordinate);
    patterns.insert(Pattern::for_kinds(
        &[gyre_gpu::Return::KIND],
        gyre_func_to_spirv::return_from_function,
    ));
}

/// Adds the patterns for all that a kernel can hold.
pub fn populate_all(patterns: &mut Patterns) {
    populate(patterns);
    gyre_arith_to_spirv::populate(patterns);
    gyre_arith_to_spirv::index::populate(patterns);
    gyre_arith_to_spirv::math::populate(patterns);
    gyre_arith_to_spirv::ub::populate(patterns);
    gyre_func_to_spirv::populate(patterns);
    gyre_memref_to_spirv::populate(patterns);
    gyre_scf_to_spirv::populate(patterns);
}
