//! Compiles MLIR kernels to SPIR-V in one call.
//!
//! ```
//! use gyre_compiler::reflection::Access;
//!
//! let text = r#"
//!     gpu.module @kernels {
//!       gpu.func @main(%out: memref<64xindex>) kernel
//!           attributes {known_block_size = array<i32: 64, 1, 1>} {
//!         %i = gpu.thread_id x
//!         memref.store %i, %out[%i] : memref<64xindex>
//!         gpu.return
//!       }
//!     }"#;
//! let binary = gyre_compiler::compile(text)?;
//! assert_eq!(binary.words[0], 0x0723_0203);
//!
//! let kernel = &binary.reflection.entry_points[0];
//! assert_eq!(kernel.workgroup_size, Some([64, 1, 1]));
//! assert_eq!((kernel.bindings[0].access, kernel.bindings[0].min_bytes), (Access::ReadWrite, 256));
//! # Ok::<(), gyre_compiler::Error>(())
//! ```
//!
//! A [`Compiler`] takes [options](CompileOptions), named sources, several modules, and programs
//! that were built without text. Make one and share it between threads.
//!
//! An [`Error`] has a kind, and the place of each cause:
//!
//! ```
//! use gyre_compiler::{Compiler, ErrorKind, Source};
//!
//! let error = Compiler::new().compile(&Source::new("bad.mlir", "gpu.modul @m {}")).unwrap_err();
//! assert_eq!(error.kind, ErrorKind::Syntax);
//! assert!(error.to_string().starts_with("bad.mlir:1:1: error: "));
//! ```

mod absent;
mod aliasing;
mod binary;
mod builder;
mod catalog;
mod compiler;
mod error;
mod extensions;
mod floats;
mod host;
mod input;
mod interface;
#[cfg(feature = "offload")]
pub mod offload;
mod options;
mod passes;
pub mod reflection;
mod stages;
mod support;
mod target;
mod uniforms;
mod workgroup_size;

pub use gyre_driver_faults::Driver;
pub use gyre_ir_core::{
    Context, Diagnostic, FloatFormat, Position, Program, Source, UnknownKeyword, report,
};
pub use gyre_spirv_dialect::enums::{Capability, Extension};

pub use self::binary::Binary;
pub use self::builder::CompilerBuilder;
pub use self::catalog::{passes, registry};
pub use self::compiler::Compiler;
pub use self::error::{Error, ErrorKind};
pub use self::extensions::Stage;
pub use self::floats::Floats;
pub use self::input::{SPIRV_MAGIC, refuse_binary};
pub use self::options::{Aliasing, CompileOptions, Optimization, Scalars};
pub use self::target::Target;
pub use self::uniforms::UNIFORMS;

/// A size for the stack of a thread that compiles.
#[deprecated(note = "the stack grows as needed, so a thread's default size will do")]
pub const STACK_SIZE: usize = 2 << 20;

/// Compiles the one module in a text, with the default options.
///
/// # Errors
/// As [`Compiler::compile_one`].
pub fn compile(text: &str) -> Result<Binary, Error> {
    Compiler::new().compile_one(&Source::new("<text>", text))
}
