//! Moving the interpreter's buffers to a device and back.

use std::sync::Mutex;

use gyre_interpreter::{Format, Offer, Residence, View};
use gyre_runner::{Device, Error, Memory, Stream};

use super::pool::{Lease, Pool};
use crate::lock;

type Result<T = ()> = std::result::Result<T, Error>;

/// What one call at a time needs to use a device.
pub(crate) struct Workspace {
    pub stream: Stream,
    pub pool: Pool,
}

/// The workspaces of a function: as many as it has had calls at once.
pub(crate) struct Workspaces {
    pub device: Device,
    idle: Mutex<Vec<Workspace>>,
}

impl Workspaces {
    pub fn new(device: &Device) -> Self {
        Self { device: device.clone(), idle: Mutex::default() }
    }

    /// `work` must leave no command waiting.
    pub fn with<T>(&self, work: impl FnOnce(&mut Workspace) -> T) -> Result<T> {
        let idle = lock(&self.idle).pop();
        let mut workspace = match idle {
            Some(workspace) => workspace,
            None => Workspace { stream: Stream::new(&self.device)?, pool: Pool::default() },
        };
        let result = work(&mut workspace);
        if !workspace.stream.has_dropped_commands() {
            lock(&self.idle).push(workspace);
        }
        Ok(result)
    }
}

/// How a buffer's bytes are on the device.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Plain,
    /// Each 64 bits are cut to 32, since that is the width of a kernel's `index`.
    Halved,
}

impl Encoding {
    pub fn of(view: &View) -> Self {
        let element = view.element();
        match (element.format(), element.number_bits()) {
            (Format::Index, 64) => Self::Halved,
            _ => Self::Plain,
        }
    }

    /// The device's bytes for so many of the host's.
    pub fn scale(self, bytes: u64) -> u64 {
        match self {
            Self::Plain => bytes,
            Self::Halved => bytes / 2,
        }
    }
}

/// What the interpreter keeps as a buffer's replica.
struct Replica {
    memory: Lease,
    encoding: Encoding,
}

fn replica_of(view: &View) -> Option<(Memory, Encoding)> {
    let replica = view.replica();
    let Replica { memory, encoding } = replica.as_ref()?.downcast_ref()?;
    Some(((**memory).clone(), *encoding))
}

/// The device that has a replica of a view's buffer.
pub(crate) fn device_of(view: &View) -> Option<Device> {
    replica_of(view).map(|(memory, _)| memory.device().clone())
}

impl Workspace {
    pub fn allocate(&mut self, bytes: u64) -> Result<Lease> {
        if self.pool.is_bloated() {
            self.release_unused()?;
        }
        match self.pool.take(self.stream.device(), bytes) {
            Err(Error::OutOfMemory { .. }) => {
                self.release_unused()?;
                self.pool.take(self.stream.device(), bytes)
            }
            result => result,
        }
    }

    /// Gives back the memory that only the pool and the waiting commands hold.
    fn release_unused(&mut self) -> Result {
        self.stream.submit()?;
        self.pool.release_all();
        Ok(())
    }

    /// New memory with some bytes.
    pub fn upload(&mut self, bytes: &[u8]) -> Result<Lease> {
        let memory = self.allocate(bytes.len() as u64)?;
        self.stream.write(bytes, &memory.span(0..bytes.len() as u64))?;
        Ok(memory)
    }

    /// The replica of a view's buffer, with its current contents. `None` if its encoding would
    /// change them.
    pub fn replicate(&mut self, view: &View) -> Result<Option<Memory>> {
        let encoding = Encoding::of(view);
        if let Some((memory, found)) = replica_of(view)
            && found == encoding
            && matches!(view.residence(), Residence::Device | Residence::Both)
        {
            return Ok(Some(memory));
        }
        self.fetch(view)?;
        let memory = self.reserve(view, encoding)?;
        let bytes = view.buffer_bytes();
        let whole = memory.span(0..encoding.scale(bytes.len() as u64));
        match (view.residence(), encoding) {
            (Residence::Unwritten, _) => self.stream.zero(&whole)?,
            (_, Encoding::Plain) => self.stream.write(&bytes, &whole)?,
            (_, Encoding::Halved) => match halve(&bytes) {
                Some(halves) => self.stream.write(&halves, &whole)?,
                None => return Ok(None),
            },
        }
        view.set_residence(Residence::Both);
        Ok(Some(memory))
    }

    /// A replica for a view's buffer, whatever that holds.
    fn reserve(&mut self, view: &View, encoding: Encoding) -> Result<Memory> {
        if let Some((memory, _)) = replica_of(view).filter(|found| found.1 == encoding) {
            return Ok(memory);
        }
        let lease = self.allocate(encoding.scale(view.buffer_bytes().len() as u64))?;
        let memory = (*lease).clone();
        if view.replica().is_some() {
            // The old one may return to another stream's pool, so no command may wait for it.
            self.stream.submit()?;
            view.set_residence(Residence::Host);
        }
        *view.replica() = Some(Box::new(Replica { memory: lease, encoding }));
        Ok(memory)
    }

    /// Makes the host's bytes of a view's buffer current.
    pub fn fetch(&mut self, view: &View) -> Result {
        if view.residence() != Residence::Device {
            return Ok(());
        }
        let (memory, encoding) = replica_of(view).expect("it resides in its replica");
        let mut bytes = view.buffer_bytes_mut();
        let whole = memory.span(0..encoding.scale(bytes.len() as u64));
        match encoding {
            Encoding::Plain => self.stream.read(&whole, &mut bytes)?,
            Encoding::Halved => {
                let mut halves = vec![0; bytes.len() / 2];
                self.stream.read(&whole, &mut halves)?;
                for (wide, &half) in bytes.as_chunks_mut().0.iter_mut().zip(halves.as_chunks().0) {
                    *wide = i64::from(i32::from_le_bytes(half)).to_le_bytes();
                }
            }
        }
        view.set_residence(Residence::Both);
        Ok(())
    }

    /// Copies between contiguous views on the device, if the host would have to fetch one.
    pub fn copy(&mut self, source: &View, target: &View) -> Result<Offer> {
        let is_away = |view: &View| view.residence() == Residence::Device;
        let needs_fetch = is_away(source) || is_away(target) && !target.is_whole_buffer();
        let (from, to) = (source.byte_range(), target.byte_range());
        let overlaps = source.shares_buffer(target) && from.start < to.end && to.start < from.end;
        if !needs_fetch || overlaps || Encoding::of(source) != Encoding::Plain {
            return Ok(Offer::Declined);
        }
        let source_memory = self.replicate(source)?;
        let target_memory = match target.is_whole_buffer() {
            true => Some(self.reserve(target, Encoding::Plain)?),
            false => self.replicate(target)?,
        };
        let Some((source_memory, target_memory)) = source_memory.zip(target_memory) else {
            return Ok(Offer::Declined);
        };
        self.stream.copy(&source_memory.span(from), &target_memory.span(to))?;
        target.set_residence(Residence::Device);
        Ok(Offer::Taken)
    }
}

/// `None` if a number doesn't fit 32 bits.
fn halve(bytes: &[u8]) -> Option<Vec<u8>> {
    let (numbers, []) = bytes.as_chunks() else { return None };
    let mut halves = Vec::with_capacity(bytes.len() / 2);
    for &number in numbers {
        halves.extend(i32::try_from(i64::from_le_bytes(number)).ok()?.to_le_bytes());
    }
    Some(halves)
}
