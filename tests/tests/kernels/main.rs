//! Kernels that are compiled and executed.

mod affine;
mod builder;
mod edges;
mod faults;
mod gpu;
mod memory;
mod numbers;
mod statements;
mod vectors;
