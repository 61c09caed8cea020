//! Builds GPU kernels from typed Rust expressions, without writing text.
//!
//! ```
//! use gyre_builder::{Dimension::X, Module};
//! use gyre_compiler::Compiler;
//!
//! let compiler = Compiler::new();
//! let module = Module::new(&compiler.context(), "kernels").kernel("saxpy", [64, 1, 1], |k| {
//!     let alpha = k.scalar::<f32>();
//!     let x = k.buffer::<f32, 1>([None]);
//!     let y = k.buffer::<f32, 1>([None]);
//!
//!     let i = k.global_id(X);
//!     k.when(i.lt(y.size(0)), || y.store([i], alpha * x.load([i]) + y.load([i])));
//! });
//!
//! let binaries = compiler.compile_program(module.finish())?;
//! assert_eq!(binaries[0].reflection.entry_points[0].arguments[1].to_string(), "memref<?xf32>");
//! # Ok::<(), gyre_compiler::Error>(())
//! ```
//!
//! A [`Val<T>`](Val) stands for a number that the kernel computes, and its operators add ops.
//! `usize` stands for `index`. The Rust type chooses between signed, unsigned and float ops, so a
//! mix of types doesn't compile:
//!
//! ```compile_fail,E0277
//! fn wrong(k: &gyre_builder::Kernel) {
//!     let sum = k.scalar::<f32>() + k.scalar::<i32>();
//! }
//! ```
//!
//! Each op has the location of the Rust call that made it, for errors and for debug info.
//! [`Kernel::with_builder`] reaches every other op of every dialect.

mod control;
mod kernel;
mod launch;
mod memory;
mod operators;
mod scalar;
mod value;

pub use gyre_gpu::Dimension;

pub use self::kernel::{Kernel, Module};
pub use self::memory::{Buffer, Variable};
pub use self::scalar::{Bits, Float, Integer, Number, Scalar};
pub use self::value::{Operand, Val};
