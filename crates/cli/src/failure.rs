//! The ways in which a command ends early.

use std::fmt::Display;
use std::io;
use std::path::Path;

use gyre_ir_core::{Diagnostics, Source};

pub enum Failure {
    /// The command line is wrong, or asks for help.
    Usage(clap::Error),
    /// Something went wrong, and this is what the user is told.
    Report(String),
    /// Whoever reads the output has seen enough.
    ClosedPipe,
}

pub type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    pub fn message(message: impl Display) -> Self {
        Self::Report(format!("error: {message}\n"))
    }

    pub fn in_source(source: &Source, errors: impl Into<Diagnostics>) -> Self {
        Self::Report(errors.into().render(source))
    }

    /// `action` is a verb, such as "read".
    pub fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::message(format_args!("can't {action} {}: {error}", path.display())),
        }
    }
}
