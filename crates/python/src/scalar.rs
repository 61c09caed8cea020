//! Python's own numbers, which have no width and take that of their argument.

use gyre_compiler::reflection::{Argument, Number};
use gyre_ir_core::{Float, FloatFormat};
use gyre_runtime::numpy::{Dtype, encode_float, encode_integer};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyComplex, PyFloat, PyInt};

const OUT_OF_RANGE: &str = "is out of its range";

#[derive(Clone, Copy)]
pub enum Scalar {
    Bool(bool),
    /// `None` if it has over 128 bits.
    Integer(Option<i128>),
    Float(f64),
    Complex(f64, f64),
}

impl Scalar {
    /// NumPy's `float64` and `complex128` derive from Python's types, but have a width.
    pub fn of(object: &Bound<PyAny>) -> Option<Self> {
        if let Ok(truth) = object.cast::<PyBool>() {
            Some(Self::Bool(truth.is_true()))
        } else if object.is_instance_of::<PyInt>() {
            Some(Self::Integer(object.extract().ok()))
        } else if let Ok(float) = object.cast_exact::<PyFloat>() {
            Some(Self::Float(float.value()))
        } else {
            let complex = object.cast_exact::<PyComplex>().ok()?;
            Some(Self::Complex(complex.real(), complex.imag()))
        }
    }

    /// The type and the bytes of the item for an argument. An error continues a sentence that
    /// starts with the number.
    pub fn encode(self, argument: &Argument) -> Result<(Dtype, Vec<u8>), String> {
        let element = argument.element.as_ref().expect("each in a signature has one");
        let dtype = Dtype::holding(element)[0];
        let has_dimensions = argument.layout.as_ref().is_some_and(|it| !it.shape.is_empty());
        if has_dimensions || !dtype.inner_shape(element).is_empty() {
            return Err("is a number, not an array".into());
        }
        let numbers = match (self, element.is_complex) {
            (Self::Complex(real, imaginary), true) => {
                vec![Self::Float(real), Self::Float(imaginary)]
            }
            (_, true) => vec![self, Self::Float(0.0)],
            (_, false) => vec![self],
        };
        let mut item = Vec::with_capacity(dtype.bytes);
        for number in numbers {
            item.extend(&number.bits(element.number)?.to_le_bytes()[..dtype.number_bytes()]);
        }
        Ok((dtype, item))
    }

    fn bits(self, wanted: Number) -> Result<u64, &'static str> {
        let integer = |value, width| encode_integer(value, wanted, width).ok_or(OUT_OF_RANGE);
        match (self, wanted) {
            (Self::Bool(truth), Number::Bool) => Ok(truth.into()),
            (Self::Bool(_), _) => Err("is a bool"),
            (Self::Integer(_), Number::Bool) => Err("is no bool"),
            (Self::Integer(None), _) => Err(OUT_OF_RANGE),
            (Self::Integer(Some(value)), Number::Integer(width)) => integer(value, width),
            (Self::Integer(Some(value)), Number::Index) => integer(value, 64),
            (Self::Integer(Some(value)), Number::Float(format)) => {
                exact_float(value, format).ok_or("would be rounded")
            }
            (Self::Float(value), Number::Float(format)) => {
                encode_float(value, format).ok_or(OUT_OF_RANGE)
            }
            (Self::Float(_), _) => Err("is a float"),
            (Self::Complex(..), _) => Err("is complex"),
        }
    }
}

fn exact_float(value: i128, format: FloatFormat) -> Option<u64> {
    let bits = encode_float(value as f64, format)?;
    (Float::from_bits(format, bits.into()).to_f64() as i128 == value).then_some(bits)
}
