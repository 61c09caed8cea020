//! Errors that know their place in the source.

use std::fmt::{self, Display, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::context::Context;
use crate::location::Loc;
use crate::source::Source;

/// The result of anything that can refuse its input.
pub type Result<T = (), E = Diagnostic> = std::result::Result<T, E>;

/// A message about one place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// The place, as a byte offset into the source text.
    pub offset: Option<usize>,
    /// What there is to say.
    pub message: String,
}

/// An error: its cause and place, and notes that explain it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<(Remark, Vec<Remark>)>);

impl Diagnostic {
    /// An error about a location.
    #[cold]
    pub fn new(cx: &Context, loc: Loc, message: impl Display) -> Self {
        let error = Self::from_remark(loc.offset(cx), message);
        match loc.origin(cx) {
            Some(origin) => error.note(format_args!("this came from {}", origin.display(cx))),
            None => error,
        }
    }

    /// An error about a byte offset into the source text.
    #[cold]
    pub fn at(offset: usize, message: impl Display) -> Self {
        Self::from_remark(Some(offset), message)
    }

    /// An error about the input as a whole.
    #[cold]
    pub fn unplaced(message: impl Display) -> Self {
        Self::from_remark(None, message)
    }

    fn from_remark(offset: Option<usize>, message: impl Display) -> Self {
        Self(Box::new((Remark { offset, message: message.to_string() }, Vec::new())))
    }

    /// Adds a note.
    pub fn note(self, message: impl Display) -> Self {
        self.with_remark(None, message)
    }

    /// Adds a note about another location.
    pub fn note_at(self, cx: &Context, loc: Loc, message: impl Display) -> Self {
        self.with_remark(loc.offset(cx), message)
    }

    fn with_remark(mut self, offset: Option<usize>, message: impl Display) -> Self {
        self.0.1.push(Remark { offset, message: message.to_string() });
        self
    }

    /// The error's cause and place.
    pub fn cause(&self) -> &Remark {
        &self.0.0
    }

    /// The notes, in order.
    pub fn notes(&self) -> &[Remark] {
        &self.0.1
    }

    /// The error as a person reads it: `FILE:LINE:COL: error: cause`, the source line, the notes.
    pub fn render(&self, source: &Source) -> String {
        let mut text = String::new();
        let Remark { offset, message } = self.cause();
        render_placed(&mut text, source, offset.unwrap_or(0), "error", message);
        for Remark { offset, message } in self.notes() {
            match offset {
                Some(offset) => render_placed(&mut text, source, *offset, "note", message),
                None => _ = writeln!(text, "note: {}", printable(message)),
            }
        }
        text
    }
}

fn render_placed(text: &mut String, source: &Source, offset: usize, level: &str, message: &str) {
    /// How many bytes of a very long line are shown on each side of the place.
    const REACH: usize = 100;
    let position = source.position(offset);
    let (name, line, column) = (printable(source.name()), position.line, position.column);
    _ = writeln!(text, "{name}:{line}:{column}: {level}: {}", printable(message));

    let (_, before, after) = source.line_around(offset);
    let before = &before[before.floor_char_boundary(before.len().saturating_sub(REACH))..];
    let after = &after[..after.floor_char_boundary(REACH)];
    let in_word = |c: char| c.is_alphanumeric() || "_.$%@^#!\"".contains(c);
    let word = after.find(|c| !in_word(c)).unwrap_or(after.len());
    let shown = format!("{before}{after}");
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + word);
    let snippet = Snippet::source(&shown).line_start(line).annotation(mark);
    let report = [Group::with_level(Level::ERROR).element(snippet)];
    _ = writeln!(text, "{}", Renderer::plain().render(&report));
}

/// Escapes control characters, so that text from the input can't drive a terminal.
fn printable(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|c| match c.is_control() {
            true => write!(f, "{}", c.escape_default()),
            false => f.write_char(c),
        })
    })
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.cause().message)
    }
}

impl std::error::Error for Diagnostic {}

/// One or more errors, in the order of the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// Succeeds if there are no errors.
    pub fn check(errors: impl IntoIterator<Item = Diagnostic>) -> Result<(), Self> {
        let errors = Vec::from_iter(errors);
        if errors.is_empty() { Ok(()) } else { Err(Self(errors)) }
    }

    /// All the values, or else all the errors.
    pub fn collect<T, E: Into<Self>>(
        results: impl IntoIterator<Item = Result<T, E>>,
    ) -> Result<Vec<T>, Self> {
        let mut errors = Vec::new();
        let values = results
            .into_iter()
            .filter_map(|result| result.map_err(|error| errors.append(&mut error.into().0)).ok());
        let values = values.collect();
        Self::check(errors).map(|()| values)
    }

    /// The first hundred errors as a person reads them, and how many more there are.
    /// See [`Diagnostic::render`].
    pub fn render(&self, source: &Source) -> String {
        const SHOWN: usize = 100;
        let (shown, rest) = self.0.split_at(self.0.len().min(SHOWN));
        let count = (!rest.is_empty()).then(|| format!("note: {} more not shown\n", rest.len()));
        shown.iter().map(|error| error.render(source)).chain(count).collect()
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(error: Diagnostic) -> Self {
        Self(vec![error])
    }
}

impl Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let messages: Vec<_> = self.0.iter().map(|error| error.cause().message.as_str()).collect();
        f.write_str(&messages.join("\n"))
    }
}

impl std::error::Error for Diagnostics {}

/// The words "; did you mean 'x'?" for the candidate closest to `typed`, if one is close.
pub fn did_you_mean<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let reach = (typed.len() / 3).clamp(1, 4);
    let comparable =
        candidates.into_iter().filter(|name| name.len().abs_diff(typed.len()) <= reach);
    match comparable.map(|name| (strsim::osa_distance(typed, name), name)).min() {
        Some((distance, name)) if distance <= reach => format!("; did you mean '{name}'?"),
        _ => String::new(),
    }
}

/// Returns an error about an op unless a condition holds.
///
/// `ensure!(ir, op, condition, "format {string}")` works in any function that returns [`Result`].
#[macro_export]
macro_rules! ensure {
    ($ir:expr, $op:expr, $condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($op.error($ir, format_args!($($message)+)).into());
        }
    };
}
