//! Moving the interpreter's buffers to a device and back.

use std::sync::{Arc, Mutex};

use gyre_interpreter::{Element, HostBytes, Layout, Lifetime, Offer, Residence, View};
use gyre_runner::{Device, Error, Memory, Span, Stream};

use super::encoding::Encoding;
use super::pool::{Lease, Pool};
use super::weights::Weights;
use crate::{Array, lock};

pub(super) type Result<T = ()> = std::result::Result<T, Error>;

/// The host copies a smaller constant itself, since it may well go on to use the copy.
const WEIGHT_BYTES: u64 = 4096;

/// What one call at a time needs to use a device.
pub(crate) struct Workspace {
    pub stream: Stream,
    pub pool: Pool,
    weights: Arc<Weights>,
}

/// The workspaces of a program: as many as it has had calls at once.
pub(crate) struct Workspaces {
    pub device: Device,
    idle: Mutex<Vec<Workspace>>,
    weights: Arc<Weights>,
}

impl Workspaces {
    pub fn new(device: &Device) -> Self {
        Self { device: device.clone(), idle: Mutex::default(), weights: Arc::default() }
    }

    /// `work` must leave no command waiting.
    pub fn with<T>(&self, work: impl FnOnce(&mut Workspace) -> T) -> Result<T> {
        let idle = lock(&self.idle).pop();
        let mut workspace = match idle {
            Some(workspace) => workspace,
            None => Workspace {
                stream: Stream::new(&self.device)?,
                pool: Pool::default(),
                weights: Arc::clone(&self.weights),
            },
        };
        let result = work(&mut workspace);
        if !workspace.stream.has_dropped_commands() {
            lock(&self.idle).push(workspace);
        }
        Ok(result)
    }

    /// An array that is only on the device, so that the host needs no copy of its bytes. `None` if
    /// the device's encoding would change them.
    pub fn send(
        self: &Arc<Self>,
        bytes: &[u8],
        element: Element,
        layout: Layout,
    ) -> Result<Option<Array>> {
        let Some(view) = View::of_bytes(HostBytes::zeros(bytes.len()), element, layout) else {
            return Ok(None);
        };
        let encoding = Encoding::of(&view);
        let Some(encoded) = encoding.encode(bytes) else { return Ok(None) };
        self.new_array(view, encoding, |stream, whole| stream.write(&encoded, whole)).map(Some)
    }

    /// A copy of a buffer that resides on the device, which doesn't pass through the host.
    pub fn duplicate(self: &Arc<Self>, buffer: &View) -> Result<Array> {
        let (source, encoding) = replica_of(buffer).expect("it resides in its replica");
        let zeros = HostBytes::zeros(buffer.buffer_len() as usize);
        let copy = View::of_bytes(zeros, buffer.element(), buffer.layout().clone());
        let source = source.span(0..encoding.scale(buffer.buffer_len()));
        let copy = copy.expect("the layout fits as many bytes");
        self.new_array(copy, encoding, |stream, whole| stream.copy(&source, whole))
    }

    /// Makes an array of a new buffer, whose contents `fill` puts on the device.
    fn new_array(
        self: &Arc<Self>,
        view: View,
        encoding: Encoding,
        fill: impl FnOnce(&mut Stream, &Span) -> Result,
    ) -> Result<Array> {
        self.with(|workspace| {
            let memory = workspace.reserve(&view, encoding)?;
            let whole = memory.span(0..encoding.scale(view.buffer_len()));
            let filled = fill(&mut workspace.stream, &whole);
            workspace.stream.submit().and(filled)
        })??;
        view.set_residence(Residence::Device);
        let array = Array::from(view);
        lock(&array.storage).set_workspaces(Some(self));
        Ok(array)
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
        if self.pool.is_bloated(self.stream.device()) {
            self.release_unused()?;
        }
        self.retry_allocation(|it| it.pool.take(it.stream.device(), bytes))
    }

