//! The arguments and the results of a function.

use gyre_interpreter::{Datum, Format};
use gyre_ir_core::types::VectorType;
use gyre_ir_core::{Context, FloatFormat, Type};

use crate::{Array, Error};

/// An argument or a result of a [`Function`](crate::Function).
#[derive(Clone, Debug)]
pub enum Value {
    /// A number, the lanes of a vector, or the parts of a complex number.
    Numbers {
        /// Their type.
        format: Format,
        /// The encoding of each. The bits above its width are zero.
        bits: Vec<u64>,
    },
    /// A memref or a tensor.
    Array(Array),
}

impl Value {
    /// The value of a type that the interpreter has. It takes the buffer of a view.
    ///
    /// # Panics
    /// If the type is no number or array.
    pub fn of_datum(cx: &Context, datum: Datum, ty: Type) -> Self {
        match datum {
            Datum::View(view) => Self::Array(view.into()),
            numbers => {
                let format = Format::of(cx, ty).expect("it is made of numbers");
                Self::Numbers { format, bits: numbers.bits() }
            }
        }
    }

    /// The number, if it is one of this type.
    pub fn to_scalar<T: Scalar>(&self) -> Option<T> {
        match self {
            Self::Numbers { format, bits } if are_compatible(*format, T::FORMAT) => {
                match bits[..] {
                    [bits] => Some(T::from_bits(bits)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The same value, but with a buffer of its own if it is an array.
    ///
    /// # Errors
    /// As [`Array::read`].
    pub fn deep_copy(&self) -> Result<Self, Error> {
        self.as_array().map_or_else(|| Ok(self.clone()), |array| array.deep_copy().map(Self::Array))
    }

    /// A copy for the interpreter.
    ///
    /// # Errors
    /// As [`Array::read`].
    pub fn to_datum(&self) -> Result<Datum, Error> {
        match self {
            Self::Numbers { bits, .. } => Ok(Datum::from_bits(bits.iter().copied())),
            Self::Array(array) => array.read(|view| view.deep_copy().into()),
        }
    }

    /// The array, if it is one.
    pub fn as_array(&self) -> Option<&Array> {
        match self {
            Self::Numbers { .. } => None,
            Self::Array(array) => Some(array),
        }
    }
}

impl From<Array> for Value {
    fn from(array: Array) -> Self {
        Self::Array(array)
    }
}

impl From<&Array> for Value {
    fn from(array: &Array) -> Self {
        Self::Array(array.clone())
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Numbers { format: Format::signless(1), bits: vec![value.into()] }
    }
}

impl<T: Scalar> From<T> for Value {
    fn from(number: T) -> Self {
        Self::Numbers { format: T::FORMAT, bits: vec![number.to_bits()] }
    }
}

/// A Rust type for one of MLIR's numbers. An integer stands for any of its width, and one of 64
/// bits also for `index`.
pub trait Scalar: bytemuck::Pod {
    /// The type in MLIR.
    const FORMAT: Format;

    /// The number with an encoding.
    fn from_bits(bits: u64) -> Self;

    /// Its encoding.
    fn to_bits(self) -> u64;
}

macro_rules! scalars {
    ($($ty:ty as $unsigned:ty => $format:expr;)*) => {$(
        impl Scalar for $ty {
            const FORMAT: Format = $format;

            fn from_bits(bits: u64) -> Self {
                bytemuck::cast(bits as $unsigned)
            }

            fn to_bits(self) -> u64 {
                bytemuck::cast::<_, $unsigned>(self).into()
            }
        }
    )*};
}

scalars! {
    i8 as u8 => Format::signless(8);
    u8 as u8 => Format::signless(8);
    i16 as u16 => Format::signless(16);
    u16 as u16 => Format::signless(16);
    i32 as u32 => Format::signless(32);
    u32 as u32 => Format::signless(32);
    i64 as u64 => Format::signless(64);
    u64 as u64 => Format::signless(64);
    f32 as u32 => Format::Float(FloatFormat::F32);
    f64 as u64 => Format::Float(FloatFormat::F64);
}

/// Whether numbers of one format can stand for those of another as they are.
pub(crate) fn are_compatible(one: Format, other: Format) -> bool {
    match (one, other) {
        (Format::Float(_), _) | (_, Format::Float(_)) => one == other,
        _ => one.width() == other.width(),
    }
}

/// The type of an array's elements. Any other type, also a vector, is its own one element.
pub fn element_type(cx: &Context, ty: Type) -> Type {
    let is_array = !ty.is::<VectorType>(cx);
    ty.element(cx).filter(|_| is_array).unwrap_or(ty)
}
