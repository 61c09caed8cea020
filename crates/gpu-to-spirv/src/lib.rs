//! Lowers MLIR's `gpu` dialect to SPIR-V.

mod all_reduce;
mod attach_target;
mod arguments;
mod barrier;
mod exchange;
mod ids;
mod kernel;
mod matrix;
mod module;
mod printf;
mod reduce;

use gyre_spirv_conversion::{Pattern, Patterns};

pub use self::all_reduce::expand_all_reduces;
pub use self::attach_target::ATTACH_TARGET;
pub use self::ids::stated_workgroup_size;
pub use self::module::{PASS, lower_module, stated_target};

/// Adds the patterns for kernels and for the ops of `gpu` inside them.
pub fn populate(patterns: &mut Patterns) {
    patterns.add(kernel::function).add(barrier::barrier).add(printf::printf);
    patterns.add(ids::coordinate).add(ids::subgroup_coordinate);
    patterns.add(exchange::shuffle).add(exchange::rotate).add(exchange::broadcast);
    patterns.add(reduce::subgroup_reduce).add(reduce::reduce_by_shuffles).add(reduce::all_reduce);
    matrix::populate(patterns);
    patterns.insert(Pattern::for_kinds(
        &[gyre_gpu::Return::KIND],
        gyre_func_to_spirv::return_from_function,
    ));
}

/// Adds the patterns for all that a kernel can hold.
pub fn populate_all(patterns: &mut Patterns) {
    populate(patterns);
    gyre_arith_to_spirv::populate(patterns);
    gyre_arith_to_spirv::complex::populate(patterns);
    gyre_arith_to_spirv::tensor::populate(patterns);
    gyre_arith_to_spirv::index::populate(patterns);
    gyre_arith_to_spirv::math::populate(patterns);
    gyre_arith_to_spirv::ub::populate(patterns);
    gyre_func_to_spirv::populate(patterns);
    gyre_memref_to_spirv::populate(patterns);
    gyre_scf_to_spirv::populate(patterns);
    gyre_vector_to_spirv::populate(patterns);
}
