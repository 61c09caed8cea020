//! Values that a program must not depend on.
//!
//! Making such a value is no mistake, and neither is computing with it. Its lane carries the origin
//! along, through registers and memory, and the mistake is reported if it reaches a [`Sink`].

use std::fmt::{self, Display};
use std::num::NonZeroU32;

use gyre_ir_core::Loc;
use hashbrown::HashMap;

use crate::code::SiteId;
use crate::grid::ThreadId;
use crate::machine::Machine;
use crate::mistake::{Mistake, MistakeKind, Outcome};
use crate::register::{Lane, Register};

/// After so many origins, each op has only one more, without its thread and its values.
const DETAILED_ORIGINS: usize = 1 << 16;

/// Why a value is not defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// The program asked for poison, as a placeholder.
    Placeholder,
    /// It is read from memory that nothing has written.
    Unwritten,
    /// The op leaves it open, as a shuffle does for a lane without a source.
    Unspecified,
    /// The operands are outside the op's domain, as in a shift by the width.
    Arithmetic,
    /// A device would compute another value, with its 32 bits of `index`.
    WideIndex,
}

/// A use that needs a defined value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sink {
    /// A condition, or a bound of a loop.
    Branch,
    /// An index, an offset, a stride or a mask.
    Address,
    /// The size of a buffer or of a grid.
    Size,
    /// What is divided by.
    Divisor,
    /// The program's output.
    Print,
    /// What a function or a kernel leaves for its caller.
    Result,
}

impl Display for Sink {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Branch => "a branch",
            Self::Address => "an address",
            Self::Size => "a size",
            Self::Divisor => "a divisor",
            Self::Print => "the output",
            Self::Result => "a result",
        })
    }
}

/// The index of a [`Record`], plus one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin(pub NonZeroU32);

/// Where and how a value stopped being defined.
#[derive(Clone)]
pub(crate) struct Record {
    pub cause: Cause,
    pub site: SiteId,
    pub thread: Option<ThreadId>,
    /// It follows the name of the op.
    pub message: String,
    pub notes: Vec<(Loc, String)>,
}

#[derive(Default)]
pub(crate) struct Origins {
    records: Vec<Record>,
    summaries: HashMap<(SiteId, Cause), Origin>,
    /// The last op to store poison in a granule of an argument, by the address of the buffer.
    pub stores: HashMap<(u64, usize), SiteId>,
}

impl Origins {
    pub fn get(&self, origin: Origin) -> &Record {
        &self.records[origin.0.get() as usize - 1]
    }

    fn push(&mut self, record: Record) -> Origin {
        self.records.push(record);
        Origin(NonZeroU32::new(self.records.len() as u32).expect("there is a record"))
    }
}

impl Cause {
    fn summary(self) -> &'static str {
        match self {
            Self::Placeholder | Self::Arithmetic => "gives poison",
            Self::Unwritten => "reads memory that nothing has written",
            Self::Unspecified => "gives a value that is not defined",
            Self::WideIndex => "depends on more than the 32 bits that index has on a device",
        }
    }

    fn kind(self) -> MistakeKind {
        match self {
            Self::Placeholder | Self::Unspecified => MistakeKind::Poison,
            Self::Unwritten => MistakeKind::Unwritten,
            Self::Arithmetic => MistakeKind::UndefinedArithmetic,
            Self::WideIndex => MistakeKind::WideIndex,
        }
    }
}

/// Whether an `index` keeps its value in 32 signed bits.
#[inline]
pub(crate) fn fits_device(bits: u64) -> bool {
    i32::try_from(bits.cast_signed()).is_ok()
}

