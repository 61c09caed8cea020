//! Errors as people and editors read them.

use std::fmt::{self, Display, Write};
use std::ops::Range;

use annotate_snippets::renderer::{DEFAULT_ERROR_STYLE, DEFAULT_NOTE_STYLE, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::diagnostic::{Diagnostic, Remark};
use crate::source::{Position, Source};

/// Errors with their lines and columns, which no longer need their source.
///
/// It displays each as `FILE:LINE:COL: error: cause`, the source line, and the notes. The
/// alternate form, `{:#}`, adds a terminal's colours.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// The errors, in the order of the input.
    pub errors: Vec<Finding>,
    /// How many more there were.
    pub omitted: usize,
}

/// One error of a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// What is wrong.
    pub cause: Message,
    /// What explains it.
    pub notes: Vec<Message>,
}

/// Something that a [`Report`] says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// The words.
    pub text: String,
    /// What they are about.
    pub place: Option<Place>,
}

/// A word in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The [name](Source::name) of the source.
    pub file: String,
    /// Where the word starts.
    pub position: Position,
    /// The text around the word, unless the file isn't text.
    excerpt: Option<String>,
    word: Range<usize>,
}

impl Report {
    /// The most errors that are kept of one source.
    pub const MOST_ERRORS: usize = 100;

    /// Looks up the places of errors. One that has no file of its own is about `input`.
    pub fn new(errors: &[Diagnostic], input: Option<&Source>) -> Self {
        let message = |remark: &Remark, offset: Option<usize>| {
            let source = remark.source.as_ref().or(input);
            let place = source.zip(offset).map(|(source, offset)| Place::at(source, offset));
            Message { text: remark.message.clone(), place }
        };
        let finding = |error: &Diagnostic| {
            let cause = message(error.cause(), error.cause().offset.or(Some(0)));
            let notes = error.notes().iter().map(|note| message(note, note.offset));
            Finding { cause, notes: notes.collect() }
        };
        let mut errors = errors.iter().flat_map(Diagnostic::with_later);
        let shown = errors.by_ref().take(Self::MOST_ERRORS).map(finding).collect();
        Self { errors: shown, omitted: errors.count() }
    }

    /// Adds the errors of another report after these.
    pub fn append(&mut self, other: Self) {
        self.errors.extend(other.errors);
        self.omitted += other.omitted;
    }
}

impl From<Message> for Report {
    fn from(cause: Message) -> Self {
        Self { errors: vec![Finding { cause, notes: Vec::new() }], omitted: 0 }
    }
}

impl Place {
    /// The start of a file that has no lines to show.
    pub fn start_of(file: impl Into<String>) -> Self {
        let position = Position { line: 1, column: 1 };
        Self { file: file.into(), position, excerpt: None, word: 0..0 }
    }

    fn at(source: &Source, offset: usize) -> Self {
        /// How many bytes of a very long line are shown on each side of the place.
        const REACH: usize = 100;
        let (_, before, after) = source.line_around(offset);
        let before = &before[before.floor_char_boundary(before.len().saturating_sub(REACH))..];
        let after = &after[..after.floor_char_boundary(REACH)];
        let in_word = |c: char| c.is_alphanumeric() || "_.$%@^#!\"".contains(c);
        let length = after.find(|c| !in_word(c)).unwrap_or(after.len());
        Self {
            file: source.name().into(),
            position: source.position(offset),
            excerpt: Some(format!("{before}{after}")),
            word: before.len()..before.len() + length,
        }
    }

    /// The column after the word.
    pub fn end_column(&self) -> usize {
        let word = self.excerpt.as_ref().map_or("", |excerpt| &excerpt[self.word.clone()]);
        self.position.column + word.chars().count()
    }
}

#[derive(Clone, Copy)]
enum Severity {
    Error,
    Note,
}

impl Message {
    /// `FILE:LINE:COL: note: text` in one line, or that without the place.
    pub fn as_note(&self) -> String {
        let place =
            self.place.as_ref().map_or_else(String::new, |Place { file, position, .. }| {
                format!("{}:{}:{}: ", printable(file), position.line, position.column)
            });
        format!("{place}note: {}", printable(&self.text))
    }

    fn write(&self, f: &mut fmt::Formatter, severity: Severity) -> fmt::Result {
        let (label, level, colour) = match severity {
            Severity::Error => ("error", Level::ERROR, DEFAULT_ERROR_STYLE),
            Severity::Note => ("note", Level::NOTE, DEFAULT_NOTE_STYLE),
        };
        let (colour, bold, renderer) = match f.alternate() {
            true => (colour, Style::new().bold(), Renderer::styled()),
            false => (Style::new(), Style::new(), Renderer::plain()),
        };
        if let Some(Place { file, position: Position { line, column }, .. }) = &self.place {
            write!(f, "{bold}{}:{line}:{column}:{bold:#} ", printable(file))?;
        }
        writeln!(f, "{colour}{label}:{colour:#} {bold}{}{bold:#}", printable(&self.text))?;
        let Some(Place { position, excerpt: Some(excerpt), word, .. }) = &self.place else {
            return Ok(());
        };
        let mark = AnnotationKind::Primary.span(word.clone());
        let snippet = Snippet::source(excerpt).line_start(position.line).annotation(mark);
        writeln!(f, "{}", renderer.render(&[Group::with_level(level).element(snippet)]))
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.cause.write(f, Severity::Error)?;
        self.notes.iter().try_for_each(|note| note.write(f, Severity::Note))
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.errors.iter().try_for_each(|error| error.fmt(f))?;
        if self.omitted > 0 {
            let text = format!("{} more not shown", self.omitted);
            Message { text, place: None }.write(f, Severity::Note)?;
        }
        Ok(())
    }
}

impl std::error::Error for Report {}

/// Escapes control characters, so that text from the input can't drive a terminal.
pub fn printable(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|c| match c.is_control() {
            true => write!(f, "{}", c.escape_default()),
            false => f.write_char(c),
        })
    })
}
