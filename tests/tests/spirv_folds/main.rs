//! The folds and patterns of the SPIR-V dialect, on boundary values at every width.
//!
//! Each is checked against the ops that it replaces, executed on the CPU device, wherever Vulkan
//! defines those. Folds are also checked against a reference, which covers the rest.

mod constants;
mod identities;
mod kernel;
mod patterns;
mod reference;
mod shape;
