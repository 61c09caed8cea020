//! An open device and its queue.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use ash::vk;

use crate::error::{Result, failed};
use crate::features::create_device;
use crate::instance::{Adapter, Instance};
use crate::support::Support;
use crate::{DeviceChoice, DeviceInfo, Kernel, KernelOptions};

/// An open Vulkan device, with every optional compute feature that it has turned on.
///
/// Threads may share a device and its kernels. Their dispatches run one after another.
pub struct Device {
    pub(crate) raw: ash::Device,
    pub(crate) adapter: Adapter,
    pub(crate) support: Support,
    queue: Mutex<vk::Queue>,
    _instance: Instance,
}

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
        // SAFETY: the device was created with one queue of this family.
        let queue = Mutex::new(unsafe { raw.get_device_queue(adapter.queue_family, 0) });
        Ok(Self { raw, adapter, support, queue, _instance: instance })
    }

    /// Describes the device.
    pub fn info(&self) -> &DeviceInfo {
        &self.adapter.info
    }

    /// Prepares the compute entry point `entry_point` of a [trusted](crate#trust) module.
    ///
    /// # Errors
    /// If the words are malformed, lack the entry point, or need something that the device doesn't
    /// have.
    pub fn kernel(&self, words: &[u32], entry_point: &str) -> Result<Kernel<'_>> {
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
    ) -> Result<Kernel<'_>> {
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
    ) -> Result<Kernel<'_>> {
        Kernel::new(self, words, entry_point, options)
    }

    /// Has `record` fill a command buffer, executes it, and waits until it is done.
    pub(crate) fn execute(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<()> {
        let info =
            vk::CommandPoolCreateInfo::default().queue_family_index(self.adapter.queue_family);
        // SAFETY: the device has a queue of this family, and the new pool has no other owner.
        let pool = unsafe { self.own(self.raw.create_command_pool(&info, None)) }?;
        let info =
            vk::CommandBufferAllocateInfo::default().command_pool(*pool).command_buffer_count(1);
        // SAFETY: only this thread knows the pool, which frees the buffer when it is destroyed.
        let commands = unsafe { self.raw.allocate_command_buffers(&info) }
            .map_err(failed("vkAllocateCommandBuffers"))?;

        let info = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the command buffer is new.
        unsafe { self.raw.begin_command_buffer(commands[0], &info) }
            .map_err(failed("vkBeginCommandBuffer"))?;
        record(commands[0]);
        // SAFETY: the command buffer is recording.
        unsafe { self.raw.end_command_buffer(commands[0]) }
            .map_err(failed("vkEndCommandBuffer"))?;

        let queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        let submission = vk::SubmitInfo::default().command_buffers(&commands);
        // SAFETY: the queue is locked, and what the commands name outlives the wait below.
        unsafe { self.raw.queue_submit(*queue, &[submission], vk::Fence::null()) }
            .map_err(failed("vkQueueSubmit"))?;
        loop {
            // SAFETY: the queue is locked.
            match unsafe { self.raw.queue_wait_idle(*queue) } {
                // The commands may still be running, so returning would free memory in use.
                Err(
                    vk::Result::ERROR_OUT_OF_HOST_MEMORY | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY,
                ) => std::thread::yield_now(),
                result => return result.map_err(failed("vkQueueWaitIdle")),
            }
        }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: every child object borrows the device, and `execute` leaves no work pending.
        unsafe { self.raw.destroy_device(None) }
    }
}
