//! Kernels that are compiled and executed.

mod memory;
