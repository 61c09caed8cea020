//! Computing `i8` and `i16` in 32 bits.
//!
//! NVIDIA's driver loses the wrap-around of some arithmetic on them, and its registers have 32 bits
//! anyway. The type converter does the work, so the test is among those of whole kernels.

use crate::driver::Driver;
use crate::fault::{Fault, Workaround};

/// Arithmetic on `i8` and `i16` may not wrap around, so a lowering must do it in 32 bits.
pub static FAULT: Fault = Fault {
    name: "arithmetic on narrow integers",
    drivers: &[Driver::Nvidia],
    workaround: Workaround::InLowering,
};