impl Machine<'_> {
    /// A lane of zeros that the program must not depend on. The message follows the op's name.
    #[cold]
    pub fn poison(&mut self, cause: Cause, message: impl Display) -> Lane {
        let poison = self.record_origin(cause, |_, record| record.message = message.to_string());
        Lane { poison, ..Lane::default() }
    }

    /// An origin at the current op, if origins are kept. `describe` fills in its details.
    #[cold]
    pub(crate) fn record_origin(
        &mut self,
        cause: Cause,
        describe: impl FnOnce(&Self, &mut Record),
    ) -> Option<Origin> {
        if !self.is_checked() {
            return None;
        }
        let site = self.site_id();
        if let Some(&summary) = self.origins.summaries.get(&(site, cause)) {
            return Some(summary);
        }
        let message = cause.summary().to_owned();
        let mut record = Record { cause, site, thread: None, message, notes: Vec::new() };
        // A placeholder is blamed where it is used, so each execution of its op is the same.
        if cause != Cause::Placeholder && self.origins.records.len() < DETAILED_ORIGINS {
            record.thread = self.thread_id();
            describe(self, &mut record);
            return Some(self.origins.push(record));
        }
        let summary = self.origins.push(record);
        self.origins.summaries.insert((site, cause), summary);
        Some(summary)
    }

    /// The bits in a register, for a use that needs them to be defined.
    ///
    /// # Errors
    /// If they are poison.
    #[inline]
    pub fn defined(&self, register: Register, sink: Sink) -> Outcome<u64> {
        self.require_defined(self[register], sink)
    }

    /// As [`Machine::defined`], for a lane that is in no register.
    ///
    /// # Errors
    /// If it is poison.
    #[inline]
    pub fn require_defined(&self, lane: Lane, sink: Sink) -> Outcome<u64> {
        match lane.poison {
            None => Ok(lane.bits),
            Some(origin) => Err(self.poison_reaches(origin, sink)),
        }
    }

    /// As [`Machine::defined`], for an `index` whose whole value counts, not only its low bits.
    ///
    /// # Errors
    /// Also if this is a kernel, and the value doesn't fit 32 signed bits.
    #[inline]
    pub fn whole_index(&self, register: Register, sink: Sink) -> Outcome<i64> {
        let bits = self.defined(register, sink)?;
        if !fits_device(bits) && self.is_checked() && self.launched.is_some() {
            return Err(self.wide_index_reaches(self[register], sink));
        }
        Ok(bits.cast_signed())
    }

    #[cold]
    pub(crate) fn wide_index_reaches(&self, lane: Lane, sink: Sink) -> Mistake {
        if let Some(origin) = lane.overflow {
            return self.poison_reaches(origin, sink);
        }
        let index = lane.bits.cast_signed();
        let message = format_args!("uses the index {index}, which a device's 32 bits can't hold");
        self.mistake(MistakeKind::WideIndex, message)
    }

    #[cold]
    pub(crate) fn poison_reaches(&self, origin: Origin, sink: impl Display) -> Mistake {
        self.poison_reaches_at(self.site_id(), origin, sink)
    }

    /// `user` is the op that passes the value to the sink.
    #[cold]
    pub(crate) fn poison_reaches_at(
        &self,
        user: SiteId,
        origin: Origin,
        sink: impl Display,
    ) -> Mistake {
        let (loc, current) = (self.code.site(user).loc, self.thread_id());
        let cx = self.context();
        let Record { cause, site, thread, message, notes } = self.origins.get(origin);
        if *cause == Cause::Placeholder {
            let mistake = self.mistake_at(
                user,
                current,
                cause.kind(),
                format_args!("passes poison to {sink}"),
            );
            return mistake.note_at(cx, self.code.site(*site).loc, "the poison comes from here");
        }
        let mut mistake = self.mistake_at(*site, *thread, cause.kind(), message);
        for (loc, note) in notes {
            mistake = mistake.note_at(cx, *loc, note);
        }
        let reaches = format!("the value reaches {sink} here");
        match current.filter(|&current| Some(current) != *thread) {
            Some(other) => mistake.note_at(cx, loc, format_args!("{reaches}, in {other}")),
            None => mistake.note_at(cx, loc, reaches),
        }
    }
}
