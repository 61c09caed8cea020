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

    /// Puts each error that has no place at the start of a source.
    pub fn placed_in(mut self, source: &Source) -> Self {
        for error in &mut self.0.errors {
            error.cause.place.get_or_insert_with(|| Place::start_of(source.name()));
        }
        self
    }

    /// Adds a note to the last error.
    pub fn note(mut self, note: impl Display) -> Self {
        if let Some(last) = self.0.errors.last_mut() {
            last.notes.push(Message { text: note.to_string(), place: None });
        }
        self
    }

    /// Adds what the command can do about an error of a device.
    pub fn with_advice_for(self, error: &gyre_runner::Error) -> Self {
        match error {
            gyre_runner::Error::NoSuchDevice(_) | gyre_runner::Error::NoDeviceNamed(_) => {
                self.note("'gyre devices' lists them")
            }
            gyre_runner::Error::UnsupportedSpecialValues { .. } => {
                self.note("--fast-math compiles a kernel that doesn't need them")
            }
            _ => self,
        }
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

impl From<gyre_runner::Error> for Failure {
    fn from(error: gyre_runner::Error) -> Self {
        Self::message(&error).with_advice_for(&error)
    }
}

impl From<gyre_runtime::Error> for Failure {
    fn from(error: gyre_runtime::Error) -> Self {
        Self(error.report())
    }
}
