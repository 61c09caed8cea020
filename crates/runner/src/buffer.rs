//! The memory behind one kernel argument.

use std::ptr;

use ash::vk::{self, MemoryPropertyFlags as Memory};

use crate::error::{Result, failed};
use crate::owned::Owned;
use crate::{Device, Limit};

/// A host slice with a buffer in the device's memory, and a mapped buffer to copy through.
pub(crate) struct Argument<'a> {
    host: &'a mut [u8],
    mapped: *mut u8,
    pub staging: Buffer<'a>,
    pub storage: Buffer<'a>,
    /// The size of both buffers: whole words, since kernels may reach narrow values through them.
    pub size: vk::DeviceSize,
}

impl<'a> Argument<'a> {
    /// Allocates both buffers, and fills the staging buffer from `host`.
    pub fn new(device: &'a Device, host: &'a mut [u8]) -> Result<Self> {
        // Vulkan has no empty buffers.
        let padded = host.len().max(1).next_multiple_of(4);
        let size = padded as vk::DeviceSize;
        Limit::BufferSize.check(size, device.adapter.limits.max_storage_buffer_range)?;

        let coherent = Memory::HOST_VISIBLE | Memory::HOST_COHERENT;
        let staging = Buffer::new(device, size, &[coherent | Memory::HOST_CACHED, coherent])?;
        let storage = Buffer::new(device, size, &[Memory::DEVICE_LOCAL])?;
        let flags = vk::MemoryMapFlags::empty();
        // SAFETY: the memory is host-visible, unmapped and large enough. Freeing it unmaps it.
        let mapped = unsafe { device.raw.map_memory(*staging.memory, 0, size, flags) }
            .map_err(failed("vkMapMemory"))?
            .cast::<u8>();
        // SAFETY: the mapping is new and holds `padded` bytes, which is at least `host.len()`.
        unsafe {
            ptr::copy_nonoverlapping(host.as_ptr(), mapped, host.len());
            mapped.add(host.len()).write_bytes(0, padded - host.len());
        }
        Ok(Self { host, mapped, staging, storage, size })
    }

    /// The part of the storage buffer that the kernel sees.
    pub fn descriptor(&self) -> vk::DescriptorBufferInfo {
        // A range cannot be empty. One byte still gives arrays of wider elements the length 0.
        let range = if self.host.is_empty() { 1 } else { self.size };
        vk::DescriptorBufferInfo { buffer: *self.storage.handle, offset: 0, range }
    }

    /// Copies the staging buffer back to the host slice.
    pub fn read_back(self) {
        // SAFETY: the mapping is coherent and long enough, and no commands are pending on it.
        unsafe { ptr::copy_nonoverlapping(self.mapped, self.host.as_mut_ptr(), self.host.len()) }
    }
}

/// A buffer with an allocation of its own.
pub(crate) struct Buffer<'d> {
    pub handle: Owned<'d, vk::Buffer>,
    memory: Owned<'d, vk::DeviceMemory>,
}

impl<'d> Buffer<'d> {
    /// Allocates `size` bytes, not 0, in the first of the `preferences` that the device offers.
    fn new(device: &'d Device, size: vk::DeviceSize, preferences: &[Memory]) -> Result<Self> {
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER
            | vk::BufferUsageFlags::TRANSFER_SRC
            | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: the size is positive, and the new buffer has no other owner.
        let handle = unsafe { device.own(device.raw.create_buffer(&info, None)) }?;
        // SAFETY: this device created the buffer.
        let needs = unsafe { device.raw.get_buffer_memory_requirements(*handle) };

        // Vulkan lists plain types before special ones, and offers every buffer one type that is
        // device-local and one that is host-coherent.
        let types = device.adapter.memory.memory_types_as_slice();
        let first_with = |&wanted: &Memory| {
            (0..).zip(types).find(|(index, ty)| {
                needs.memory_type_bits & (1 << index) != 0 && ty.property_flags.contains(wanted)
            })
        };
        let (index, ty) = preferences
            .iter()
            .find_map(first_with)
            .ok_or_else(|| failed("vkAllocateMemory")(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY))?;
        let heap = device.adapter.memory.memory_heaps[ty.heap_index as usize];
        Limit::BufferSize.check(needs.size, heap.size)?;

        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        // SAFETY: the type exists, its heap is large enough, and the memory has no other owner.
        let memory = unsafe { device.own(device.raw.allocate_memory(&info, None)) }?;
        // SAFETY: both are unbound, and the memory meets the buffer's requirements.
        unsafe { device.raw.bind_buffer_memory(*handle, *memory, 0) }
            .map_err(failed("vkBindBufferMemory"))?;
        Ok(Self { handle, memory })
    }
}
