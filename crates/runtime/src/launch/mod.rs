//! Running one kernel: from its binary, with its arguments placed as its reflection says, or
//! through a [function of the host](Launcher).

mod choice;
mod constants;
mod launcher;
mod placement;

use std::fmt;
use std::num::NonZeroUsize;
use std::time::Duration;

use gyre_compiler::Binary;
use gyre_compiler::reflection::{Access, Binding, EntryPoint, Part, Passed};
use gyre_ir_core::Context;
use gyre_runner::{Bindings, Bounds, Buffer, Device, Dispatch, Kernel, Slot};

pub use self::choice::{choose_groups, choose_kernel, full_name};
pub use self::constants::Constants;
pub use self::launcher::Launcher;
pub use self::placement::{Placement, positions};
use crate::log::{Contents, Log, TooSmall};

type Result<T = ()> = std::result::Result<T, LaunchError>;

/// A host's value for one argument of a kernel.
pub trait Input {
    /// Where its numbers go in its buffer.
    fn placement(&self) -> &Placement;

    /// Puts its numbers into a buffer of zeros. It is asked once, so it may drop them.
    ///
    /// # Errors
    /// What is wrong with it, in words that follow its name.
    fn move_into(&mut self, buffer: &mut [u8]) -> std::result::Result<(), String>;
}

/// Why a kernel can't be launched.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LaunchError {
    /// An input doesn't suit its argument.
    Input {
        /// The position of the argument.
        argument: usize,
        /// What is wrong, in words that follow the input's name.
        cause: String,
    },
    /// The kernel leaves the size of its blocks to the host, and the entry point has none.
    OpenBlockSize,
    /// Several arguments have one slot.
    SharedSlot(Slot),
    /// The device can't run it.
    Device(gyre_runner::Error),
}

impl fmt::Display for LaunchError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Input { argument, cause } => write!(f, "argument {argument} {cause}"),
            Self::OpenBlockSize => {
                f.write_str("the launches don't agree on one constant block size")
            }
            Self::SharedSlot(Slot { set, binding }) => {
                write!(f, "several arguments are at set {set}, binding {binding}")
            }
            Self::Device(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for LaunchError {}

impl From<gyre_runner::Error> for LaunchError {
    fn from(error: gyre_runner::Error) -> Self {
        Self::Device(error)
    }
}

/// A kernel on a device, with a buffer of its own for each argument.
#[derive(Debug)]
pub struct Launch<'a> {
    device: &'a Device,
    entry: &'a EntryPoint,
    kernel: Kernel,
    push_constants: Vec<u8>,
    buffers: Bindings,
    /// What the last run has printed and asserted.
    pub logged: Contents,
}

impl<'a> Launch<'a> {
    /// Takes one input for each argument, apart from a [`Log`].
    ///
    /// # Errors
    /// If an input doesn't suit, or the device can't take the kernel or its buffers.
    pub fn new(
        device: &'a Device,
        binary: &Binary,
        entry: &'a EntryPoint,
        values: &mut [impl Input],
    ) -> Result<Self> {
        let mut arguments = Arguments { entry, values };
        let has_open_size = entry.spec_constants.iter().any(|it| it.workgroup_axis.is_some());
        if has_open_size && entry.workgroup_size.is_none() {
            return Err(LaunchError::OpenBlockSize);
        }
        let constants = Constants::place(entry, |passed| arguments.bytes(passed))?;
        let kernel = constants.kernel(device, binary, entry, Bounds::Guarded)?;

        let mut buffers = Bindings::new();
        if let Some((slot, bytes)) = &constants.uniforms {
            let mut buffer = Buffer::new(device, bytes.len())?;
            buffer.copy_from_slice(bytes);
            buffers.insert(*slot, buffer);
        }
        // A log has no value, and gets its buffer later.
        let given = arguments.values.len();
        for binding in entry.bindings.iter().filter(|binding| binding.argument < given) {
            if buffers.insert(slot(binding), arguments.buffer(device, binding)?).is_some() {
                return Err(LaunchError::SharedSlot(slot(binding)));
            }
        }
        let push_constants = constants.push;
        Ok(Self { device, entry, kernel, push_constants, buffers, logged: Contents::default() })
    }

