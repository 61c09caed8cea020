//! From the objects in a call to the runtime's values, and back for memrefs.

use std::fmt::Display;
use std::sync::Arc;

use gyre_compiler::reflection::Argument;
use gyre_ir_core::{Context, Type};
use gyre_runtime::numpy::{Dtype, Fit, Signature, for_dtype, require_count, wrong_argument};
use gyre_runtime::{Function, Value};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::array::Array;
use crate::error::{Error, Result};
use crate::host_array::{HostArray, Items};
use crate::scalar::Scalar;
use crate::work::detached;

/// What a function takes.
pub struct Parameters {
    /// That of the function.
    pub name: String,
    pub cx: Arc<Context>,
    pub arguments: Vec<Argument>,
    types: Vec<Type>,
    is_written: Vec<bool>,
}

/// The objects of one call, which suit their parameters.
pub struct Arguments<'a, 'py> {
    parameters: &'a Parameters,
    given: Vec<Given<'py>>,
}

enum Given<'py> {
    /// A `gyre.Array` that is passed as it is.
    Resident(gyre_runtime::Array),
    Number(Fit, Vec<u8>),
    Host(Fit, Items<'py>),
    /// The same memref as the argument at an earlier position.
    Alias(usize),
}

/// A [`Given`] for use without the GIL.
enum Input<'a> {
    Resident(&'a gyre_runtime::Array),
    Items(&'a Fit, &'a [u8]),
    Alias(usize),
}

impl Parameters {
    pub fn new(cx: &Arc<Context>, name: &str, signature: &Signature, types: &[Type]) -> Self {
        Self {
            name: name.into(),
            cx: Arc::clone(cx),
            arguments: signature.arguments.clone(),
            types: types.to_vec(),
            is_written: signature.is_written.clone(),
        }
    }

    /// Hides all but the first ones from the caller.
    pub fn truncate(&mut self, count: usize) {
        self.arguments.truncate(count);
    }

    fn is_memref(&self, index: usize) -> bool {
        self.arguments[index].layout.is_some() && !self.arguments[index].is_tensor
    }

    /// `cause` continues a sentence that starts with `given`.
    fn refusal(&self, index: usize, given: impl Display, cause: &str) -> Error {
        Error::in_arguments(wrong_argument(index, &self.arguments[index], given, cause))
    }

    fn fit(&self, index: usize, dtype: Dtype, shape: Vec<u64>) -> Result<Fit, String> {
        let argument = for_dtype(&self.arguments[index], dtype);
        let element = argument.element.as_ref().expect("each in a signature has one");
        dtype.require_among(&Dtype::holding(element))?;
        Fit::new(&argument, dtype, shape)
    }

    fn accept<'py>(&self, index: usize, object: &Bound<'py, PyAny>) -> Result<Given<'py>> {
        if let Ok(array) = object.cast::<Array>() {
            if let Some(resident) = self.resident(index, array.get())? {
                return Ok(Given::Resident(resident));
            }
        } else if let Some(scalar) = Scalar::of(object) {
            let refusal = |cause: String| self.refusal(index, format_args!("{object:?}"), &cause);
            if self.is_written[index] {
                return Err(refusal("is no array that can be written".into()));
            }
            let (dtype, items) = scalar.encode(&self.arguments[index]).map_err(refusal)?;
            return Ok(Given::Number(self.fit(index, dtype, Vec::new()).map_err(refusal)?, items));
        }
        let array = HostArray::of(object, |given, cause| self.refusal(index, given, cause))?;
        let refusal = |cause: &str| self.refusal(index, "the array", cause);
        let fit = self.fit(index, array.dtype, array.shape()).map_err(|cause| refusal(&cause))?;
        if self.is_written[index] && !array.is_writeable()? {
            return Err(refusal("is read-only").note(format_args!("@{} may write it", self.name)));
        }
        Ok(Given::Host(fit, array.into_items()?))
    }

    /// An array as an argument in its own buffer. `None` if it must be laid out anew.
    fn resident(&self, index: usize, array: &Array) -> Result<Option<gyre_runtime::Array>> {
        let (cx, ty) = (&*self.cx, self.types[index]);
        if array.handle.has_type(cx, ty) {
            return Ok(Some(array.handle.clone()));
        }
        let refusal = |cause: &str| self.refusal(index, "the array", cause);
        let fit = self.fit(index, array.item_type.dtype, array.sizes());
        match fit.map_err(|cause| refusal(&cause))?.view(cx, ty, &array.handle) {
            None if self.is_written[index] => Err(refusal("has another layout")
                .note("a NumPy array is laid out as the argument needs it")),
            view => Ok(view),
        }
    }
}

