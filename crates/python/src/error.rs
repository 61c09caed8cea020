//! From the errors of the libraries to the exceptions in `_errors.py`.

use std::ffi::CString;
use std::fmt::Display;

use gyre_ir_core::report::{Message, Report, printable};
use gyre_runtime::interpreter::MistakeKind;
use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// An exception that can be made without the GIL.
#[derive(Debug)]
pub enum Error {
    Own(Class, Report),
    Python(PyErr),
}

/// Which of gyre's exceptions an error becomes.
#[derive(Clone, Copy, Debug)]
pub enum Class {
    General,
    Argument,
    Mistake(MistakeKind),
    Internal,
}

impl Error {
    pub fn new(class: Class, text: impl Display) -> Self {
        Self::Own(class, unplaced(text).into())
    }

    pub fn argument(text: impl Display) -> Self {
        Self::new(Class::Argument, text)
    }

    /// An error of the runtime that is about what the caller has passed.
    pub fn in_arguments(error: gyre_runtime::Error) -> Self {
        Self::Own(Class::Argument, error.report())
    }

    pub fn note(mut self, text: impl Display) -> Self {
        if let Self::Own(_, report) = &mut self
            && let Some(last) = report.errors.last_mut()
        {
            last.notes.push(unplaced(text));
        }
        self
    }

    /// Adds what a caller can do about an error of a device.
    fn with_advice_for(self, cause: &gyre_runner::Error) -> Self {
        match cause {
            gyre_runner::Error::NoSuchDevice(_) | gyre_runner::Error::NoDeviceNamed(_) => {
                self.note("gyre.devices() lists them")
            }
            gyre_runner::Error::UnsupportedSpecialValues { .. } => {
                self.note("floats='fast' compiles a kernel that doesn't need them")
            }
            gyre_runner::Error::DeviceLost => {
                self.note("program.function() opens it again, without the arrays that were there")
            }
            _ => self,
        }
    }
}

fn unplaced(text: impl Display) -> Message {
    Message { text: text.to_string(), place: None }
}

fn exception<'py>(py: Python<'py>, class: Class, report: &Report) -> PyResult<Bound<'py, PyAny>> {
    let name = match class {
        Class::General => "Error",
        Class::Argument => "ArgumentError",
        Class::Mistake(_) => "Mistake",
        Class::Internal => "InternalError",
    };
    let text = report.to_string();
    let exception = py.import("gyre._errors")?.call_method1(name, (text.trim_end(),))?;
    if let Class::Mistake(kind) = class {
        exception.setattr("kind", kind.keyword())?;
    }
    let Some(first) = report.errors.first() else { return Ok(exception) };
    exception.setattr("message", &first.cause.text)?;
    if let Some(place) = &first.cause.place {
        exception.setattr("file", &place.file)?;
        exception.setattr("line", place.position.line)?;
        exception.setattr("column", place.position.column)?;
    }
    Ok(exception)
}

/// Says what the command would say in a note.
pub fn warn(py: Python, text: impl Display) -> PyResult<()> {
    let text = CString::new(printable(&text.to_string()).to_string())?;
    PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), &text, 1)
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Python(error) => error,
            Error::Own(class, report) => Python::attach(|py| {
                exception(py, class, &report).map_or_else(|error| error, PyErr::from_value)
            }),
        }
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Report> for Error {
    fn from(report: Report) -> Self {
        Self::Own(Class::General, report)
    }
}

impl From<gyre_compiler::Error> for Error {
    fn from(error: gyre_compiler::Error) -> Self {
        error.report.into()
    }
}

impl From<gyre_runner::Error> for Error {
    fn from(error: gyre_runner::Error) -> Self {
        Self::new(Class::General, &error).with_advice_for(&error)
    }
}

impl From<gyre_runtime::Error> for Error {
    fn from(error: gyre_runtime::Error) -> Self {
        let report = error.report();
        match error {
            gyre_runtime::Error::Mistake(mistake) => match mistake.kind() {
                MistakeKind::Arguments => Self::Own(Class::Argument, report),
                kind => Self::Own(Class::Mistake(kind), report),
            },
            gyre_runtime::Error::Device { cause, .. } => Self::from(report).with_advice_for(&cause),
            _ => report.into(),
        }
    }
}
