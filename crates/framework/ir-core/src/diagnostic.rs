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
    /// The file. A place in a binary has none.
    pub source: Option<Source>,
    /// The place, as a byte offset.
    pub offset: Option<usize>,
    /// What there is to say.
    pub message: String,
}

impl Remark {
    fn new(cx: &Context, loc: Loc, message: impl Display) -> Self {
        let source = loc.place(cx).map(|(source, _)| source.clone());
        Self { source, offset: loc.offset(cx), message: message.to_string() }
    }

    fn unplaced(message: impl Display) -> Self {
        Self { source: None, offset: None, message: message.to_string() }
    }
}

/// An error: its cause and place, and notes that explain it.
///
/// Where only one error can be returned, as from a pass, `?` turns [`Diagnostics`] into their first
/// with the others behind it. [`Diagnostics`] and a [`Report`] list them all again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Parts {
    cause: Remark,
    notes: Vec<Remark>,
    /// None of these has later errors of its own.
    later: Vec<Diagnostic>,
}

impl Diagnostic {
    /// An error about a location.
    #[cold]
    pub fn new(cx: &Context, loc: Loc, message: impl Display) -> Self {
        let error = Self::from_cause(Remark::new(cx, loc, message));
        match loc.origin(cx) {
            Some(origin) => error.note(format_args!("this came from {}", origin.display(cx))),
            None => error,
        }
    }

    /// An error about a byte offset into the input that is being read. The parser then says which
    /// file that is, with [`Diagnostic::in_source`].
    #[cold]
    pub fn at(offset: usize, message: impl Display) -> Self {
        Self::from_cause(Remark { offset: Some(offset), ..Remark::unplaced(message) })
    }

    /// An error about the input as a whole.
    #[cold]
    pub fn unplaced(message: impl Display) -> Self {
        Self::from_cause(Remark::unplaced(message))
    }

    fn from_cause(cause: Remark) -> Self {
        Self(Box::new(Parts { cause, notes: Vec::new(), later: Vec::new() }))
    }

    /// Says which file the error is about, unless it knows.
    pub fn in_source(mut self, source: &Source) -> Self {
        self.0.cause.source.get_or_insert_with(|| source.clone());
        self
    }

    /// Adds a note.
    pub fn note(mut self, message: impl Display) -> Self {
        self.0.notes.push(Remark::unplaced(message));
        self
    }

    /// Adds a note about another location.
    pub fn note_at(mut self, cx: &Context, loc: Loc, message: impl Display) -> Self {
        self.0.notes.push(Remark::new(cx, loc, message));
        self
    }

    /// The error's cause and place.
    pub fn cause(&self) -> &Remark {
        &self.0.cause
    }

    /// The notes, in order.
    pub fn notes(&self) -> &[Remark] {
        &self.0.notes
    }

    /// This error, and those behind it.
    pub(crate) fn with_later(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.0.later)
    }

    /// The error as a person reads it: `FILE:LINE:COL: error: cause`, the source line, the notes.
    pub fn report(&self) -> Report {
        Report::new(std::slice::from_ref(self), None)
    }

    /// The text of the [report](Diagnostic::report). An error that has no file is about `source`.
    pub fn render(&self, source: &Source) -> String {
        Report::new(std::slice::from_ref(self), Some(source)).to_string()
    }
}

impl From<Diagnostics> for Diagnostic {
    fn from(Diagnostics(mut errors): Diagnostics) -> Self {
        let mut first = errors.remove(0);
        first.0.later = errors;
        first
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
        let errors = Self::list(errors);
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    fn list(errors: impl IntoIterator<Item = Diagnostic>) -> Self {
        let mut all = Vec::new();
        for mut error in errors {
            let later = std::mem::take(&mut error.0.later);
            all.push(error);
            all.extend(later);
        }
        Self(all)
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
        self.0.extend(Self::list(later).0);
        self.0.dedup();
        self
    }

    /// Says which file the errors are about, unless they know.
    pub fn in_source(self, source: &Source) -> Self {
        Self(self.0.into_iter().map(|error| error.in_source(source)).collect())
    }

    /// The errors as a person reads them.
    pub fn report(&self) -> Report {
        Report::new(self, None)
    }

    /// The text of the [report](Diagnostics::report). An error that has no file is about `source`.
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
        Self::list([error])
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
    closest(typed, candidates).map(|name| format!("; did you mean '{name}'?")).unwrap_or_default()
}

/// The candidate that `typed` is a typo of.
pub(crate) fn closest<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let reach = (typed.len() / 3).clamp(1, 4);
    let comparable =
        candidates.into_iter().filter(|name| name.len().abs_diff(typed.len()) <= reach);
    let (distance, name) =
        comparable.map(|name| (strsim::osa_distance(typed, name), name)).min()?;
    (distance <= reach).then_some(name)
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
