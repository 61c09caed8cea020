//! Runs SPIR-V compute kernels on a Vulkan device.
//!
//! Vulkan is loaded at run time, so a program that links this crate starts without a driver.
//!
//! ```
//! use gyre_runner::{Device, DeviceChoice, Dispatch};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let text = "gpu.module @kernels {
//!       gpu.func @iota(%out: memref<?xindex>) kernel
//!           attributes {known_block_size = array<i32: 2, 1, 1>} {
//!         %i = gpu.global_id x
//!         memref.store %i, %out[%i] : memref<?xindex>
//!         gpu.return
//!       }
//!     }";
//! let words = gyre_compiler::compile(text)?.words;
//!
//! let device = Device::open(DeviceChoice::Best)?;
//! let mut out = [0_u32; 4];
//! let buffers = &mut [bytemuck::cast_slice_mut(&mut out)];
//! device.kernel(&words, "iota")?.run(Dispatch::groups([2, 1, 1]), buffers)?;
//! assert_eq!(out, [0, 1, 2, 3]);
//! # Ok(())
//! # }
//! ```
//!
//! [`Kernel::run`] copies slices in and out. [`Kernel::dispatch`] works in place on [`Buffer`]s,
//! takes any set and binding, and tells the time. A [`Stream`] sends many launches at once, on
//! [`Memory`] that stays on the device.
//!
//! # Trust
//!
//! The runner checks a module's framing, its interface, its capabilities and the device's limits.
//! It turns on robust buffer access, and on a CPU it keeps indices inside other arrays too, unless
//! the [bounds are proven](Bounds::Proven). It is not a validator: a driver may do anything with
//! invalid SPIR-V, so run only modules that `spirv-val` accepts and that you trust as you would a
//! native library.

#![allow(unsafe_code, reason = "Vulkan is a C API")]
#![warn(clippy::undocumented_unsafe_blocks)]

mod adapter;
mod buffer;
mod choice;
mod device;
mod dispatch;
mod error;
mod features;
mod guards;
mod info;
mod instance;
mod interface;
mod kernel;
mod logical;
mod matrices;
mod memory;
mod module;
mod owned;
mod serial;
mod stopwatch;
mod stream;
mod subgroups;
mod support;

pub use gyre_vulkan_features::Feature;
pub use rspirv::spirv::{Capability, ExecutionMode};

pub use self::buffer::Buffer;
pub use self::choice::DeviceChoice;
pub use self::device::Device;
pub use self::dispatch::{Bindings, Dispatch, Slot};
pub use self::error::{Error, Limit, Malformed};
pub use self::info::{DeviceInfo, DeviceKind, Version};
pub use self::instance::devices;
pub use self::kernel::{Bounds, Kernel, KernelOptions};
pub use self::matrices::{MatrixElement, MatrixProduct};
pub use self::memory::{Memory, Span};
pub use self::stream::Stream;
