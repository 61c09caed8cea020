//! Arrays in Python's memory, which NumPy sees for us. `_numpy.py` is the other half.

use gyre_runtime::Value;
use gyre_runtime::numpy::{Dtype, ItemType, Kind};
use numpy::npyffi::NPY_TYPES::NPY_USERDEF;
use numpy::prelude::*;
use numpy::{PyArray1, PyArrayDescr, PyReadonlyArray1, PyUntypedArray};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::error::{Error, Result};
use crate::work::detached;

/// Calls a function of `_numpy.py`.
pub fn helper<'py>(
    py: Python<'py>,
    name: &str,
    args: impl PyCallArgs<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let module = MODULE.get_or_try_init(py, || py.import("gyre._numpy").map(Bound::unbind))?;
    module.bind(py).call_method1(name, args)
}

/// A view of a caller's array.
pub struct HostArray<'py> {
    pub dtype: Dtype,
    view: Bound<'py, PyUntypedArray>,
}

/// An array with its items, which no other call may write meanwhile.
pub struct Items<'py> {
    pub array: HostArray<'py>,
    /// The array's own memory if that is contiguous, and a copy otherwise.
    bytes: PyReadonlyArray1<'py, u8>,
}

/// [`Items`] that are no longer read.
pub struct Target<'py> {
    array: HostArray<'py>,
    bytes: Bound<'py, PyArray1<u8>>,
}

impl<'py> HostArray<'py> {
    /// `refusal` gets what the object is called, and the rest of a sentence about it.
    pub fn of(object: &Bound<'py, PyAny>, refusal: impl Fn(&str, &str) -> Error) -> Result<Self> {
        let view = helper(object.py(), "view", (object,))?;
        let Ok(view) = view.cast::<PyUntypedArray>() else {
            let given = format!("the {}", object.get_type().name()?);
            return Err(refusal(&given, &view.to_string()));
        };
        match dtype_of(&view.dtype()) {
            Some(dtype) => Ok(Self { dtype, view: view.clone() }),
            None => Err(refusal("the array", &format!("holds {}, which gyre lacks", view.dtype()))),
        }
    }

    pub fn shape(&self) -> Vec<u64> {
        self.view.shape().iter().map(|&size| size as u64).collect()
    }

    pub fn is_writeable(&self) -> PyResult<bool> {
        self.view.getattr("flags")?.getattr("writeable")?.is_truthy()
    }

    pub fn overlaps(&self, other: &Self) -> PyResult<bool> {
        helper(self.view.py(), "overlap", (&self.view, &other.view))?.is_truthy()
    }

    pub fn is_same_view(&self, other: &Self) -> PyResult<bool> {
        helper(self.view.py(), "are_same", (&self.view, &other.view))?.is_truthy()
    }

    pub fn into_items(self) -> Result<Items<'py>> {
        let bytes = helper(self.view.py(), "items", (&self.view,))?;
        let bytes = bytes.cast_into::<PyArray1<u8>>().map_err(PyErr::from)?;
        Ok(Items { bytes: bytes.try_readonly().map_err(|_| in_use())?, array: self })
    }
}

impl<'py> Items<'py> {
    pub fn bytes(&self) -> &[u8] {
        self.bytes.as_slice().expect("the items are contiguous")
    }

    pub fn release(self) -> Target<'py> {
        Target { bytes: (*self.bytes).clone(), array: self.array }
    }
}

impl Target<'_> {
    /// Changes the caller's array through its items.
    pub fn update(self, change: impl FnOnce(&mut [u8]) -> Result) -> Result {
        let mut bytes = self.bytes.try_readwrite().map_err(|_| in_use())?;
        change(bytes.as_slice_mut().expect("the items are contiguous"))?;
        helper(self.bytes.py(), "store", (&self.array.view, &self.bytes))?;
        Ok(())
    }
}

fn in_use() -> Error {
    Error::argument("two calls use a NumPy array at once, and one of them writes it")
}

/// `None` unless it holds numbers that MLIR has too.
fn dtype_of(descriptor: &Bound<PyArrayDescr>) -> Option<Dtype> {
    if descriptor.num() >= NPY_USERDEF as i32 {
        return Dtype::extended(&descriptor.to_string());
    }
    let dtype = Dtype::from_letter(descriptor.kind().into(), descriptor.itemsize());
    dtype.element().is_some().then_some(dtype)
}

pub fn numpy_dtype(py: Python<'_>, dtype: Dtype) -> PyResult<Bound<'_, PyAny>> {
    helper(py, "dtype", (dtype.to_string(), matches!(dtype.kind, Kind::Extended(_))))
}

/// A copy of a value as a NumPy array.
pub fn to_numpy<'py>(
    py: Python<'py>,
    value: &Value,
    item_type: &ItemType,
) -> Result<Bound<'py, PyAny>> {
    let dtype = numpy_dtype(py, item_type.dtype)?;
    let items = match value {
        Value::Array(_) => detached(py, || Ok(item_type.items(value)?))?,
        Value::Numbers { .. } => item_type.items(value)?,
    };
    Ok(helper(py, "from_items", (PyArray1::from_vec(py, items), dtype, item_type.shape(value)))?)
}
