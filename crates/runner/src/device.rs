//! An open device.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use crate::adapter::Adapter;
use crate::error::Result;
use crate::features::create_device;
use crate::instance::Instance;
use crate::logical::LogicalDevice;
use crate::support::Support;
use crate::{DeviceChoice, DeviceInfo, Kernel, KernelOptions};

/// An open Vulkan device, with every optional compute feature that it has turned on.
///
/// A clone is another handle to the same device, which stays open while anything uses it. Threads
/// may share a device and its kernels.
#[derive(Clone)]
pub struct Device {
    pub(crate) raw: Arc<LogicalDevice>,
    pub(crate) adapter: Arc<Adapter>,
    pub(crate) support: Arc<Support>,
}

/// Handles are equal if they come from the same call of [`Device::open`].
impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.raw, &other.raw)
    }
}

impl Eq for Device {}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Device").field("info", self.info()).finish_non_exhaustive()
    }
}

impl Device {
    /// Opens the chosen device.
    ///
    /// # Errors
    /// If there is no driver or no such device, or the driver refuses to open it.
    pub fn open(choice: DeviceChoice) -> Result<Self> {
        let instance = Instance::new()?;
        let adapter = instance.choose(choice)?;
        let (raw, support) = create_device(&instance, &adapter)?;
        // SAFETY: the device is new, and was created with one queue.
        let raw = unsafe { LogicalDevice::new(raw, instance, &adapter) };
        Ok(Self { raw: raw.into(), adapter: adapter.into(), support: support.into() })
    }

    /// Describes the device.
    pub fn info(&self) -> &DeviceInfo {
        &self.adapter.info
    }

    /// Whether a submission has found it [lost](crate::Error::DeviceLost).
    pub fn is_lost(&self) -> bool {
        self.raw.is_lost.load(Ordering::Relaxed)
    }

    /// How many bytes of its memory this program's buffers take now.
    pub fn allocated_bytes(&self) -> u64 {
        self.raw.allocator().generate_report().total_allocated_bytes
    }

    /// Prepares the compute entry point `entry_point` of a [trusted](crate#trust) module.
    ///
    /// # Errors
    /// If the words are malformed, lack the entry point, or need something that the device doesn't
    /// have.
    pub fn kernel(&self, words: &[u32], entry_point: &str) -> Result<Kernel> {
        self.specialized_kernel(words, entry_point, &[])
    }

    /// As [`Device::kernel`], with the id and the bytes of some specialization constants.
    ///
    /// # Errors
    /// As [`Device::kernel`].
    pub fn specialized_kernel(
        &self,
        words: &[u32],
        entry_point: &str,
        constants: &[(u32, &[u8])],
    ) -> Result<Kernel> {
        self.kernel_with(words, entry_point, KernelOptions { constants, ..Default::default() })
    }

    /// As [`Device::kernel`], with what the binary itself can't say.
    ///
    /// # Errors
    /// As [`Device::kernel`].
    pub fn kernel_with(
        &self,
        words: &[u32],
        entry_point: &str,
        options: KernelOptions<'_>,
    ) -> Result<Kernel> {
        Kernel::new(self, words, entry_point, options)
    }
}
