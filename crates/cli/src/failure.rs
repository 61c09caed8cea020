//! Why a command ends early.

use std::fmt::Display;
use std::io;
use std::path::Path;

use gyre_ir_core::report::{Message, Place, Report};
use gyre_ir_core::{Diagnostics, Source};

/// What the user is told.
pub struct Failure(pub Report);

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

impl Failure {
    pub fn message(message: impl Display) -> Self {
        Self(Message { text: message.to_string(), place: None }.into())
    }

    pub fn in_source(source: &Source, errors: impl Into<Diagnostics>) -> Self {
        Self(Report::new(&errors.into(), Some(source)))
    }

    /// A binary has no lines, so the place of each error is part of its message.
    pub fn in_binary(name: &str, errors: &Diagnostics) -> Self {
        let mut report = Report::new(errors, None);
        for (finding, error) in report.errors.iter_mut().zip(errors.iter()) {
            finding.cause.text.extend(error.cause().offset.map(|at| format!(" (at byte {at:#x})")));
            finding.cause.place = Some(Place::start_of(name));
        }
        Self(report)
    }

    /// `action` is a verb, such as "read".
    pub fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        let name = if path == "-" { "the standard stream".as_ref() } else { path };
        Self::message(format_args!("can't {action} {}: {error}", name.display()))
    }

    /// Adds a note to the last error.
    pub fn note(mut self, note: impl Display) -> Self {
        if let Some(last) = self.0.errors.last_mut() {
            last.notes.push(Message { text: note.to_string(), place: None });
        }
        self
    }

    /// All the values, or else all the errors.
    pub fn collect<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
        let (mut values, mut all) = (Vec::new(), Report::default());
        for result in results {
            match result {
                Ok(value) => values.push(value),
                Err(Self(report)) => all.append(report),
            }
        }
        if all.errors.is_empty() { Ok(values) } else { Err(Self(all)) }
    }
}

impl From<gyre_compiler::Error> for Failure {
    fn from(error: gyre_compiler::Error) -> Self {
        Self(error.report)
    }
}
