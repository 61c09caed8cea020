//! One launch on a device: its buffers, its dispatches and its log.

use gyre_compiler::reflection::{Access, Binding, Part, Passed};
use gyre_interpreter::{Console, Datum, Grid, Offer, Residence, View};
use gyre_ir_core::Context;
use gyre_runner::{Dispatch, Error, Limit, Slot, Span};

use super::Stop;
use super::arguments::{WideIndex, bytes_of, reach};
use super::encoding::Encoding;
use super::pool::Lease;
use super::workspace::{Workspace, unshare};
use crate::kernels::{Compiled, Library, Source, Variant};
use crate::launch::Constants;
use crate::log::{Log, TooSmall};

/// The first size of a log that takes prints.
const PRINT_BYTES: usize = 1 << 16;

pub(super) struct Dispatcher<'a> {
    pub library: &'a Library,
    pub cx: &'a Context,
    pub source: &'a Source,
    pub variant: &'a Variant,
    pub compiled: &'a Compiled,
    pub workspace: &'a mut Workspace,
    pub grid: Grid,
    pub args: &'a [Datum],
    /// How many dispatches it has made.
    pub dispatches: usize,
}

/// The buffers of a launch.
#[derive(Default)]
struct Bound {
    spans: Vec<(Slot, Span)>,
    /// Memory that only this launch uses.
    scratch: Vec<Lease>,
    /// Copies from scratch memory that follow the dispatches.
    write_backs: Vec<[Span; 2]>,
}

impl<'a> Dispatcher<'a> {
    pub fn run(&mut self, console: &mut dyn Console) -> Result<Offer, Stop> {
        self.written().for_each(unshare);
        let log = &self.compiled.log;
        if !log.is_used() {
            return self.attempt(None);
        }
        let mut length = Log::LEAST_BYTES;
        if log.may_overflow() {
            length = PRINT_BYTES;
            // The host keeps the contents that another attempt would start from.
            for view in self.written() {
                self.workspace.fetch(view)?;
            }
        }
        loop {
            let memory = self.workspace.allocate(length as u64)?;
            let span = memory.span(0..length as u64);
            self.workspace.stream.zero(&span)?;
            if self.attempt(Some(&span))? == Offer::Declined {
                return Ok(Offer::Declined);
            }
            let mut bytes = vec![0; length];
            self.workspace.stream.read(&span, &mut bytes)?;
            match log.read(self.cx, &bytes) {
                Ok(contents) => {
                    let printed = console.print(contents.text.as_bytes());
                    printed.map_err(|error| Stop::Here(format!("can't print: {error}")))?;
                    return contents.mistake.map_or(Ok(Offer::Taken), |it| Err(it.into()));
                }
                Err(TooSmall { needed_bytes }) if log.may_overflow() => length = needed_bytes,
                Err(_) => return Err(Stop::Here("has a kernel that writes astray".into())),
            }
            self.written().for_each(|view| view.set_residence(Residence::Host));
        }
    }

    /// The views that the kernel may change.
    fn written(&self) -> impl Iterator<Item = &'a View> + use<'a> {
        let (args, bindings) = (self.args, &self.compiled.entry().bindings);
        let writable = bindings.iter().filter(|binding| binding.access == Access::ReadWrite);
        writable.filter_map(|binding| args.get(binding.argument)?.as_view())
    }

    fn attempt(&mut self, log: Option<&Span>) -> Result<Offer, Stop> {
        let entry = self.compiled.entry();
        let spans = Vec::with_capacity(entry.bindings.len());
        let mut bound = Bound { spans, ..Bound::default() };
        for binding in &entry.bindings {
            let span = match self.args.get(binding.argument) {
                Some(Datum::View(view)) => self.bind(view, binding, &mut bound)?,
                Some(scalar) => {
                    let passed = Passed { argument: binding.argument, part: Part::Value };
                    let mut bytes = bytes_of(entry, scalar, passed)?;
                    bytes.resize(bytes.len().max(binding.min_bytes as usize), 0);
                    Some(self.upload(&bytes, &mut bound)?)
                }
                None => log.cloned(),
            };
            let Some(span) = span else { return Ok(Offer::Declined) };
            bound.spans.push((Slot { set: binding.set, binding: binding.binding }, span));
        }
        let limits = self.library.device.info().max_groups;
        let starts = |axis: usize| (0..self.grid.blocks[axis]).step_by(limits[axis] as usize);
        let [along_x, along_y, along_z] = [0, 1, 2].map(starts);
        for z in along_z {
            for y in along_y.clone() {
                for x in along_x.clone() {
                    self.dispatch([x, y, z], &mut bound)?;
                }
            }
        }
        for [scratch, home] in &bound.write_backs {
            self.workspace.stream.copy(scratch, home)?;
        }
        self.written().for_each(|view| view.set_residence(Residence::Device));
        Ok(Offer::Taken)
    }