    /// Runs the kernel several times from the same contents, and returns the time of each run. A
    /// run whose log is too small doesn't count.
    ///
    /// # Errors
    /// As [`Kernel::dispatch`].
    #[expect(clippy::missing_panics_doc, reason = "each slot has been bound")]
    pub fn run(
        &mut self,
        groups: [u32; 3],
        count: NonZeroUsize,
        log: Option<(&Log, &Context)>,
    ) -> Result<Vec<Duration>> {
        let dispatch = Dispatch::groups(groups).push_constants(&self.push_constants);
        let log_slot = log.map(|_| self.slot_of(self.entry.arguments.len() - 1));
        let restored = written(self.entry).filter(|_| count.get() > 1 || log.is_some()).map(slot);
        let restored = restored.filter(|&slot| Some(slot) != log_slot);
        let originals = Vec::from_iter(restored.map(|slot| (slot, self.buffers[&slot].to_vec())));
        let (mut times, mut log_bytes) = (Vec::new(), Log::USUAL_BYTES);
        while times.len() < count.get() {
            for (slot, original) in &originals {
                self.buffers.get_mut(slot).expect("it was bound").copy_from_slice(original);
            }
            if let Some(slot) = log_slot {
                self.buffers.insert(slot, Buffer::new(self.device, log_bytes)?);
            }
            let time = self.kernel.dispatch(dispatch, &mut self.buffers)?;
            match log.zip(log_slot).map(|((log, cx), slot)| log.read(cx, &self.buffers[&slot])) {
                Some(Err(TooSmall { needed_bytes })) => {
                    log_bytes = needed_bytes;
                    continue;
                }
                Some(Ok(contents)) => self.logged = contents,
                None => {}
            }
            times.push(time);
        }
        Ok(times)
    }

    fn slot_of(&self, argument: usize) -> Slot {
        let binding = self.entry.bindings.iter().find(|binding| binding.argument == argument);
        slot(binding.expect("a written argument has a binding"))
    }

    /// The buffer of an argument.
    ///
    /// # Panics
    /// If it has none.
    pub fn contents(&self, argument: usize) -> &[u8] {
        &self.buffers[&self.slot_of(argument)]
    }
}

/// The buffers that a kernel may change.
pub fn written(entry: &EntryPoint) -> impl Iterator<Item = &Binding> {
    entry.bindings.iter().filter(|binding| binding.access == Access::ReadWrite)
}

fn slot(&Binding { set, binding, .. }: &Binding) -> Slot {
    Slot { set, binding }
}

struct Arguments<'a, I> {
    entry: &'a EntryPoint,
    values: &'a mut [I],
}

impl<I: Input> Arguments<'_, I> {
    fn buffer(&mut self, device: &Device, binding: &Binding) -> Result<Buffer> {
        let (index, least) = (binding.argument, binding.min_bytes as usize);
        let length = self.values[index].placement().buffer_bytes();
        if self.entry.arguments[index].element.is_none() && length < least {
            return Err(wrong(index, format!("has {length} bytes, not {least} or more")));
        }
        // Vulkan binds at least one byte, which is a whole element of the narrowest types.
        if binding.gives_size
            && length == 0
            && self.values[index].placement().has_rows_of_one_byte()
        {
            return Err(wrong(index, "is empty, and Vulkan can't bind fewer bytes than one"));
        }
        let mut buffer = Buffer::new(device, length.max(least))?;
        self.fill(index, &mut buffer).map(|()| buffer)
    }

    /// The bytes of a constant.
    fn bytes(&mut self, Passed { argument, part }: Passed) -> Result<Vec<u8>> {
        let placement = self.values[argument].placement();
        Ok(match part {
            Part::Size(dim) => placement.shape[dim].to_le_bytes().to_vec(),
            Part::Offset => placement.offset.to_le_bytes().to_vec(),
            Part::Stride(dim) => placement.strides[dim].to_le_bytes().to_vec(),
            Part::Value => {
                let mut bytes = vec![0; placement.buffer_bytes()];
                self.fill(argument, &mut bytes).map(|()| bytes)?
            }
        })
    }

    fn fill(&mut self, index: usize, buffer: &mut [u8]) -> Result {
        self.values[index].move_into(buffer).map_err(|cause| wrong(index, cause))
    }
}

fn wrong(argument: usize, cause: impl Into<String>) -> LaunchError {
    LaunchError::Input { argument, cause: cause.into() }
}
