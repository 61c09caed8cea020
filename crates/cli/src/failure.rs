//! The ways in which a command ends early.

use std::fmt::Display;
use std::io;
use std::path::Path;

use gyre_ir_core::report::{Message, Place, Report};
use gyre_ir_core::{Diagnostics, Source};

pub enum Failure {
    /// Something went wrong, and this is what the user is told.
    Report(Report),
    /// Whoever reads the output has seen enough.
    ClosedPipe,
}

pub type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    pub fn message(message: impl Display) -> Self {
        Self::Report(Message { text: message.to_string(), place: None }.into())
    }

    pub fn in_source(source: &Source, errors: impl Into<Diagnostics>) -> Self {
        Self::Report(Report::new(&errors.into(), Some(source)))
    }

    /// An error about a file that isn't text.
    pub fn in_file(name: &str, message: impl Display) -> Self {
        let place = Some(Place::start_of(name));
        Self::Report(Message { text: message.to_string(), place }.into())
    }

    /// A binary has no lines, so the place of each error is part of its message.
    pub fn in_binary(name: &str, errors: &Diagnostics) -> Self {
        let mut report = Report::new(errors, None);
        for (finding, error) in report.errors.iter_mut().zip(errors.iter()) {
            finding.cause.text.extend(error.cause().offset.map(|at| format!(" (at byte {at:#x})")));
            finding.cause.place = Some(Place::start_of(name));
        }
        Self::Report(report)
    }

    /// `action` is a verb, such as "read".
    pub fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::message(format_args!("can't {action} {}: {error}", path.display())),
        }
    }

    /// Adds a note to the last error.
    pub fn note(mut self, note: impl Display) -> Self {
        if let Self::Report(report) = &mut self
            && let Some(last) = report.errors.last_mut()
        {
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
                Err(Self::Report(report)) => all.append(report),
                Err(Self::ClosedPipe) => return Err(Self::ClosedPipe),
            }
        }
        if all.errors.is_empty() { Ok(values) } else { Err(Self::Report(all)) }
    }
}

impl From<gyre_compiler::Error> for Failure {
    fn from(error: gyre_compiler::Error) -> Self {
        Self::Report(error.report)
    }
}

impl From<gyre_runner::Error> for Failure {
    fn from(error: gyre_runner::Error) -> Self {
        let failure = Self::message(&error);
        match error {
            gyre_runner::Error::NoSuchDevice(_) => failure.note("'gyre devices' lists them"),
            gyre_runner::Error::UnsupportedSpecialValues { .. } => {
                failure.note("--fast-math compiles a kernel that doesn't need them")
            }
            _ => failure,
        }
    }
}
