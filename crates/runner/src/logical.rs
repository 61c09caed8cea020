//! Vulkan's logical device, with the objects of which it has one.

use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ash::vk;
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use crate::DeviceKind;
use crate::adapter::Adapter;
use crate::error::{Result, failed};
use crate::instance::Instance;

/// The first and the largest block that small buffers are cut from.
const BLOCK_BYTES: [u64; 2] = [4 << 20, 64 << 20];

/// How long a thread polls a GPU before it sleeps. Waking up can take as long as a short kernel.
const POLLING_TIME: Duration = Duration::from_millis(2);

pub(crate) struct LogicalDevice {
    raw: ash::Device,
    queue: Mutex<vk::Queue>,
    allocator: ManuallyDrop<Mutex<Allocator>>,
    pub pipeline_cache: vk::PipelineCache,
    pub is_lost: AtomicBool,
    polling_time: Duration,
    _instance: Instance,
}

impl LogicalDevice {
    /// # Safety
    ///
    /// `raw` must have been created from `adapter` with one queue, and have no other owner.
    pub unsafe fn new(raw: ash::Device, instance: Instance, adapter: &Adapter) -> Self {
        let [first, largest] = BLOCK_BYTES;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.clone(),
            device: raw.clone(),
            physical_device: adapter.handle,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(first, first)
                .with_max_device_memblock_size(largest)
                .with_max_host_memblock_size(largest),
        });
        let allocator = allocator.expect("it refuses only a null device");
        // SAFETY: the caller promises the queue. Without a cache, the handle is null.
        let (queue, cache) = unsafe {
            let cache = raw.create_pipeline_cache(&Default::default(), None);
            (raw.get_device_queue(adapter.queue_family, 0), cache.unwrap_or_default())
        };
        Self {
            raw,
            queue: Mutex::new(queue),
            allocator: ManuallyDrop::new(Mutex::new(allocator)),
            pipeline_cache: cache,
            is_lost: AtomicBool::new(false),
            // Polling would take a core from a driver that needs it.
            polling_time: match adapter.info.kind {
                DeviceKind::Cpu => Duration::ZERO,
                _ => POLLING_TIME,
            },
            _instance: instance,
        }
    }

    pub fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts to execute commands, which signal a fence when they are done.
    ///
    /// # Safety
    ///
    /// The commands must be executable, and neither they nor the fence may be pending or used by
    /// another thread. What they name must live until the fence has been [awaited](Self::wait).
    pub unsafe fn start(&self, commands: vk::CommandBuffer, fence: vk::Fence) -> Result<()> {
        let commands = [commands];
        let submission = vk::SubmitInfo::default().command_buffers(&commands);
        // SAFETY: the fence isn't pending.
        unsafe { self.reset_fences(&[fence]) }.map_err(failed("vkResetFences"))?;
        let queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the queue is locked, and the caller promises the rest.
        unsafe { self.queue_submit(*queue, &[submission], fence) }.map_err(failed("vkQueueSubmit"))
    }

    /// Returns when the commands of a fence are done, or the device is lost.
    ///
    /// # Safety
    ///
    /// They must have been [started](Self::start).
    pub unsafe fn wait(&self, fence: vk::Fence) -> Result<()> {
        let start = Instant::now();
        while start.elapsed() < self.polling_time {
            // SAFETY: the fence is this device's.
            match unsafe { self.get_fence_status(fence) } {
                Ok(true) => return Ok(()),
                Ok(false) => std::hint::spin_loop(),
                Err(_) => break,
            }
        }
        loop {
            // SAFETY: the fence has been submitted.
            match unsafe { self.wait_for_fences(&[fence], true, u64::MAX) } {
                // The commands may still be running, so returning would free memory in use.
                Err(
                    vk::Result::TIMEOUT
                    | vk::Result::ERROR_OUT_OF_HOST_MEMORY
                    | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY,
                ) => std::thread::yield_now(),
                result => return result.map_err(failed("vkWaitForFences")),
            }
        }
    }
}

impl Deref for LogicalDevice {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.raw
    }
}

impl Drop for LogicalDevice {
    fn drop(&mut self) {
        // SAFETY: every child object has kept the device alive, and `execute` leaves no work
        // pending. The allocator frees its blocks, so it goes before the device.
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            self.raw.destroy_pipeline_cache(self.pipeline_cache, None);
            self.raw.destroy_device(None);
        }
    }
}