impl<'a, 'py> Arguments<'a, 'py> {
    pub fn new(parameters: &'a Parameters, objects: &Bound<'py, PyTuple>) -> Result<Self> {
        require_count(&parameters.name, &parameters.arguments, objects.len())
            .map_err(Error::in_arguments)?;
        let mut arguments = Self { parameters, given: Vec::with_capacity(objects.len()) };
        for (index, object) in objects.iter().enumerate() {
            let given = parameters.accept(index, &object)?;
            let earlier = arguments.find_alias(&given)?;
            arguments.given.push(earlier.map_or(given, Given::Alias));
        }
        Ok(arguments)
    }

    /// The earlier argument that the next one must share its buffer with. Each memref from the
    /// host gets a buffer of its own otherwise, and wouldn't see what is written to another.
    fn find_alias(&self, next: &Given<'py>) -> Result<Option<usize>> {
        let (parameters, index) = (self.parameters, self.given.len());
        let Given::Host(fit, items) = next else { return Ok(None) };
        if !parameters.is_memref(index) {
            return Ok(None);
        }
        for (earlier, given) in self.given.iter().enumerate() {
            let Given::Host(earlier_fit, earlier_items) = given else { continue };
            if !parameters.is_memref(earlier) || !items.array.overlaps(&earlier_items.array)? {
                continue;
            }
            if fit == earlier_fit && items.array.is_same_view(&earlier_items.array)? {
                return Ok(Some(earlier));
            }
            if parameters.is_written[index] || self.is_written(earlier) {
                let cause = format!("overlaps argument {earlier}, and one of them is written");
                let refusal = parameters.refusal(index, "the array", &cause);
                return Err(refusal.note("pass a copy, or the very same view for both"));
            }
        }
        Ok(None)
    }

    /// Whether an argument may be written, also through its aliases.
    fn is_written(&self, index: usize) -> bool {
        let mut all = self.given.iter().zip(&self.parameters.is_written);
        self.parameters.is_written[index]
            || all.any(|(given, &is_written)| {
                is_written && matches!(given, Given::Alias(first) if *first == index)
            })
    }

    /// Makes the values for a function and uses them, both without the GIL.
    pub fn with_values<T: Send>(
        &self,
        py: Python,
        function: &Function,
        work: impl FnOnce(Vec<Value>) -> Result<T> + Send,
    ) -> Result<T> {
        let inputs = Vec::from_iter(self.given.iter().map(|given| match given {
            Given::Resident(array) => Input::Resident(array),
            Given::Number(fit, items) => Input::Items(fit, items),
            Given::Host(fit, items) => Input::Items(fit, items.bytes()),
            Given::Alias(earlier) => Input::Alias(*earlier),
        }));
        let parameters = self.parameters;
        detached(py, || {
            let mut values = Vec::<Value>::with_capacity(inputs.len());
            for (index, input) in inputs.into_iter().enumerate() {
                values.push(match input {
                    Input::Resident(array) => array.into(),
                    Input::Alias(earlier) => values[earlier].clone(),
                    Input::Items(fit, items) => fit
                        .value(&parameters.cx, parameters.types[index], items, function)
                        .map_err(|cause| parameters.refusal(index, "the array", &cause))?,
                });
            }
            work(values)
        })
    }

    /// Updates the host's arrays from the memrefs that a call may have written.
    pub fn write_back(self, py: Python, values: &[Value]) -> Result {
        let is_target =
            |index| matches!(self.given[index], Given::Host(..)) && self.is_written(index);
        let is_target = Vec::from_iter((0..self.given.len()).map(is_target));
        // No argument may be borrowed meanwhile, since a tensor may overlap a memref.
        let mut targets = Vec::new();
        for (index, given) in self.given.into_iter().enumerate() {
            if let (Given::Host(fit, items), Value::Array(array)) = (given, &values[index])
                && is_target[index]
            {
                targets.push((fit, items.release(), array));
            }
        }
        for (fit, target, array) in targets {
            target.update(|items| detached(py, || Ok(fit.update(items, array)?)))?;
        }
        Ok(())
    }
}
