//! An interpreter for any dialect, which can check a program for mistakes while it runs.
//!
//! It knows no op. A dialect adds the meaning of its own to a table of [`Semantics`]. A meaning is
//! called once for each op, with an [`Assembler`]. It looks up the op's registers and attributes,
//! and leaves *steps*: closures that the [`Machine`] then calls each time that the op is executed.
//!
//! ```
//! use gyre_interpreter::{Datum, Interpreter, Semantics, Settings};
//! use gyre_ir_core::types::constraints::SIGNLESS;
//! use gyre_ir_core::{Context, Dialect, Program, Registry, Source, Unit, ops};
//!
//! ops! {
//!     /// Twice an integer.
//!     Double = "toy.double"(input: SIGNLESS) -> (result = input)
//!         .pure().format("$input attr-dict : type($input)");
//! }
//! static TOY: Dialect = Dialect::new("toy", &[OPS]);
//!
//! let mut semantics = Semantics::new().with(gyre_func::interpret::define);
//! semantics.define(|asm, op: Double| {
//!     asm.lanewise([op.input(asm)], op.result(asm), |[x], _| Ok(x.int() + x.int()));
//!     Ok(())
//! });
//!
//! let text = "func.func @main(%x: i32) -> i32 { %y = toy.double %x : i32  return %y : i32 }";
//! let cx = Context::new(Registry::new().with(gyre_func::register).with(|r| _ = r.add(&TOY)));
//! let program = Program::read(&cx, &Source::new("toy.mlir", text), Default::default())?;
//! let Unit { ir, root } = program.into_unit();
//! let main = root.walk(&ir).find_map(|op| op.get(&ir)).unwrap();
//!
//! let interpreter = Interpreter::new(&semantics, &ir, main, Settings::default())?;
//! let results = interpreter.call(&[Datum::scalar(21)], &mut Vec::new())?;
//! assert_eq!(results[0].bits(), [42]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | see |
//! |---|---|
//! | run a function or a kernel | [`Interpreter`], [`Datum`], [`View`], [`Mistake`] |
//! | define arithmetic | [`Assembler::lanewise`] |
//! | define control flow | [`Assembler::region`], [`Assembler::counted_loop`] |
//! | define an access to memory | [`Machine::locate`], [`Machine::read`], [`Machine::write`] |
//! | define an op on whole tensors | [`Assembler::copy_tensor`], [`Assembler::for_each_index`] |
//! | define what threads do together | [`Assembler::collective`], [`Machine::launch`] |
//! | run kernels elsewhere | [`Accelerator`] |

mod accelerator;
mod assembler;
mod code;
mod console;
mod grid;
mod interpreter;
mod machine;
mod memory;
mod mistake;
mod number;
mod poison;
pub mod printf;
mod register;
mod semantics;
mod settings;
mod thread;

pub use self::accelerator::{Accelerator, Offer, Replica, Residence};
pub use self::assembler::{Assembler, CountedLoop, Outlined, Portable, Undefined};
pub use self::code::{Label, Next, Routine};
pub use self::console::{Console, Progress};
pub use self::grid::{Attendance, Collective, Grid, Group, Launched, Scope, ThreadId};
pub use self::interpreter::Interpreter;
pub use self::machine::Machine;
pub use self::memory::{
    Access, Constant, ConstantKey, Element, HostBytes, Indices, Layout, Lifetime, MemoryKey, Place,
    Points, Sharing, View,
};
pub use self::mistake::{Mistake, MistakeKind, Outcome};
pub use self::number::{Format, Scalar};
pub use self::poison::{Cause, Sink};
pub use self::register::{Datum, Lane, Register, Registers, Storage, ViewRegister};
pub use self::semantics::{External, Semantics, Unlinked};
pub use self::settings::{Mode, Settings, ThreadOrder};
