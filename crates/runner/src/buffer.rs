//! Memory that the host and a kernel both see.

use std::fmt;
use std::ops::{Deref, DerefMut};

use ash::vk::MemoryPropertyFlags as Property;

use crate::error::Result;
use crate::{Device, Limit, Memory, Span};

/// Bytes that the host reads and writes in place, and that a [dispatch](crate::Kernel::dispatch)
/// can bind. They start as zeros.
pub struct Buffer {
    len: usize,
    mapped: Memory,
    /// A copy in the device's memory, if the host can't read that quickly.
    local: Option<Memory>,
}

impl fmt::Debug for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Buffer").field("len", &self.len).finish_non_exhaustive()
    }
}

impl Buffer {
    /// A buffer of `len` bytes. Where the device shares the host's memory, nothing is ever copied.
    ///
    /// Vulkan has no empty ranges, so a kernel sees an empty buffer as one byte.
    ///
    /// # Errors
    /// If the device can't provide the memory.
    pub fn new(device: &Device, len: usize) -> Result<Self> {
        let shared = Property::HOST_COHERENT | Property::HOST_CACHED | Property::DEVICE_LOCAL;
        let types = device.adapter.memory.memory_types_as_slice();
        match types.iter().any(|ty| ty.property_flags.contains(shared)) {
            true => Self::on_host(device, len),
            false => Self::staged(device, len),
        }
    }

    /// As [`Buffer::new`], but each dispatch copies to the device's own memory and back.
    ///
    /// # Errors
    /// As [`Buffer::new`].
    pub fn staged(device: &Device, len: usize) -> Result<Self> {
        let on_host = Self::on_host(device, len)?;
        Ok(Self { local: Some(Memory::new(device, len as u64)?), ..on_host })
    }

    /// A buffer without a second copy, however slowly the device reaches it.
    pub(crate) fn on_host(device: &Device, len: usize) -> Result<Self> {
        Limit::BufferSize.check(len as u64, device.info().max_buffer_bytes & !3)?;
        let mapped = Memory::mapped(device, len as u64)?;
        let bytes = mapped.mapping();
        // SAFETY: the memory is new, so nothing else uses these bytes.
        unsafe { bytes.cast::<u8>().write_bytes(0, bytes.len()) };
        Ok(Self { len, mapped, local: None })
    }

    /// What a kernel gets. The buffer must not be borrowed while a submission uses that.
    pub(crate) fn span(&self) -> Span {
        self.local.as_ref().unwrap_or(&self.mapped).span(0..self.len as u64)
    }

    /// If the buffer is staged: the host's side and the device's side.
    pub(crate) fn sides(&self) -> Option<[Span; 2]> {
        let local = self.local.as_ref()?;
        Some([&self.mapped, local].map(|side| side.span(0..side.size())))
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the mapping is initialized. A submission borrows the buffer uniquely, and leaves
        // no work pending.
        &(unsafe { self.mapped.mapping().as_ref() })[..self.len]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as above, and only this buffer hands out the mapping.
        &mut (unsafe { self.mapped.mapping().as_mut() })[..self.len]
    }
}
