//! Finds the optional features of Vulkan that a SPIR-V binary needs.
//!
//! Most follow from a capability. Some depend on how an instruction is used, such as on which
//! memory an atomic works.
//!
//! ```
//! use gyre_vulkan_features::{Feature, required_features};
//!
//! let header = [0x0723_0203, 0x0001_0000, 0, 1, 0];
//! let capability_int64 = [2 << 16 | 17, 11];
//! let words = [&header[..], &capability_int64].concat();
//! assert_eq!(required_features(&words), [Feature::ShaderInt64]);
//! assert_eq!(Feature::ShaderInt64.name(), "shaderInt64");
//! ```

mod feature;
mod instructions;
mod usage;

pub use self::feature::{Feature, UnknownFeature};
pub use self::instructions::{HEADER_WORDS, Instruction, WrongLength, instructions};
pub use self::usage::required_features;
