//! An input file.

use std::sync::OnceLock;

use crate::diagnostic::Diagnostic;
use crate::location::Loc;

/// A line and a column, both counted from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

/// The name and the text of an input.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    /// How many lines of the file come before the text.
    lines_before: usize,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// A source that diagnostics call `name`. A byte order mark is dropped.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Self { name: name.into(), text, lines_before: 0, line_starts: OnceLock::new() }
    }

    /// A source from a file's bytes. If they are not UTF-8, the error comes with the text before
    /// the first bad byte, so that it can be shown.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Result<Self, (Self, Diagnostic)> {
        match String::from_utf8(bytes) {
            Ok(text) => Ok(Self::new(name, text)),
            Err(error) => {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let source = Self::new(name, String::from_utf8_lossy(valid));
                let error = Diagnostic::at(source.text.len(), "the input is not UTF-8 text");
                Err((source, error))
            }
        }
    }

    /// The parts between the lines that start with `marker`. Their lines keep their numbers.
    pub fn split_at_lines(&self, marker: &str) -> Vec<Self> {
        let part = |lines_before| Self { lines_before, ..Self::new(&self.name, "") };
        let (mut parts, mut current) = (Vec::new(), part(self.lines_before));
        for (number, line) in (self.lines_before + 1..).zip(self.text.split_inclusive('\n')) {
            if !marker.is_empty() && line.trim_start().starts_with(marker) {
                parts.push(std::mem::replace(&mut current, part(number)));
            } else {
                current.text.push_str(line);
            }
        }
        parts.push(current);
        parts
    }

    /// The name that diagnostics show.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether every place in the text fits a [`Loc`].
    pub(crate) fn is_addressable(&self) -> bool {
        self.text.len() <= Loc::MAX_OFFSET
    }

    /// The line and column of a byte offset.
    pub fn position(&self, offset: usize) -> Position {
        let (line, before, _) = self.line_around(offset);
        Position { line, column: before.chars().count() + 1 }
    }

    /// The number of the line that holds `offset`, and where that line starts.
    pub(crate) fn line_of(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (self.lines_before + line, starts[line - 1])
    }

    /// The number of the line that holds `offset`, and its text before and after that place.
    pub(crate) fn line_around(&self, offset: usize) -> (usize, &str, &str) {
        let offset = self.text.floor_char_boundary(offset);
        let (line, start) = self.line_of(offset);
        let after = self.text[offset..].lines().next().unwrap_or_default();
        (line, &self.text[start..offset], after)
    }
}
