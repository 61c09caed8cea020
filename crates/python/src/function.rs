//! `gyre.Function`.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::callee::{Callee, Timing};
use crate::device::Device;
use crate::error::Result;
use crate::profile::Profile;

/// A function of the host, from `Program.function`. Threads can call it at once.
///
/// A call takes arrays and scalars, and returns when the device is done. It updates memrefs in
/// place. It gives None, one result or a tuple: a `gyre.Array` for a tensor or a memref, and a
/// NumPy scalar for a number.
#[pyclass(module = "gyre", frozen)]
pub struct Function(Callee);

impl From<Callee> for Function {
    fn from(callee: Callee) -> Self {
        Self(callee)
    }
}

#[pymethods]
impl Function {
    #[pyo3(signature = (*args))]
    fn __call__(&self, args: &Bound<PyTuple>) -> Result<Py<PyAny>> {
        Ok(self.0.call(args, &[], Timing::Off)?.result)
    }

    /// Calls the function once, and times each launch.
    #[pyo3(signature = (*args))]
    fn profile(&self, args: &Bound<PyTuple>) -> Result<Profile> {
        self.0.call(args, &[], Timing::On)
    }

    /// Its name, without the '@'.
    #[getter]
    fn name(&self) -> &str {
        &self.0.parameters.name
    }

    /// Where its launches run, or None for the interpreter.
    #[getter]
    fn device(&self) -> Option<Device> {
        self.0.device
    }

    fn __repr__(&self) -> String {
        format!("<gyre.Function {}>", self.0)
    }
}
