//! `gyre.Binary`.

use std::sync::Arc;

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::Result;
use crate::program::abridged;
use crate::work::detached;

/// The SPIR-V of one module, for other hosts. `bytes(binary)` is the contents of a `.spv` file.
#[pyclass(module = "gyre", frozen)]
#[derive(Clone)]
pub struct Binary(Arc<gyre_compiler::Binary>);

impl From<gyre_compiler::Binary> for Binary {
    fn from(binary: gyre_compiler::Binary) -> Self {
        Self(binary.into())
    }
}

#[pymethods]
impl Binary {
    /// The name of the module, if it has one.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// A copy of the words.
    #[getter]
    fn words<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u32>> {
        PyArray1::from_slice(py, &self.0.words)
    }

    /// What a host must know to run it: the JSON of `gyre compile --reflect`, as a dict.
    #[getter]
    fn reflection<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let json = serde_json::to_string(&self.0.reflection).expect("its keys are strings");
        py.import("json")?.call_method1("loads", (json,))
    }

    /// The constants that the reflection's `weights` point into, if there are any.
    #[getter]
    fn weights<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyBytes>>> {
        let Some(weights) = &self.0.weights else { return Ok(None) };
        let fill = |mut bytes: &mut [u8]| Ok(weights.write(&mut bytes)?);
        PyBytes::new_with(py, weights.bytes().try_into()?, fill).map(Some)
    }

    /// The words as assembly, which `spirv-as` reads.
    fn disassemble(&self, py: Python) -> Result<String> {
        detached(py, || Ok(self.0.disassemble()?))
    }

    fn __bytes__(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    fn __repr__(&self) -> String {
        let name = self.name().map_or_else(String::new, |name| format!(" @{name}"));
        let entries = Vec::from_iter(self.0.reflection.entry_points.iter().map(|it| &*it.name));
        let (words, entries) = (self.0.words.len(), abridged(&entries));
        format!("<gyre.Binary{name}: {words} words; entry points: {entries}>")
    }
}
