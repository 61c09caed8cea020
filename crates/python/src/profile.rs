//! `gyre.Profile` and `gyre.Launch`.

use gyre_runtime::ProfiledLaunch;
use gyre_runtime::wording::duration;
use pyo3::prelude::*;

/// The launches of one call. It prints as the table of `gyre run --profile`.
#[pyclass(module = "gyre", frozen)]
pub struct Profile {
    /// What the call has returned.
    #[pyo3(get)]
    pub result: Py<PyAny>,
    pub times: gyre_runtime::Profile,
}

#[pymethods]
impl Profile {
    /// How long the call has taken.
    #[getter]
    fn seconds(&self) -> f64 {
        self.times.duration.as_secs_f64()
    }

    /// Its launches, in order. A function without a device lists none.
    #[getter]
    fn launches(&self) -> Vec<Launch> {
        self.times.launches.iter().cloned().map(Launch).collect()
    }

    fn __repr__(&self) -> String {
        self.times.to_string()
    }
}

/// One launch in a `Profile`.
#[pyclass(module = "gyre", frozen)]
pub struct Launch(ProfiledLaunch);

#[pymethods]
impl Launch {
    /// The name of the kernel.
    #[getter]
    fn kernel(&self) -> &str {
        &self.0.kernel
    }

    /// The kernel's 'FILE:LINE', or '' if it has no place.
    #[getter]
    fn source(&self) -> String {
        self.0.source()
    }

    /// How many workgroups there were along each axis.
    #[getter]
    fn grid(&self) -> (u32, u32, u32) {
        self.0.grid.blocks.into()
    }

    /// How many threads a workgroup had along each axis.
    #[getter]
    fn workgroup_size(&self) -> (u32, u32, u32) {
        self.0.grid.threads.into()
    }

    /// Its time on the device, or None if the interpreter had to run it.
    #[getter]
    fn seconds(&self) -> Option<f64> {
        self.0.device_time().map(|time| time.as_secs_f64())
    }

    fn __repr__(&self) -> String {
        let time = self.0.device_time().map_or("interpreted".into(), duration);
        format!("<gyre.Launch of {}, grid {:?}: {time}>", self.kernel(), self.grid())
    }
}
