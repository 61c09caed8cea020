//! The valid SPIR-V that drivers get wrong. `docs/reference/drivers.md` describes the faults.
//!
//! Each [`Fault`] is a file that says which drivers have it, with its workaround and a test of
//! that. A module may [name its driver](Driver::attach). If it doesn't, it may run on any driver of
//! its API, and so has all their [`Faults`].
//!
//! ```
//! use gyre_driver_faults::{Driver, Faults, NARROW_INTEGERS};
//! use gyre_spirv_dialect::enums::ClientApi::Vulkan;
//!
//! assert!(Faults::new(Vulkan, None).contains(&NARROW_INTEGERS));
//! assert!(!Faults::new(Vulkan, Some(Driver::Lavapipe)).contains(&NARROW_INTEGERS));
//! ```

mod built_ins;
mod driver;
mod fault;
mod faults;
pub mod opaque;
mod opencl;
#[cfg(test)]
mod testing;
mod vulkan;

pub use self::driver::Driver;
pub use self::fault::Fault;
pub use self::faults::Faults;
pub use self::vulkan::narrow_integers::FAULT as NARROW_INTEGERS;
