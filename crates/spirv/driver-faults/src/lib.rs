//! Workarounds for the valid SPIR-V that drivers get wrong. `docs/limits.md` lists the faults.
//!
//! A binary may run on any driver of its API, so it gets every workaround. They come after the
//! optimizer, which would undo them.

mod built_ins;
pub mod hidden_zeros;
pub mod opencl;
pub mod vulkan;

pub use self::built_ins::Coordinates;
