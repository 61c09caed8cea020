//! Why a compilation fails.

use std::fmt;

use gyre_ir_core::report::Report;
use gyre_ir_core::{Diagnostics, Source};

/// Why a compilation failed. It displays as `FILE:LINE:COL: error: cause` with the source line,
/// also from `unwrap` and from `main`.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The stage that refused the input.
    pub kind: ErrorKind,
    /// Each error of that stage, with its place and its notes.
    pub report: Report,
}

/// The stage that refused an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text isn't MLIR in the dialects that gyre knows.
    Syntax,
    /// An op breaks a rule of its dialect.
    Invalid,
    /// The program is valid, but can't be compiled for its target.
    Unsupported,
    /// There is no module to compile, or there are several where one was expected.
    ModuleCount,
}

impl ErrorKind {
    /// For `map_err`.
    pub(crate) fn in_source<E: Into<Diagnostics>>(
        self,
        source: Option<&Source>,
    ) -> impl FnOnce(E) -> Error {
        move |errors| Error { kind: self, report: Report::new(&errors.into(), source) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.report.to_string().trim_end())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
