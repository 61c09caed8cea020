//! The passes that lower several dialects to SPIR-V at once. The patterns for each dialect are in a
//! crate of their own, which needs none of the others.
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
//! let catalog = Catalog { passes: &[&gyre_convert_to_spirv::GPU], registry: cx.registry() };
//! catalog.parse("builtin.module(convert-gpu-to-spirv)")?.run(&mut program, &())?;
//! assert!(program.to_string().contains("spirv.ControlBarrier"));
//! # Ok(())
//! # }
//! ```

mod everything;
mod gpu;
mod with_helpers;

use gyre_passes::PassDef;
use gyre_spirv_conversion::Patterns;

pub use self::everything::EVERYTHING;
pub use self::gpu::GPU;
pub use self::with_helpers::{SCF, TENSOR, VECTOR};

/// The passes of this crate.
pub static PASSES: &[&PassDef] = &[&EVERYTHING, &GPU, &SCF, &TENSOR, &VECTOR];

/// Adds the patterns for all that a kernel can hold.
pub fn populate(patterns: &mut Patterns) {
    gyre_gpu_to_spirv::populate(patterns);
    gyre_arith_to_spirv::populate(patterns);
    gyre_complex_to_spirv::populate(patterns);
    gyre_tensor_to_spirv::populate(patterns);
    gyre_index_to_spirv::populate(patterns);
    gyre_math_to_spirv::populate(patterns);
    gyre_ub_to_spirv::populate(patterns);
    gyre_func_to_spirv::populate(patterns);
    gyre_memref_to_spirv::populate(patterns);
    gyre_scf_to_spirv::populate(patterns);
    gyre_vector_to_spirv::populate(patterns);
}
