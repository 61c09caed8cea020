//! Making text of the records that a kernel has written.

use std::fmt::{self, Display};

use gyre_interpreter::{Mistake, MistakeKind, Scalar, ThreadId, printf};
use gyre_ir_core::Context;
use gyre_vector::interpret::printed;

use super::*;

/// What a kernel has logged.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Contents {
    /// What it has printed, block by block and thread by thread.
    pub text: String,
    /// A failed assertion, or a print whose values don't suit its format.
    pub mistake: Option<Mistake>,
}

/// Some records had no room. The kernel must run again, from the same inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooSmall {
    /// A size of the buffer to try next.
    pub needed_bytes: usize,
}

impl Display for TooSmall {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the kernel's log needs {} bytes", self.needed_bytes)
    }
}

impl std::error::Error for TooSmall {}

struct Record<'a> {
    source: &'a Source,
    thread: ThreadId,
    values: &'a [u32],
}

impl Log {
    /// Reads the buffer after a run. Whatever is no record, as after a stray write, ends the text.
    ///
    /// # Errors
    /// If the buffer was too small.
    pub fn read(&self, cx: &Context, buffer: &[u8]) -> Result<Contents, TooSmall> {
        let words = Vec::from_iter(buffer.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        let Some((header, rest)) = words.split_at_checked(RECORDS) else {
            return Err(TooSmall { needed_bytes: Self::USUAL_BYTES });
        };
        let requested = header[REQUESTED] as usize;
        if header[OVERFLOWED] != 0 {
            return Err(TooSmall { needed_bytes: 4 * (RECORDS + requested).max(2 * words.len()) });
        }
        let (mut rest, mut records) = (&rest[..requested.min(rest.len())], Vec::new());
        while let Some(record) = self.record(rest) {
            rest = &rest[RECORD_HEADER + record.values.len()..];
            records.push(record);
        }
        let backwards = |[x, y, z]: [u32; 3]| [z, y, x];
        records.sort_by_key(|it| (backwards(it.thread.block), backwards(it.thread.thread)));

        let mut contents = Contents::default();
        for record in records {
            match record.text(cx) {
                Ok(text) => contents.text += &text,
                Err(error) => {
                    let message = format_args!("'gpu.printf' {error}");
                    contents.mistake =
                        Some(record.mistake(cx, MistakeKind::UndefinedBehavior, message));
                    return Ok(contents);
                }
            }
        }
        if let Some(record) = self.record(&header[FAILURE..]).filter(|_| header[FAILED] != 0) {
            let text = record.text(cx).unwrap_or_default();
            let message = format_args!("'cf.assert' fails: {text}");
            contents.mistake = Some(record.mistake(cx, MistakeKind::FailedAssertion, message));
        }
        Ok(contents)
    }

    fn record<'a>(&'a self, words: &'a [u32]) -> Option<Record<'a>> {
        let (&[source, bx, by, bz, x, y, z], rest) = words.split_first_chunk::<RECORD_HEADER>()?;
        let source = self.sources.get(source as usize)?;
        let values = rest.get(..source.values.iter().copied().map(words_of).sum())?;
        Some(Record { source, thread: ThreadId { thread: [x, y, z], block: [bx, by, bz] }, values })
    }
}

impl Record<'_> {
    fn text(&self, cx: &Context) -> Result<String, String> {
        match &self.source.text {
            Text::Message(message) => Ok(message.as_str(cx).to_owned()),
            Text::Format(format) => {
                printf::format(format.as_str(cx), &self.scalars()).map_err(|it| it.to_string())
            }
            Text::Lanes { shape, ending } => Ok(printed(shape, &self.scalars()) + ending),
        }
    }

    fn scalars(&self) -> Vec<Scalar> {
        let mut words = self.values.iter().copied().map(u64::from);
        let scalar = |&format: &Format| {
            let parts = words.by_ref().take(words_of(format)).zip([0, 32]);
            format.scalar(parts.map(|(word, shift)| word << shift).sum())
        };
        self.source.values.iter().map(scalar).collect()
    }

    fn mistake(&self, cx: &Context, kind: MistakeKind, message: impl Display) -> Mistake {
        Mistake::new(cx, kind, self.source.loc, Some(self.thread), message)
    }
}
