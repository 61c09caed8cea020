//! Writes and reads SPIR-V binaries.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source};
//! use gyre_spirv_binary::{WriteOptions, serialize};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let text = r#"
//!     spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
//!       spirv.func @main() "None" { spirv.Return }
//!       spirv.EntryPoint "GLCompute" @main
//!       spirv.ExecutionMode @main "LocalSize", 1, 1, 1
//!     }"#;
//! let cx = Context::new(Registry::new().with(gyre_spirv_dialect::register));
//! let source = Source::new("empty.mlir", text);
//! let unit = Program::read(&cx, &source, Default::default())?.into_unit();
//! let module = unit.root.walk(&unit.ir).find_map(|op| op.get(&unit.ir)).unwrap();
//!
//! let words = serialize(&unit.ir, module, WriteOptions::default())?;
//! assert_eq!(words[..2], [0x0723_0203, 0x0001_0000]);
//! # Ok(())
//! # }
//! ```

mod assembly;
mod read;
mod write;

pub use self::assembly::disassemble;
pub use self::read::deserialize;
pub use self::write::{WriteOptions, serialize, serialize_program};
