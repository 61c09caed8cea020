//! A device's memory, and ranges of it.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use crate::error::{Error, Result, failed};
use crate::owned::Owned;
use crate::serial::Serial;
use crate::{Device, Limit};

/// Bytes on a device, which a [`Stream`](crate::Stream) reads, writes and binds. What they hold at
/// first is undefined.
///
/// A clone is another handle to the same bytes.
#[derive(Clone)]
pub struct Memory(Arc<Block>);

struct Block {
    device: Device,
    serial: Serial,
    handle: Owned<vk::Buffer>,
    allocation: Allocation,
    /// Whole words, and at least one.
    size: u64,
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Memory").field("size", &self.size()).finish_non_exhaustive()
    }
}

impl Hash for Memory {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.serial().hash(state);
    }
}

impl Memory {
    /// At least `len` bytes. Small buffers are cut from larger blocks.
    ///
    /// # Errors
    /// If the device can't provide them.
    pub fn new(device: &Device, len: u64) -> Result<Self> {
        Self::at(MemoryLocation::GpuOnly, device, len)
    }

    /// As [`Memory::new`], where the host reads and writes them quickly.
    pub(crate) fn mapped(device: &Device, len: u64) -> Result<Self> {
        Self::at(MemoryLocation::GpuToCpu, device, len)
    }

    fn at(location: MemoryLocation, device: &Device, len: u64) -> Result<Self> {
        Limit::BufferSize.check(len, device.adapter.largest_allocation & !3)?;
        let size = len.max(1).next_multiple_of(4);
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER
            | vk::BufferUsageFlags::UNIFORM_BUFFER
            | vk::BufferUsageFlags::TRANSFER_SRC
            | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: the size is positive, and the new buffer has no other owner.
        let handle = unsafe { device.own(device.raw.create_buffer(&info, None)) }?;
        let request = AllocationCreateDesc {
            name: "",
            // SAFETY: this device created the buffer.
            requirements: unsafe { device.raw.get_buffer_memory_requirements(*handle) },
            location,
            linear: true,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        };
        let allocation = device.raw.allocator().allocate(&request);
        let allocation = allocation.map_err(|_| Error::OutOfMemory { bytes: len })?;
        let block =
            Block { device: device.clone(), serial: Serial::next(), handle, allocation, size };
        if has_failed_mapping(&block.allocation) {
            return Err(Error::OutOfMemory { bytes: len });
        }
        // SAFETY: the buffer is unbound, and the allocation meets its requirements.
        unsafe {
            let (memory, offset) = (block.allocation.memory(), block.allocation.offset());
            device.raw.bind_buffer_memory(*block.handle, memory, offset)
        }
        .map_err(failed("vkBindBufferMemory"))?;
        Ok(Self(Arc::new(block)))
    }

    /// The device that it is on.
    pub fn device(&self) -> &Device {
        &self.0.device
    }

    /// How many bytes it has. They are whole words.
    pub fn size(&self) -> u64 {
        self.0.size
    }

    /// Some of its bytes.
    ///
    /// # Panics
    /// If the range isn't inside it.
    pub fn span(&self, range: Range<u64>) -> Span {
        assert!(range.start <= range.end && range.end <= self.size(), "{range:?} is outside");
        Span { memory: self.clone(), offset: range.start, len: range.end - range.start }
    }

    pub(crate) fn serial(&self) -> Serial {
        self.0.serial
    }

    pub(crate) fn handle(&self) -> vk::Buffer {
        *self.0.handle
    }

    /// The bytes of [mapped](Memory::mapped) memory, which are coherent with the device's view.
    pub(crate) fn mapping(&self) -> NonNull<[u8]> {
        let start = self.0.allocation.mapped_ptr().expect("the memory is mapped");
        NonNull::slice_from_raw_parts(start.cast(), self.size() as usize)
    }
}

/// When Mesa 26's CPU driver runs out of addresses, it hands out `MAP_FAILED` as a block's start.
fn has_failed_mapping(allocation: &Allocation) -> bool {
    let start = |own: NonNull<_>| own.addr().get().wrapping_sub(allocation.offset() as usize);
    allocation.mapped_ptr().map(start) == Some(usize::MAX)
}

impl Drop for Block {
    fn drop(&mut self) {
        let freed = self.device.raw.allocator().free(std::mem::take(&mut self.allocation));
        debug_assert!(freed.is_ok(), "the allocation is this allocator's");
    }
}

/// A range of the bytes of a [`Memory`].
#[derive(Clone, Debug, Hash)]
pub struct Span {
    pub(crate) memory: Memory,
    pub(crate) offset: u64,
    pub(crate) len: u64,
}

impl Span {
    pub(crate) fn part(&self, start: u64, len: u64) -> Self {
        self.memory.span(self.offset + start..self.offset + start + len)
    }

    /// The range that a kernel sees. It is whole words unless it must be exact, since a kernel may
    /// reach narrow values through words.
    pub(crate) fn descriptor(&self, is_exact: bool) -> vk::DescriptorBufferInfo {
        let buffer = self.memory.handle();
        let (offset, range) = match self.len {
            // A range cannot be empty. One byte still gives arrays of wider elements the length 0.
            0 => (0, 1),
            len if is_exact => (self.offset, len),
            len => (self.offset, len.next_multiple_of(4)),
        };
        vk::DescriptorBufferInfo { buffer, offset, range }
    }
}
