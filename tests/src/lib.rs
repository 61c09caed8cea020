//! The harness for tests that execute kernels: validate words, run them on the CPU device with
//! typed buffers, and compare the results.

#![allow(
    missing_debug_implementations,
    clippy::missing_errors_doc,
    clippy::missing_panics_doc,
    reason = "only tests use this, and a panic is how they fail"
)]

mod compare;
mod compile;
mod execute;
pub mod interpreter;
mod platform;
pub mod random;
mod rng;
mod source;
pub mod tensors;
mod validate;

pub use compare::assert_close;
pub use compile::{compile, try_compile};
pub use execute::{Buffer, device, run};
pub use platform::{Platform, webgpu};
pub use rng::Rng;
pub use validate::{validate, validate_for};

/// The Rust code on that page is run as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/guides/library.md")]
struct LibraryPage;
