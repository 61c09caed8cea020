//! Errors that know their place in the source.

use std::fmt::{self, Display};

use crate::context::Context;
use crate::location::Loc;
use crate::report::Report;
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
        Report::new(std::slice::from_ref(self), Some(source)).to_string()
    }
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
    ///
    /// # Errors
    /// All that it is given.
    pub fn check(errors: impl IntoIterator<Item = Diagnostic>) -> Result<(), Self> {
        let errors = Vec::from_iter(errors);
        if errors.is_empty() { Ok(()) } else { Err(Self(errors)) }
    }

    /// All the values, or else all the errors.
    ///
    /// # Errors
    /// If any result is an error.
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

    /// These errors, and then some more.
    pub fn and(mut self, later: impl IntoIterator<Item = Diagnostic>) -> Self {
        self.0.extend(later);
        self.0.dedup();
        self
    }

    /// The errors as a person reads them. See [`Report`].
    pub fn render(&self, source: &Source) -> String {
        Report::new(self, Some(source)).to_string()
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
