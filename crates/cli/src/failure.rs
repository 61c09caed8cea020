//! The ways in which a command ends early.

use std::fmt::Display;
use std::io;
use std::path::Path;

use gyre_ir_core::{Diagnostic, Diagnostics, Source};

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

    /// A binary has no lines, so the place of each error is part of its message.
    pub fn in_binary(name: &str, errors: &Diagnostics) -> Self {
        let (source, mut report) = (Source::new(name, ""), String::new());
        for error in errors.iter() {
            let place = error.cause().offset.map(|offset| format!(" (at byte {offset:#x})"));
            let error = Diagnostic::unplaced(format_args!("{error}{}", place.unwrap_or_default()));
            report.extend(error.render(&source).split_inclusive('\n').take(1));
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
}
