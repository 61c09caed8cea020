//! `gyre.Array`.

use gyre_runtime::numpy::{ItemType, upload};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::device::Device;
use crate::error::{Error, Result};
use crate::host_array::{HostArray, helper, numpy_dtype, to_numpy};
use crate::work::detached;

/// An array that stays on its device between calls. `np.asarray` makes a copy on the host.
///
/// Functions return these. `gyre.Array(data)` copies any array that a call takes to a device,
/// which is chosen as for `Program.function`. Dropping it frees its memory there.
#[pyclass(module = "gyre", frozen)]
pub struct Array {
    pub handle: gyre_runtime::Array,
    pub item_type: ItemType,
}

impl Array {
    pub fn new(handle: gyre_runtime::Array, item_type: ItemType) -> Self {
        Self { handle, item_type }
    }

    pub fn sizes(&self) -> Vec<u64> {
        self.item_type.shape(&(&self.handle).into())
    }
}

#[pymethods]
impl Array {
    #[new]
    #[pyo3(signature = (data, *, device=None))]
    fn copy_of(data: &Bound<PyAny>, device: Option<&Bound<PyAny>>) -> Result<Self> {
        let refusal = |given: &str, cause: &str| Error::argument(format_args!("{given} {cause}"));
        let items = HostArray::of(data, refusal)?.into_items()?;
        let device = Device::resolve(data.py(), device)?;
        let (dtype, shape, bytes) = (items.array.dtype, items.array.shape(), items.bytes());
        detached(data.py(), || {
            let device = device.map(Device::open).transpose()?;
            let (handle, item_type) = upload(dtype, shape, bytes, device.as_ref())?;
            Ok(Self { handle, item_type })
        })
    }

    /// The size of each dimension. The lanes of a vector are the last ones.
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.sizes())
    }

    /// The type of its items in NumPy.
    #[getter]
    fn dtype<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        numpy_dtype(py, self.item_type.dtype)
    }

    /// How many dimensions it has.
    #[getter]
    fn ndim(&self) -> usize {
        self.sizes().len()
    }

    /// How many items it has.
    #[getter]
    fn size(&self) -> u64 {
        self.sizes().into_iter().fold(1, u64::saturating_mul)
    }

    /// The device that has its contents, or None if only the host has them.
    #[getter]
    fn device(&self, py: Python) -> Result<Option<Device>> {
        detached(py, || Ok(self.handle.device()?.as_ref().and_then(Device::of)))
    }

    /// A copy as a NumPy array.
    fn numpy<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        to_numpy(py, &(&self.handle).into(), &self.item_type)
    }

    /// Its only item, as a number of Python.
    fn item<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.numpy(py)?.call_method0("item")
    }

    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<&Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if copy == Some(false) {
            return Err(PyValueError::new_err("NumPy can only get a copy of a gyre.Array"));
        }
        py.import("numpy")?.call_method1("asarray", (self.numpy(py)?, dtype))
    }

    fn __len__(&self) -> PyResult<usize> {
        match self.sizes().first() {
            Some(&rows) => Ok(rows.try_into()?),
            None => Err(PyTypeError::new_err("an array without dimensions has no length")),
        }
    }

    fn __bool__(&self, py: Python) -> PyResult<bool> {
        self.item(py)?.is_truthy()
    }

    fn __int__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.item(py)?.call_method0("__int__")
    }

    fn __float__(&self, py: Python) -> PyResult<f64> {
        self.item(py)?.extract()
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        let (py, array) = (this.py(), this.get());
        let place = match array.device(py) {
            Ok(Some(device)) => format!("on {}", device.name()),
            Ok(None) => "on the host".into(),
            Err(_) => "lost".into(),
        };
        helper(py, "describe", (this, array.item_type.dtype.to_string(), place))?.extract()
    }
}
