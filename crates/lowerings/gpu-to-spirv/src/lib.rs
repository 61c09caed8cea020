//! Lowers MLIR's `gpu` dialect to SPIR-V.
//!
//! A kernel holds other dialects too. `gyre-convert-to-spirv` has the passes that lower them all.

mod all_reduce;
mod arguments;
mod attach_target;
mod barrier;
mod exchange;
mod ids;
mod kernel;
mod matrix;
mod module;
mod printf;
mod reduce;
mod shared_words;
mod to_binary;
mod uniformity;

use gyre_spirv_conversion::{Pattern, Patterns};

pub use self::all_reduce::expand_all_reduces;
pub use self::attach_target::ATTACH_TARGET;
pub use self::ids::{has_open_size, stated_workgroup_size};
pub use self::module::{lower_inside, lower_module, stated_target};
pub use self::to_binary::TO_BINARY;

/// Adds the patterns for kernels and for the ops of `gpu` inside them.
pub fn populate(patterns: &mut Patterns) {
    patterns.add(kernel::function).add(barrier::barrier).add(printf::printf);
    patterns.add(ids::coordinate).add(ids::subgroup_coordinate);
    patterns.add(exchange::shuffle).add(exchange::rotate).add(exchange::broadcast);
    patterns.add(reduce::subgroup_reduce).add(reduce::reduce_by_shuffles).add(reduce::all_reduce);
    matrix::populate(patterns);
    patterns.insert(Pattern::for_kinds(
        &[gyre_gpu::Return::KIND],
        gyre_spirv_conversion::functions::return_from_function,
    ));
}
