//! Passing values to a kernel as its reflection says.

use std::num::NonZeroUsize;
use std::time::Duration;

use gyre_compiler::Binary;
use gyre_compiler::reflection::{Access, Binding, EntryPoint, Part, Passed};
use gyre_ir_core::Context;
use gyre_runner::{Bindings, Buffer, Device, Dispatch, Kernel, Slot};
use gyre_runtime::Constants;
use gyre_runtime::log::{Contents, Log, TooSmall};

use super::arguments::wrong_argument;
use super::value::Value;
use crate::failure::{Failure, Result};

/// A kernel on a device, with all that it takes.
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
    pub fn new(
        device: &'a Device,
        binary: &Binary,
        entry: &'a EntryPoint,
        values: &mut [Value],
    ) -> Result<Self> {
        let mut arguments = Arguments { entry, values };
        let has_open_size = entry.spec_constants.iter().any(|it| it.workgroup_axis.is_some());
        if has_open_size && entry.workgroup_size.is_none() {
            let failure = Failure::message("the launches give no constant block size");
            return Err(failure.note("--workgroup-size supplies one"));
        }
        let constants = Constants::place(entry, |passed| arguments.bytes(passed))?;
        let kernel = constants.kernel(device, binary, entry)?;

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
                let Binding { set, binding, .. } = binding;
                let message = format_args!("several arguments are at set {set}, binding {binding}");
                return Err(Failure::message(message));
            }
        }
        let push_constants = constants.push;
        Ok(Self { device, entry, kernel, push_constants, buffers, logged: Contents::default() })
    }

    /// Runs the kernel several times from the same contents, and returns the time of each run. A
    /// run whose log is too small doesn't count.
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
            tracing::info!(kernel = self.entry.name, ?groups, ?time, "ran");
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

struct Arguments<'a> {
    entry: &'a EntryPoint,
    values: &'a mut [Value],
}

impl Arguments<'_> {
    fn buffer(&mut self, device: &Device, binding: &Binding) -> Result<Buffer> {
        let (index, least) = (binding.argument, binding.min_bytes as usize);
        let length = self.values[index].placement.buffer_bytes();
        if self.entry.arguments[index].element.is_none() && length < least {
            return Err(self.wrong(index, &format!("has {length} bytes, not {least} or more")));
        }
        // Vulkan binds at least one byte, which is a whole element of the narrowest types.
        if binding.gives_size && length == 0 && self.values[index].placement.has_rows_of_one_byte()
        {
            return Err(self.wrong(index, "is empty, and Vulkan can't bind fewer bytes than one"));
        }
        let mut buffer = Buffer::new(device, length.max(least))?;
        self.fill(index, &mut buffer).map(|()| buffer)
    }

    /// The bytes of a constant.
    fn bytes(&mut self, Passed { argument, part }: Passed) -> Result<Vec<u8>> {
        let placement = &self.values[argument].placement;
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
        self.values[index].fill(buffer).map_err(|cause| self.wrong(index, &cause))?;
        self.values[index].release();
        Ok(())
    }

    fn wrong(&self, index: usize, cause: &str) -> Failure {
        wrong_argument(index, &self.entry.arguments[index], &self.values[index].text, cause)
    }
}
