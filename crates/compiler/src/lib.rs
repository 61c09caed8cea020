//! Compiles MLIR kernels to SPIR-V in one call.

mod catalog;

pub use self::catalog::{passes, registry};
