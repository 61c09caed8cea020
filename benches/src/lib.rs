//! Generated inputs for measuring gyre.

#![allow(
    missing_debug_implementations,
    clippy::missing_errors_doc,
    clippy::missing_panics_doc,
    reason = "only the benchmarks use this"
)]

pub mod mixed;
pub mod shapes;
