//! An input file.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use bytestring::ByteString;

use crate::diagnostic::{Diagnostic, Result};
use crate::report::Report;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A line and a column, both counted from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

/// The name and the text of an input. Its clones share the text.
#[derive(Clone)]
pub struct Source(Arc<Contents>);

struct Contents {
    name: String,
    text: ByteString,
    /// How many lines of the file come before the text.
    lines_before: usize,
    line_starts: OnceLock<Vec<usize>>,
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name()).field("len", &self.len()).finish()
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || self.name() == other.name()
                && self.0.lines_before == other.0.lines_before
                && self.text() == other.text()
    }
}

impl Eq for Source {}

impl Source {
    /// A source that diagnostics call `name`. A byte order mark is dropped.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::whole(name.into(), text.into().into())
    }

    fn whole(name: String, text: ByteString) -> Self {
        let text = text.slice_ref(text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text));
        Self::part(name, text, 0)
    }

    /// A source from a file's bytes.
    ///
    /// # Errors
    /// If they are not UTF-8. The report points at the first bad byte.
    pub fn from_bytes(name: impl Into<String>, bytes: impl Into<Bytes>) -> Result<Self, Report> {
        let bytes = bytes.into();
        match ByteString::try_from(bytes.clone()) {
            Ok(text) => Ok(Self::whole(name.into(), text)),
            Err(error) => {
                let valid = &bytes[..error.valid_up_to()];
                let source = Self::new(name, String::from_utf8_lossy(valid));
                let error = Diagnostic::at(source.len(), "the input is not UTF-8 text");
                Err(Report::new(&[error], Some(&source)))
            }
        }
    }

    /// A source with all the text of a regular file, which is read now.
    ///
    /// # Errors
    /// If the file can't be read, or is not UTF-8.
    pub fn in_file(name: impl Into<String>, mut file: File) -> io::Result<Self> {
        let mut text = String::new();
        file.rewind()?;
        file.read_to_string(&mut text)?;
        Ok(Self::new(name, text))
    }

    fn part(name: String, text: ByteString, lines_before: usize) -> Self {
        Self(Arc::new(Contents { name, text, lines_before, line_starts: OnceLock::new() }))
    }

    /// The parts between the lines that start with `marker`. Their lines keep their numbers.
    pub fn split_at_lines(&self, marker: &str) -> Vec<Self> {
        let mut parts = vec![(String::new(), self.0.lines_before)];
        for (number, line) in (self.0.lines_before + 1..).zip(self.text().split_inclusive('\n')) {
            if !marker.is_empty() && line.trim_start().starts_with(marker) {
                parts.push((String::new(), number));
            } else if let Some((text, _)) = parts.last_mut() {
                text.push_str(line);
            }
        }
        let part = |(text, before)| Self::part(self.0.name.clone(), ByteString::from(text), before);
        parts.into_iter().map(part).collect()
    }

    /// The name that diagnostics show.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// How many bytes the text has.
    pub fn len(&self) -> usize {
        self.0.text.len()
    }

    /// Whether there is no text.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The line and column of a byte offset.
    pub fn position(&self, offset: usize) -> Position {
        let (line, before, _) = self.line_around(offset);
        Position { line, column: before.chars().count() + 1 }
    }

    /// The number of the line that holds `offset`, and where that line starts.
    pub(crate) fn line_of(&self, offset: usize) -> (usize, usize) {
        let starts = self.0.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text().as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (self.0.lines_before + line, starts[line - 1])
    }

    /// The number of the line that holds `offset`, and its text before and after that place.
    pub(crate) fn line_around(&self, offset: usize) -> (usize, &str, &str) {
        let offset = self.text().floor_char_boundary(offset);
        let (line, start) = self.line_of(offset);
        let after = self.text()[offset..].lines().next().unwrap_or_default();
        (line, &self.text()[start..offset], after)
    }
}
