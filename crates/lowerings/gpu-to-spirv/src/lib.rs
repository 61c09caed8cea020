//! Lowers MLIR's `gpu` dialect to SPIR-V.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source};
//! use gyre_passes::Catalog;
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let text = "gpu.module @kernels {
//!               gpu.func @main() kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
//!                 gpu.barrier
//!                 gpu.return
//!               }
//!             }";
//! let dialects = Registry::new().with(gyre_gpu::register).with(gyre_spirv_dialect::register);
//! let cx = Context::new(dialects);
//! let mut program = Program::read(&cx, &Source::new("wait.mlir", text), Default::default())?;
//!
//! let catalog = Catalog { passes: &[&gyre_gpu_to_spirv::PASS], registry: cx.registry() };
//! catalog.parse("builtin.module(convert-gpu-to-spirv)")?.run(&mut program, &())?;
//! assert!(program.to_string().contains("spirv.ControlBarrier"));
//! # Ok(())
//! # }
//! ```

mod all_reduce;
mod arguments;
mod attach_target;
mod barrier;
mod everything;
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
pub use self::everything::CONVERT_ALL;
pub use self::ids::stated_workgroup_size;
pub use self::module::{PASS, lower_module, stated_target};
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
