//! Kernels that are compiled and executed.

mod builder;
mod gpu;
mod memory;
mod numbers;
mod statements;
mod vectors;
