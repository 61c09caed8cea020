//! Runs programs in all of gyre's source dialects, and finds their mistakes.
//!
//! ```
//! use gyre_runtime::interpreter::{Interpreter, MistakeKind, Mode, Settings};
//! use gyre_compiler::{Compiler, Source};
//!
//! let text = "func.func @main() {
//!       %row = memref.alloc() : memref<16xindex>
//!       %i = arith.constant 16 : index
//!       memref.store %i, %row[%i] : memref<16xindex>
//!       return
//!     }";
//! let unit = Compiler::new().read(&Source::new("row.mlir", text))?.into_unit();
//! let main = gyre_runtime::default_function(&unit.ir, unit.root).unwrap();
//!
//! let settings = Settings { mode: Mode::Check, ..Settings::default() };
//! let interpreter = Interpreter::new(&gyre_runtime::semantics(), &unit.ir, main, settings)?;
//! let mistake = interpreter.call(&[], &mut Vec::new()).unwrap_err();
//! assert_eq!(mistake.kind(), MistakeKind::OutOfBounds);
//! assert_eq!(mistake.to_string(), "'memref.store' uses index 16 of dimension 0, which has 16");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accuracy;
mod compare;
mod externals;
mod functions;
pub mod log;
mod semantics;
mod written;

pub use gyre_interpreter as interpreter;

pub use self::compare::{Comparison, Difference, Reference};
pub use self::functions::{default_function, host_functions};
pub use self::semantics::semantics;
pub use self::written::written_arguments;
