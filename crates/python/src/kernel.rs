//! `gyre.Kernel`.

use gyre_compiler::reflection::EntryPoint;
use gyre_runtime::Value;
use gyre_runtime::launch::choose_groups;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::callee::{Callee, Timing};
use crate::device::Device;
use crate::error::{Error, Result};
use crate::profile::Profile;

/// One kernel, from `Program.kernel`. Threads can launch it at once.
///
/// `kernel(*args, grid=(x, y, z))` launches so many workgroups, updates its memrefs in place, and
/// returns when the device is done. The default grid is the one that the source states, or else 1.
#[pyclass(module = "gyre", frozen)]
pub struct Kernel {
    launcher: Callee,
    entry: EntryPoint,
}

impl Kernel {
    pub fn new(mut launcher: Callee, entry: EntryPoint) -> Self {
        // The caller sees the kernel, and not the function that also takes its grid.
        launcher.parameters.name.clone_from(&entry.name);
        launcher.parameters.truncate(entry.arguments.len());
        Self { launcher, entry }
    }

    fn groups(&self, grid: Option<&Bound<PyAny>>) -> Result<[Value; 3]> {
        let given = grid.map(|grid| counts("grid", grid)).transpose()?;
        let groups = choose_groups(&self.entry, given).map_err(|error| {
            Error::in_arguments(error).note("grid=(x, y, z) says how many workgroups to launch")
        })?;
        Ok(groups.map(|count| u64::from(count).into()))
    }
}

#[pymethods]
impl Kernel {
    #[pyo3(signature = (*args, grid=None))]
    fn __call__(&self, args: &Bound<PyTuple>, grid: Option<&Bound<PyAny>>) -> Result {
        self.launcher.call(args, &self.groups(grid)?, Timing::Off).map(drop)
    }

    /// Launches the kernel once, and times it.
    #[pyo3(signature = (*args, grid=None))]
    fn profile(&self, args: &Bound<PyTuple>, grid: Option<&Bound<PyAny>>) -> Result<Profile> {
        self.launcher.call(args, &self.groups(grid)?, Timing::On)
    }

    /// Its name, without the '@'.
    #[getter]
    fn name(&self) -> &str {
        &self.entry.name
    }

    /// The threads of a workgroup along each axis.
    #[getter]
    fn workgroup_size(&self) -> (u32, u32, u32) {
        self.entry.workgroup_size.expect("a launcher's kernel has one").into()
    }

    /// Where it runs, or None for the interpreter.
    #[getter]
    fn device(&self) -> Option<Device> {
        self.launcher.device
    }

    fn __repr__(&self) -> String {
        format!("<gyre.Kernel {}, in workgroups of {:?}>", self.launcher, self.workgroup_size())
    }
}

/// The parameter of a name that has a count along each of up to three axes. The others are 1.
pub fn counts(name: &str, given: &Bound<PyAny>) -> Result<[u32; 3]> {
    let axes = given.extract::<u32>().map(|count| vec![count]).or_else(|_| given.extract());
    match axes.as_deref() {
        Ok(&[x]) => Ok([x, 1, 1]),
        Ok(&[x, y]) => Ok([x, y, 1]),
        Ok(&[x, y, z]) => Ok([x, y, z]),
        _ => Err(Error::argument(format_args!("{name} is {given:?}, not one to three counts"))),
    }
}
