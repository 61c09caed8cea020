//! Why a function can't be loaded, or a call fails.

use std::fmt;

use gyre_interpreter::Mistake;
use gyre_ir_core::report::{Finding, Message, Report};
use gyre_ir_core::{Diagnostic, did_you_mean};

/// Why a function can't be loaded, or a call fails. It displays as its [report](Error::report).
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The host has no function of a name.
    NoSuchFunction {
        /// The name that was asked for.
        name: String,
        /// The functions that it has.
        available: Vec<String>,
    },
    /// The source is invalid, or holds something that can't be compiled or interpreted.
    Source(Report),
    /// What was asked for doesn't suit the program, or the host. The report has no place.
    Request(Report),
    /// The program or its caller has made a mistake.
    Mistake(Mistake),
    /// An array's contents were only on a device that has been lost, or in a call that ended before
    /// its launches had run.
    Lost,
    /// The device can't do something, or has failed.
    Device {
        /// What the runner says.
        cause: gyre_runner::Error,
        /// The same, at the op that was executed if there was one.
        report: Report,
    },
}

impl Error {
    pub(crate) fn unplaced(text: impl fmt::Display) -> Self {
        Self::Request(unplaced(text).into())
    }

    pub(crate) fn unplaced_with_note(text: impl fmt::Display, note: impl fmt::Display) -> Self {
        let errors = vec![Finding { cause: unplaced(text), notes: vec![unplaced(note)] }];
        Self::Request(Report { errors, omitted: 0 })
    }

    pub(crate) fn no_room_on_host(bytes: u64) -> Self {
        Self::unplaced(format_args!("the host has no room for {bytes} bytes"))
    }

    /// The error with its place and its notes.
    pub fn report(&self) -> Report {
        match self {
            Self::NoSuchFunction { name, available } => {
                let hint = did_you_mean(name, available.iter().map(String::as_str));
                let mut error = Diagnostic::unplaced(format_args!(
                    "the host has no function named '{name}'{hint}"
                ));
                if !available.is_empty() {
                    error = error.note(format_args!("it has {}", available.join(", ")));
                }
                error.report()
            }
            Self::Lost => {
                Diagnostic::unplaced("an earlier call has failed, and lost this array").report()
            }
            Self::Source(report) | Self::Request(report) | Self::Device { report, .. } => {
                report.clone()
            }
            Self::Mistake(mistake) => mistake.diagnostic().report(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.report().to_string().trim_end())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl From<gyre_compiler::Error> for Error {
    fn from(error: gyre_compiler::Error) -> Self {
        Self::Source(error.report)
    }
}

impl From<Diagnostic> for Error {
    fn from(error: Diagnostic) -> Self {
        Self::Source(error.report())
    }
}

impl From<Mistake> for Error {
    fn from(mistake: Mistake) -> Self {
        Self::Mistake(mistake)
    }
}

impl From<gyre_runner::Error> for Error {
    fn from(cause: gyre_runner::Error) -> Self {
        let report = unplaced(&cause).into();
        Self::Device { cause, report }
    }
}

fn unplaced(text: impl fmt::Display) -> Message {
    Message { text: text.to_string(), place: None }
}
