//! Memory that the host and a kernel both see.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use ash::vk::{self, MemoryPropertyFlags as Memory};

use crate::error::{Result, failed};
use crate::owned::Owned;
use crate::{Device, Limit};

const MAPPED: Memory =
    Memory::from_raw(Memory::HOST_VISIBLE.as_raw() | Memory::HOST_COHERENT.as_raw());

/// Bytes that the host reads and writes in place, and that a [dispatch](crate::Kernel::dispatch)
/// can bind. They start as zeros.
pub struct Buffer<'d> {
    pub(crate) device: &'d Device,
    bytes: NonNull<[u8]>,
    mapped: Allocation<'d>,
    /// A copy in the device's memory, if the host can't read that quickly.
    local: Option<Allocation<'d>>,
}

impl fmt::Debug for Buffer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Buffer").field("len", &self.bytes.len()).finish_non_exhaustive()
    }
}

impl<'d> Buffer<'d> {
    /// A buffer of `len` bytes. Where the device shares the host's memory, nothing is ever copied.
    ///
    /// Vulkan has no empty ranges, so a kernel sees an empty buffer as one byte.
    ///
    /// # Errors
    /// If the device can't provide the memory.
    pub fn new(device: &'d Device, len: usize) -> Result<Self> {
        let shared = MAPPED | Memory::HOST_CACHED | Memory::DEVICE_LOCAL;
        let types = device.adapter.memory.memory_types_as_slice();
        if !types.iter().any(|ty| ty.property_flags.contains(shared)) {
            return Self::staged(device, len);
        }
        Self::map(device, len, Allocation::new(device, len, &[shared, MAPPED])?, None)
    }

    /// As [`Buffer::new`], but each dispatch copies to the device's own memory and back.
    ///
    /// # Errors
    /// As [`Buffer::new`].
    pub fn staged(device: &'d Device, len: usize) -> Result<Self> {
        let mapped = Allocation::new(device, len, &[MAPPED | Memory::HOST_CACHED, MAPPED])?;
        Self::map(device, len, mapped, Some(Allocation::new(device, len, &[Memory::DEVICE_LOCAL])?))
    }

    fn map(
        device: &'d Device,
        len: usize,
        mapped: Allocation<'d>,
        local: Option<Allocation<'d>>,
    ) -> Result<Self> {
        let flags = vk::MemoryMapFlags::empty();
        // SAFETY: the memory is host-visible, unmapped and large enough. Freeing it unmaps it.
        let start = unsafe { device.raw.map_memory(*mapped.memory, 0, mapped.size, flags) }
            .map_err(failed("vkMapMemory"))?;
        let start = NonNull::new(start.cast::<u8>()).expect("a mapping has an address");
        // SAFETY: the mapping is new and has this size.
        unsafe { start.write_bytes(0, mapped.size as usize) };
        Ok(Self { device, bytes: NonNull::slice_from_raw_parts(start, len), mapped, local })
    }

    /// The range that a kernel sees. It is whole words unless it must be exact, since a kernel may
    /// reach narrow values through words.
    pub(crate) fn descriptor(&self, is_exact: bool) -> vk::DescriptorBufferInfo {
        // A range cannot be empty. One byte still gives arrays of wider elements the length 0.
        let exact = self.len().max(1) as vk::DeviceSize;
        let range = if is_exact || self.is_empty() { exact } else { self.mapped.size };
        let buffer = *self.local.as_ref().unwrap_or(&self.mapped).handle;
        vk::DescriptorBufferInfo { buffer, offset: 0, range }
    }

    /// If the buffer is staged: the host's side, the device's side, and their size.
    pub(crate) fn sides(&self) -> Option<(vk::Buffer, vk::Buffer, vk::DeviceSize)> {
        self.local.as_ref().map(|local| (*self.mapped.handle, *local.handle, local.size))
    }
}

// SAFETY: the buffer owns its mapping as a `Box<[u8]>` owns its bytes, and Vulkan's handles belong
// to no thread.
unsafe impl Send for Buffer<'_> {}
// SAFETY: a shared buffer only reads.
unsafe impl Sync for Buffer<'_> {}

impl Deref for Buffer<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the mapping is coherent and initialized. A dispatch borrows the buffer uniquely
        // and leaves no work pending.
        unsafe { self.bytes.as_ref() }
    }
}

impl DerefMut for Buffer<'_> {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as above, and only this buffer knows the mapping.
        unsafe { self.bytes.as_mut() }
    }
}

/// A Vulkan buffer with memory of its own.
struct Allocation<'d> {
    handle: Owned<'d, vk::Buffer>,
    memory: Owned<'d, vk::DeviceMemory>,
    /// Whole words, and at least one.
    size: vk::DeviceSize,
}

impl<'d> Allocation<'d> {
    /// Allocates `len` bytes in the first of the `preferences` that the device offers.
    fn new(device: &'d Device, len: usize, preferences: &[Memory]) -> Result<Self> {
        let adapter = &device.adapter;
        Limit::BufferSize.check(len as u64, adapter.limits.max_storage_buffer_range & !3)?;
        let size = (len as vk::DeviceSize).max(1).next_multiple_of(4);
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER
            | vk::BufferUsageFlags::UNIFORM_BUFFER
            | vk::BufferUsageFlags::TRANSFER_SRC
            | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: the size is positive, and the new buffer has no other owner.
        let handle = unsafe { device.own(device.raw.create_buffer(&info, None)) }?;
        // SAFETY: this device created the buffer.
        let needs = unsafe { device.raw.get_buffer_memory_requirements(*handle) };

        // Vulkan lists plain types before special ones, and offers every buffer one type that is
        // device-local and one that is host-coherent.
        let types = adapter.memory.memory_types_as_slice();
        let first_with = |&wanted: &Memory| {
            (0..).zip(types).find(|(index, ty)| {
                needs.memory_type_bits & (1 << index) != 0 && ty.property_flags.contains(wanted)
            })
        };
        let (index, ty) = preferences
            .iter()
            .find_map(first_with)
            .ok_or_else(|| failed("vkAllocateMemory")(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY))?;
        let heap = adapter.memory.memory_heaps[ty.heap_index as usize];
        Limit::BufferSize.check(needs.size, heap.size.min(adapter.largest_allocation))?;

        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        // SAFETY: the type exists, its heap is large enough, and the memory has no other owner.
        let memory = unsafe { device.own(device.raw.allocate_memory(&info, None)) }?;
        // SAFETY: both are unbound, and the memory meets the buffer's requirements.
        unsafe { device.raw.bind_buffer_memory(*handle, *memory, 0) }
            .map_err(failed("vkBindBufferMemory"))?;
        Ok(Self { handle, memory, size })
    }
}
