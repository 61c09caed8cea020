//! Compiles MLIR kernels to SPIR-V in one call.
//!
//! ```
//! use gyre_compiler::{Compiler, Source};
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
//! let source = Source::new("iota.mlir", text);
//! match Compiler::new().compile(&source) {
//!     Ok(binaries) => assert_eq!(binaries[0].words[0], 0x0723_0203),
//!     Err(errors) => panic!("{}", errors.render(&source)),
//! }
//! ```

mod aliasing;
mod bindings;
mod catalog;
mod compiler;
mod float_controls;
mod interface;
mod launches;
mod memory_model;
mod options;
mod outline;
mod prepare;
mod target;
mod webgpu;

pub use gyre_ir_core::{Diagnostic, Diagnostics, Source};

pub use self::catalog::{passes, registry};
pub use self::compiler::{Binary, Compiler};
pub use self::options::{CompileOptions, Floats, Scalars};
pub use self::target::Target;
