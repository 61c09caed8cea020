//! Runs programs in all of gyre's source dialects, and finds their mistakes.
//!
//! The host's code is interpreted, and its launches run on a device:
//!
//! ```
//! use gyre_compiler::Source;
//! use gyre_runner::{Device, DeviceChoice};
//! use gyre_runtime::{Array, Executable};
//!
//! let text = "func.func @scale(%a: memref<?xf32>, %k: f32) {
//!       %c0 = arith.constant 0 : index
//!       %c1 = arith.constant 1 : index
//!       %n = memref.dim %a, %c0 : memref<?xf32>
//!       gpu.launch blocks(%i, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
//!           threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
//!         %x = memref.load %a[%i] : memref<?xf32>
//!         %y = arith.mulf %x, %k : f32
//!         memref.store %y, %a[%i] : memref<?xf32>
//!         gpu.terminator
//!       }
//!       return
//!     }";
//! let device = Device::open(DeviceChoice::Best)?;
//! let scale = Executable::read(&Source::new("scale.mlir", text))?.load("scale", &device)?;
//!
//! let a = Array::new(&[1.0_f32, 2.0, 3.0], &[3]);
//! for k in [2.0_f32, 5.0] {
//!     scale.call(&[(&a).into(), k.into()], &mut Vec::new())?;
//! }
//! assert_eq!(a.to_vec::<f32>()?, [10.0, 20.0, 30.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The interpreter alone can check a program:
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
mod array;
mod check;
mod compare;
mod device;
mod error;
mod executable;
mod externals;
mod function;
mod host_functions;
mod installation;
mod kernels;
pub mod launch;
mod loan;
pub mod log;
mod machine;
pub mod numpy;
mod parameter;
mod profile;
mod semantics;
mod specialize;
mod tensors;
mod value;
pub mod wording;
mod written;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use gyre_interpreter as interpreter;

pub use self::array::Array;
pub use self::check::{CheckedFunction, Omission, only_on};
pub use self::compare::{Comparison, Difference, Reference};
pub use self::error::Error;
pub use self::executable::Executable;
pub use self::function::Function;
pub use self::host_functions::{default_function, host_functions};
pub use self::machine::destination_of;
pub use self::profile::{Profile, ProfiledLaunch};
pub use self::semantics::semantics;
pub use self::value::{Scalar, Value, element_type};
pub use self::written::written_arguments;

/// A panic leaves nothing half done behind these locks.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