    /// Runs as much of the grid as the device takes at once, from some block on.
    fn dispatch(&mut self, first_block: [u32; 3], bound: &mut Bound) -> Result<(), Stop> {
        let (entry, device, blocks) =
            (self.compiled.entry(), &self.library.device, self.grid.blocks);
        let first_of_grid = self.args.len() + usize::from(self.compiled.log.is_used());
        let constants = Constants::place(entry, |passed| match self.args.get(passed.argument) {
            Some(arg) => bytes_of(entry, arg, passed),
            None => {
                let number = [first_block, blocks].as_flattened()[passed.argument - first_of_grid];
                Ok(number.to_le_bytes().to_vec())
            }
        })?;
        let kernel = self.compiled.pipeline(device, &constants)?;
        let own_spans = bound.spans.len();
        if let Some((slot, bytes)) = &constants.uniforms {
            let span = self.upload(bytes, bound)?;
            bound.spans.push((*slot, span));
        }
        let limits = device.info().max_groups;
        let groups = [0, 1, 2].map(|axis| (blocks[axis] - first_block[axis]).min(limits[axis]));
        let dispatch = Dispatch::groups(groups).push_constants(&constants.push);
        self.workspace.stream.dispatch(&kernel, dispatch, &bound.spans)?;
        bound.spans.truncate(own_spans);
        self.dispatches += 1;
        Ok(())
    }

    fn upload(&mut self, bytes: &[u8], bound: &mut Bound) -> Result<Span, Stop> {
        let memory = self.workspace.upload(bytes)?;
        let span = memory.span(0..bytes.len() as u64);
        bound.scratch.push(memory);
        Ok(span)
    }

    /// The span that starts at a view's element number 0. `None` if Vulkan can't bind one.
    fn bind(
        &mut self,
        view: &View,
        binding: &Binding,
        bound: &mut Bound,
    ) -> Result<Option<Span>, Stop> {
        let encoding = Encoding::of(view);
        let device = self.library.device.info();
        let own = reach(self.source, view);
        let gives_size =
            binding.gives_size && !self.source.only_accessed.contains(&binding.argument);
        if gives_size && self.source.may_leave_views && view.byte_range().end < own.end {
            return Ok(None);
        }
        let shift = view.byte_shift();
        let requested = encoding.scale(own.end.saturating_sub(shift));
        let maximum = device.max_buffer_bytes.into();
        if requested > maximum {
            let cause = Error::LimitExceeded { limit: Limit::BufferSize, requested, maximum };
            return Err(Stop::for_buffer(view, cause));
        }
        let replica = self.workspace.replicate(view);
        let replica = replica.map_err(|cause| Stop::for_buffer(view, cause))?;
        let Some(memory) = replica else { return Ok(None) };
        if own.is_empty() {
            // Vulkan binds at least one byte, which the kernel would count as an element.
            let has_rows_of_one_byte =
                view.element().bits() <= 8 && view.sizes().iter().all(|&size| size <= 1);
            return Ok((!gives_size || !has_rows_of_one_byte).then(|| memory.span(0..0)));
        }
        let starts_before = || view.layout().extremes().is_some_and(|(first, _)| first < 0);
        if shift > 0 && (starts_before() || shift >= own.end || !encoding.can_start_at(shift)) {
            return Ok(None);
        }
        let [start, first, end] = [shift, own.start, own.end].map(|it| encoding.scale(it));
        if start.is_multiple_of(device.binding_alignment) {
            return Ok(Some(memory.span(start..end)));
        }
        // The kernel works on an aligned copy, which no other argument would see.
        if self.variant.overlapping.contains(&binding.argument) {
            return Ok(None);
        }
        let first = first.max(start);
        let scratch = self.workspace.allocate(end - start)?;
        let (home, copy) = (memory.span(first..end), scratch.span(first - start..end - start));
        self.workspace.stream.copy(&home, &copy)?;
        if binding.access == Access::ReadWrite {
            bound.write_backs.push([copy, home]);
        }
        let span = scratch.span(0..end - start);
        bound.scratch.push(scratch);
        Ok(Some(span))
    }
}

impl From<WideIndex> for Stop {
    fn from(WideIndex { argument, value }: WideIndex) -> Self {
        Self::Here(format!(
            "passes the index {value} as argument {argument}, and a kernel's has 32 bits"
        ))
    }
}
