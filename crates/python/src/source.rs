//! What Python passes as MLIR.

use std::path::PathBuf;

use gyre_compiler::{Source, refuse_binary};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyString;

use crate::error::{Class, Error, Result};
use crate::work::detached;

/// The file at a path, the contents of a file as bytes, or the `str()` of any other object.
pub fn read(given: &Bound<PyAny>, name: Option<String>) -> Result<Source> {
    let py = given.py();
    if given.hasattr("__fspath__")? {
        let path: PathBuf = given.extract()?;
        return detached(py, || {
            let contents = std::fs::read(&path).map_err(|error| {
                Error::new(Class::General, format_args!("can't read {}: {error}", path.display()))
            })?;
            from_bytes(name.unwrap_or_else(|| path.display().to_string()), contents)
        });
    }
    let name = name.unwrap_or_else(|| "<text>".into());
    if let Ok(contents) = given.extract::<PyBackedBytes>() {
        return detached(py, || from_bytes(name, contents.to_vec()));
    }
    let text = given.str()?;
    let text = text.to_str()?;
    if given.is_instance_of::<PyString>() && is_file_name(text) {
        let error = Error::argument(format_args!("'{text}' is the name of a file, not MLIR"));
        return Err(error.note("pass a pathlib.Path to read that file"));
    }
    detached(py, || Ok(Source::new(name, text)))
}

fn from_bytes(name: String, contents: Vec<u8>) -> Result<Source> {
    refuse_binary(&name, &contents)?;
    Ok(Source::from_bytes(name, contents)?)
}

/// MLIR could end like this only in a comment.
fn is_file_name(text: &str) -> bool {
    text.ends_with(".mlir") && !text.contains("//")
}
