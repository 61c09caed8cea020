//! `gpu.printf`, `vector.print` and `cf.assert` on a device, through one more buffer.
//!
//! [`Log::instrument`] gives each kernel of a module with such ops a last argument: a dynamic array
//! of words, which the host fills with zeros. A thread reserves room in it with an atomic addition,
//! and writes a *record*: which op it executes, its block, its own id, and the op's values.
//! [`Log::read`] makes text of those, in the order of the threads.

mod instrument;
mod read;

use gyre_interpreter::{Format, Indices};
use gyre_ir_core::{Loc, Name};

pub(crate) use self::instrument::is_logged;
pub use self::read::{Contents, TooSmall};

/// The word that counts the words that records have asked for.
const REQUESTED: usize = 0;
/// The word that is set if a record had no room.
const OVERFLOWED: usize = 1;
/// The word that is set by the first thread whose assertion fails.
const FAILED: usize = 2;
/// Where that thread's record is, so that it always has room.
const FAILURE: usize = 3;
/// The words of a record before its values.
const RECORD_HEADER: usize = 7;
/// Where the other records start.
const RECORDS: usize = FAILURE + RECORD_HEADER;

/// The ops of a program that write records.
#[derive(Clone, Debug, Default)]
pub struct Log {
    sources: Vec<Source>,
    has_prints: bool,
}

/// An op that writes records.
#[derive(Clone, Debug)]
struct Source {
    loc: Loc,
    text: Text,
    /// The types of its values, as they are in a record.
    values: Vec<Format>,
}

/// What a record says.
#[derive(Clone, Debug)]
enum Text {
    /// The message of an assertion.
    Message(Name),
    /// The format of a `gpu.printf`.
    Format(Name),
    /// What a `vector.print` writes: the values in a shape, and then an ending.
    Lanes { shape: Indices, ending: String },
}

impl Log {
    /// A size for the buffer that is enough for most runs, in bytes.
    pub const USUAL_BYTES: usize = 1 << 20;

    /// The size of a buffer that holds only a failed assertion, in bytes.
    pub(crate) const LEAST_BYTES: usize = 4 * RECORDS;

    /// Whether any op writes records.
    pub(crate) fn is_used(&self) -> bool {
        !self.sources.is_empty()
    }

    /// Whether a buffer can turn out [too small](TooSmall).
    pub(crate) fn may_overflow(&self) -> bool {
        self.has_prints
    }
}

fn words_of(format: Format) -> usize {
    format.width().div_ceil(32) as usize
}
