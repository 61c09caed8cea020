//! Runs SPIR-V compute kernels on a Vulkan device.
//!
//! Vulkan is loaded at run time, so a program that links this crate starts without a driver.
//! Kernel argument `i` is the storage buffer at set 0, binding `i`.
//!
//! ```no_run
//! use gyre_runner::{Device, DeviceChoice, Dispatch};
//!
//! # fn main() -> Result<(), gyre_runner::Error> {
//! # let words: Vec<u32> = Vec::new();
//! let device = Device::open(DeviceChoice::Best)?;
//! let kernel = device.kernel(&words, "main")?;
//! let (mut input, mut output) = ([1; 1024], [0; 1024]);
//! kernel.run(Dispatch::groups([4, 1, 1]), &mut [&mut input, &mut output])?;
//! # Ok(())
//! # }
//! ```
//!
//! # Trust
//!
//! The runner checks a module's framing, its interface, its common capabilities and the device's
//! limits, and turns on robust buffer access. It is not a validator: a driver may do anything
//! with invalid SPIR-V, so run only modules that `spirv-val` accepts and that you trust as you
//! would a native library.

#![allow(unsafe_code, reason = "Vulkan is a C API")]
#![warn(clippy::undocumented_unsafe_blocks)]

mod buffer;
mod device;
mod dispatch;
mod error;
mod features;
mod instance;
mod interface;
mod kernel;
mod module;
mod owned;

pub use device::Device;
pub use dispatch::Dispatch;
pub use error::{Error, Limit, Malformed};
pub use instance::{DeviceChoice, DeviceInfo, DeviceKind, Version, devices};
pub use kernel::Kernel;
