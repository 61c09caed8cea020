//! What a stream has been asked to do.

use std::hash::{Hash, Hasher};

use ash::vk;

use crate::error::{Error, Limit, Result};
use crate::{Dispatch, Kernel, Memory, Slot, Span};

/// A command that has been checked. It keeps what it uses alive.
#[derive(Hash)]
pub(super) enum Command {
    Copy { source: Span, target: Span },
    Zero(Span),
    Launch(Launch),
}

#[derive(Hash)]
pub(super) struct Launch {
    pub kernel: Kernel,
    pub groups: [u32; 3],
    /// Whole words.
    pub push_constants: Vec<u8>,
    /// One for each of the kernel's descriptors, in their order.
    pub spans: Vec<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Use {
    Read,
    Write,
}

impl Command {
    /// The memory that it uses, and how.
    pub fn uses(&self) -> Vec<(&Memory, Use)> {
        match self {
            Self::Copy { source, target } => {
                vec![(&source.memory, Use::Read), (&target.memory, Use::Write)]
            }
            Self::Zero(target) => vec![(&target.memory, Use::Write)],
            Self::Launch(Launch { kernel, spans, .. }) => {
                let descriptors = kernel.0.interface.descriptors.values();
                let uses =
                    descriptors.map(|it| if it.is_writable { Use::Write } else { Use::Read });
                spans.iter().map(|span| &span.memory).zip(uses).collect()
            }
        }
    }

    pub fn as_launch(&self) -> Option<&Launch> {
        match self {
            Self::Launch(launch) => Some(launch),
            _ => None,
        }
    }
}

impl Launch {
    pub fn new<'a>(
        kernel: &Kernel,
        dispatch: Dispatch<'_>,
        span_at: impl Fn(Slot) -> Option<&'a Span>,
    ) -> Result<Self> {
        let (device, interface) = (&kernel.0.device, &kernel.0.interface);
        let limits = &device.adapter.limits;
        for (axis, count) in dispatch.groups.into_iter().enumerate() {
            Limit::GroupCount(axis).check(count, limits.max_compute_work_group_count[axis])?;
        }
        let mut spans = Vec::with_capacity(interface.descriptors.len());
        for (&slot, descriptor) in &interface.descriptors {
            let span = span_at(slot).ok_or(Error::MissingBuffer(slot))?;
            assert!(span.memory.device() == device, "the buffer is another device's");
            let (alignment, longest) = match descriptor.ty {
                vk::DescriptorType::UNIFORM_BUFFER => {
                    let alignment = limits.min_uniform_buffer_offset_alignment.max(4);
                    (alignment, limits.max_uniform_buffer_range)
                }
                _ => (device.info().binding_alignment, limits.max_storage_buffer_range),
            };
            let range = span.descriptor(false);
            assert!(range.offset.is_multiple_of(alignment), "the span is misaligned");
            Limit::BufferSize.check(range.range, longest)?;
            spans.push(span.clone());
        }
        // Like a buffer, push constants may go unused.
        let expected = interface.push_constant_bytes;
        let given = dispatch.push_constants.len() as u64;
        if expected != 0 && given != expected {
            return Err(Error::PushConstantSize { expected, given });
        }
        let mut push_constants = dispatch.push_constants.to_vec();
        push_constants.resize(expected.next_multiple_of(4) as usize, 0);
        Ok(Self { kernel: kernel.clone(), groups: dispatch.groups, push_constants, spans })
    }
}

/// All that a value hashes. Those of two lists of commands are equal only if the commands are, and
/// unlike the commands, they keep no memory alive.
#[derive(PartialEq, Eq)]
pub(super) struct Transcript(Vec<u8>);

impl Transcript {
    pub fn of(value: impl Hash) -> Self {
        let mut transcript = Self(Vec::with_capacity(1024));
        value.hash(&mut transcript);
        transcript
    }
}

impl Hasher for Transcript {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}