    /// Allocates, and tries again with the pool's spare memory if the device has none.
    pub(super) fn retry_allocation<T>(&mut self, take: impl Fn(&Self) -> Result<T>) -> Result<T> {
        match take(self) {
            Err(Error::OutOfMemory { .. }) => {
                self.release_unused()?;
                take(self)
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

    /// Memory with the current contents of a view's buffer. `None` if its encoding would change
    /// them. It may be written only if the buffer has been [unshared](unshare).
    pub fn replicate(&mut self, view: &View) -> Result<Option<Memory>> {
        let encoding = Encoding::of(view);
        if matches!(view.residence(), Residence::Device | Residence::Both)
            && let Some((memory, found)) = replica_of(view)
            && found == encoding
        {
            return Ok(Some(memory));
        }
        if let Some(constant) = view.constant() {
            return Arc::clone(&self.weights).get(&constant, encoding, self);
        }
        self.fetch(view)?;
        let memory = self.reserve(view, encoding)?;
        if is_undefined(view) {
            return Ok(Some(memory));
        }
        let whole = memory.span(0..encoding.scale(view.buffer_len()));
        if view.residence() == Residence::Unwritten {
            self.stream.zero(&whole)?;
        } else {
            let bytes = view.buffer_bytes();
            let Some(bytes) = encoding.encode(&bytes) else { return Ok(None) };
            self.stream.write(&bytes, &whole)?;
        }
        view.set_residence(Residence::Both);
        Ok(Some(memory))
    }

    /// A replica for a view's buffer, whatever that holds.
    fn reserve(&mut self, view: &View, encoding: Encoding) -> Result<Memory> {
        if let Some((memory, _)) = replica_of(view).filter(|found| found.1 == encoding) {
            return Ok(memory);
        }
        let lease = self.allocate(encoding.scale(view.buffer_len()))?;
        let memory = (*lease).clone();
        if view.replica().is_some() {
            // The old one may return to another stream's pool, so no command may wait for it.
            self.stream.submit()?;
            if view.residence() != Residence::Unwritten {
                view.set_residence(Residence::Host);
            }
        }
        *view.replica() = Some(Box::new(Replica { memory: lease, encoding }));
        Ok(memory)
    }

    /// Makes the host's bytes of a view's buffer current.
    pub fn fetch(&mut self, view: &View) -> Result {
        if view.residence() == Residence::Device {
            self.download(view, &mut view.buffer_bytes_mut())?;
            view.set_residence(Residence::Both);
        }
        Ok(())
    }

    /// Gets all bytes of a buffer that resides on the device, in the host's encoding.
    pub fn download(&mut self, view: &View, bytes: &mut [u8]) -> Result {
        let (memory, encoding) = replica_of(view).expect("it resides in its replica");
        let len = encoding.scale(bytes.len() as u64);
        self.stream.read(&memory.span(0..len), &mut bytes[..len as usize])?;
        encoding.decode_in_place(bytes);
        Ok(())
    }

    /// Copies between contiguous views on the device, if that is where their contents are.
    pub fn copy(&mut self, source: &View, target: &View) -> Result<Offer> {
        if is_undefined(source) {
            return Ok(Offer::Taken);
        }
        let (from, to) = (source.byte_range(), target.byte_range());
        let overlaps = source.shares_buffer(target) && from.start < to.end && to.start < from.end;
        let encoding = Encoding::of(source);
        let is_aligned = encoding.can_start_at(from.start) && encoding.can_start_at(to.start);
        if overlaps || !is_aligned || !is_better_on_device(source, target) {
            return Ok(Offer::Declined);
        }
        unshare(target);
        let Some(source_memory) = self.replicate(source)? else { return Ok(Offer::Declined) };
        let target_memory = match target.is_whole_buffer() {
            true => Some(self.reserve(target, encoding)?),
            false => self.replicate(target)?,
        };
        let Some(target_memory) = target_memory else { return Ok(Offer::Declined) };
        let [from, to] = [from, to].map(|it| encoding.scale(it.start)..encoding.scale(it.end));
        self.stream.copy(&source_memory.span(from), &target_memory.span(to))?;
        target.set_residence(Residence::Device);
        Ok(Offer::Taken)
    }
}

/// Whether a buffer may hold anything. A global that nothing has written holds zeros, as in C.
fn is_undefined(view: &View) -> bool {
    let is_allocated = matches!(view.lifetime(), Lifetime::Manual | Lifetime::Automatic);
    view.residence() == Residence::Unwritten && is_allocated
}

/// A large source goes to the device once, and is still there when a later call copies it again.
fn is_better_on_device(source: &View, target: &View) -> bool {
    match (source.residence(), target.residence()) {
        (Residence::Device, _) => true,
        (_, Residence::Host) => false,
        (_, Residence::Device) if !target.is_whole_buffer() => true,
        (Residence::Both, _) => true,
        _ => {
            let outlives_call = source.constant().is_some()
                || source.lifetime() == Lifetime::Argument && source.is_whole_buffer();
            outlives_call && source.buffer_len() >= WEIGHT_BYTES
        }
    }
}

/// Lets the device write a buffer. A constant gets bytes of its own, so that no other call sees it.
pub(super) fn unshare(view: &View) {
    if view.constant().is_some() {
        drop(view.buffer_bytes_mut());
    }
}
