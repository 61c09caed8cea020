//! An input file.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::diagnostic::{Diagnostic, Result};
use crate::parse::SUFFIX;

const BYTE_ORDER_MARK: &str = "\u{feff}";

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
    text: Text,
    /// How many lines of the file come before the text.
    lines_before: usize,
    line_starts: OnceLock<Vec<usize>>,
}

#[derive(Clone, Debug)]
enum Text {
    InMemory(String),
    InFile(Arc<OpenFile>),
}

#[derive(Debug)]
struct OpenFile {
    /// With the place that it has got to, if that is known. Small reads nearby then cost no call.
    reader: Mutex<(BufReader<File>, Option<usize>)>,
    /// Where the text is in the file.
    text: Range<usize>,
    /// All the text, once it has been asked for.
    whole: OnceLock<String>,
}

impl OpenFile {
    fn read(&self, range: Range<usize>) -> io::Result<Vec<u8>> {
        let (start, mut bytes) = (self.text.start + range.start, vec![0; range.len()]);
        let (reader, place) = &mut *self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        match place.take() {
            Some(place) => reader.seek_relative(start as i64 - place as i64)?,
            None => _ = reader.seek(SeekFrom::Start(start as u64))?,
        }
        reader.read_exact(&mut bytes)?;
        *place = Some(start + bytes.len());
        Ok(bytes)
    }
}

impl Source {
    /// A source that diagnostics call `name`. A byte order mark is dropped.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        if text.starts_with(BYTE_ORDER_MARK) {
            text.remove(0);
        }
        Self::part(name.into(), Text::InMemory(text), 0)
    }

    /// A source from a file's bytes. If they are not UTF-8, the error comes with the text before
    /// the first bad byte, so that it can be shown.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Result<Self, (Self, Diagnostic)> {
        match String::from_utf8(bytes) {
            Ok(text) => Ok(Self::new(name, text)),
            Err(error) => {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let source = Self::new(name, String::from_utf8_lossy(valid));
                let error = not_text(source.len());
                Err((source, error))
            }
        }
    }

    /// A source that stays in a regular file, which must not change while it is in use.
    ///
    /// The parser reads a large module piece by piece then, which is quicker and takes less memory.
    /// It is the parser that reports a file that can't be read, or isn't UTF-8.
    pub fn in_file(name: impl Into<String>, mut file: File) -> io::Result<Self> {
        let mut start = Vec::new();
        file.rewind()?;
        (&file).take(BYTE_ORDER_MARK.len() as u64).read_to_end(&mut start)?;
        let start = if start == BYTE_ORDER_MARK.as_bytes() { start.len() } else { 0 };
        let end = file.metadata()?.len().try_into().unwrap_or(usize::MAX);
        let reader = Mutex::new((BufReader::new(file), None));
        let file = OpenFile { reader, text: start..end, whole: OnceLock::new() };
        Ok(Self::part(name.into(), Text::InFile(file.into()), 0))
    }

    fn part(name: String, text: Text, lines_before: usize) -> Self {
        Self { name, text, lines_before, line_starts: OnceLock::new() }
    }

    /// The parts between the lines that start with `marker`. Their lines keep their numbers.
    pub fn split_at_lines(&self, marker: &str) -> Vec<Self> {
        let mut parts = vec![(String::new(), self.lines_before)];
        for (number, line) in (self.lines_before + 1..).zip(self.text().split_inclusive('\n')) {
            if !marker.is_empty() && line.trim_start().starts_with(marker) {
                parts.push((String::new(), number));
            } else if let Some((text, _)) = parts.last_mut() {
                text.push_str(line);
            }
        }
        let part = |(text, before)| Self::part(self.name.clone(), Text::InMemory(text), before);
        parts.into_iter().map(part).collect()
    }

    /// The name that diagnostics show.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many bytes the text has.
    pub fn len(&self) -> usize {
        match &self.text {
            Text::InMemory(text) => text.len(),
            Text::InFile(file) => file.text.len(),
        }
    }

    /// Whether there is no text.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The text. That of a source [in a file](Source::in_file) is read now, to be shown: it is
    /// empty if that fails, and has U+FFFD for what isn't UTF-8.
    pub fn text(&self) -> &str {
        match &self.text {
            Text::InMemory(text) => text,
            Text::InFile(file) => file.whole.get_or_init(|| {
                String::from_utf8_lossy(&file.read(0..self.len()).unwrap_or_default()).into()
            }),
        }
    }

    pub(crate) fn text_in_memory(&self) -> Option<&str> {
        if let Text::InMemory(text) = &self.text { Some(text) } else { None }
    }

    /// The bytes of the text that are in a range.
    pub fn bytes(&self, range: Range<usize>) -> Result<Cow<'_, [u8]>> {
        let range = range.start.min(self.len())..range.end.min(self.len());
        match &self.text {
            Text::InMemory(text) => Ok(text.as_bytes()[range].into()),
            Text::InFile(file) => file.read(range).map(Cow::from).map_err(|error| {
                Diagnostic::unplaced(format_args!("the input can't be read: {error}"))
            }),
        }
    }

    /// The text between two places that are inside no character.
    pub(crate) fn excerpt(&self, range: Range<usize>) -> Result<Cow<'_, str>> {
        if let Some(text) = self.text_in_memory() {
            return Ok(text[range].into());
        }
        let (start, text) = (range.start, String::from_utf8(self.bytes(range)?.into_owned()));
        text.map(Cow::from).map_err(|error| not_text(start + error.utf8_error().valid_up_to()))
    }

    /// The name, without its `%`, of the value that is written at an offset.
    pub fn value_name_at(&self, offset: usize) -> Option<String> {
        const STEP: usize = 64;
        let parts =
            (offset..self.len()).step_by(STEP).map_while(|at| self.bytes(at..at + STEP).ok());
        let mut bytes = parts.flat_map(Cow::into_owned);
        bytes.next().filter(|&sigil| sigil == b'%')?;
        Some(bytes.take_while(|&byte| SUFFIX.contains(byte)).map(char::from).collect())
    }

    /// The line and column of a byte offset.
    pub fn position(&self, offset: usize) -> Position {
        let (line, before, _) = self.line_around(offset);
        Position { line, column: before.chars().count() + 1 }
    }

    /// The number of the line that holds `offset`, and where that line starts.
    pub(crate) fn line_of(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text().as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (self.lines_before + line, starts[line - 1])
    }

    /// The number of the line that holds `offset`, and its text before and after that place.
    pub(crate) fn line_around(&self, offset: usize) -> (usize, &str, &str) {
        let offset = self.text().floor_char_boundary(offset);
        let (line, start) = self.line_of(offset);
        let after = self.text()[offset..].lines().next().unwrap_or_default();
        (line, &self.text()[start..offset], after)
    }
}

fn not_text(offset: usize) -> Diagnostic {
    Diagnostic::at(offset, "the input is not UTF-8 text")
}
