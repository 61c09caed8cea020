//! Running a kernel once.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::error::Result;
use crate::{Buffer, Kernel, Stream};

/// How to launch a kernel, apart from its buffers.
#[derive(Clone, Copy, Debug)]
pub struct Dispatch<'a> {
    pub(crate) groups: [u32; 3],
    pub(crate) push_constants: &'a [u8],
}

impl<'a> Dispatch<'a> {
    /// Launches this many workgroups along x, y and z. With a count of 0, nothing runs.
    pub fn groups(groups: [u32; 3]) -> Self {
        Self { groups, push_constants: &[] }
    }

    /// Supplies the kernel's push constant block, up to the end of its last member.
    pub fn push_constants(self, push_constants: &'a [u8]) -> Self {
        Self { push_constants, ..self }
    }
}

/// Where a buffer is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    /// The descriptor set.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
}

/// The buffers of a dispatch, each in its slot.
pub type Bindings = BTreeMap<Slot, Buffer>;

impl Kernel {
    /// Runs the kernel on copies of some slices, with `buffers[i]` at set 0, binding `i`.
    ///
    /// Afterwards each slice holds what the kernel left in it. On an error, none has changed.
    ///
    /// # Errors
    /// Those of [`Buffer::new`] and [`Kernel::dispatch`].
    pub fn run(&self, dispatch: Dispatch<'_>, buffers: &mut [&mut [u8]]) -> Result<()> {
        let mut bindings = Bindings::new();
        for (binding, host) in (0..).zip(&*buffers) {
            let mut buffer = Buffer::new(&self.0.device, host.len())?;
            buffer.copy_from_slice(host);
            bindings.insert(Slot { set: 0, binding }, buffer);
        }
        self.dispatch(dispatch, &mut bindings)?;
        buffers.iter_mut().zip(bindings.values()).for_each(|(host, it)| host.copy_from_slice(it));
        Ok(())
    }

    /// Runs the kernel and waits for it. Returns the time that it took on the device, or on the
    /// host if the device has no clock. Buffers that the kernel doesn't use are left alone.
    /// If a loop is [cut short](crate::Error::LoopCutShort), the others hold wrong results.
    ///
    /// # Errors
    /// If a buffer or the push constants are missing, a limit is exceeded, or the driver fails.
    ///
    /// # Panics
    /// If a buffer belongs to another device.
    pub fn dispatch(&self, dispatch: Dispatch<'_>, bindings: &mut Bindings) -> Result<Duration> {
        let mut stream = Stream::new(&self.0.device)?;
        stream.start_timing()?;
        let descriptors = self.0.interface.descriptors.iter();
        let staged = descriptors.filter_map(|(slot, it)| Some((bindings.get(slot)?.sides()?, it)));
        for ([host, local], _) in staged.clone() {
            stream.copy(&host, &local)?;
        }
        let spans = Vec::from_iter(bindings.iter().map(|(&slot, buffer)| (slot, buffer.span())));
        stream.dispatch(self, dispatch, &spans)?;
        for ([host, local], _) in staged.filter(|(_, descriptor)| descriptor.is_writable) {
            stream.copy(&local, &host)?;
        }
        Ok(stream.stop_timing()?.into_iter().map(|time| time.end - time.start).sum())
    }
}
