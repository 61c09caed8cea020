//! Numbers whose type is known only when an op is assembled.

use std::fmt::{self, Display};

use gyre_ir_core::types::{ComplexType, IntegerType, Signedness, TypeKind};
use gyre_ir_core::{Context, Float, FloatFormat, Int, Type};

/// The width of `index` on a device.
const DEVICE_INDEX_WIDTH: u32 = 32;

/// A type of number of up to 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// An integer.
    Integer(IntegerType),
    /// `index`, which has 64 bits on the host, and 32 in a kernel.
    Index,
    /// A float.
    Float(FloatFormat),
}

impl Format {
    /// The format of a number, of a vector's lanes or of a complex number's parts.
    pub fn of(cx: &Context, ty: Type) -> Option<Self> {
        let format = match *ty.scalar(cx).kind(cx) {
            TypeKind::Integer(integer) => Self::Integer(integer),
            TypeKind::Index(_) => Self::Index,
            TypeKind::Float(format) => Self::Float(format),
            TypeKind::Complex(ComplexType(part)) => return Self::of(cx, part),
            _ => return None,
        };
        (1..=64).contains(&format.width()).then_some(format)
    }

    /// The signless integer of a width.
    pub const fn signless(width: u32) -> Self {
        Self::Integer(IntegerType::signless(width))
    }

    /// The number of bits.
    #[inline]
    pub fn width(self) -> u32 {
        match self {
            Self::Integer(integer) => integer.width,
            Self::Index => 64,
            Self::Float(format) => format.width(),
        }
    }

    /// The format as that of a float.
    ///
    /// # Panics
    /// If it is none.
    #[inline]
    pub fn float(self) -> FloatFormat {
        match self {
            Self::Float(format) => format,
            _ => panic!("the op was verified to take a float"),
        }
    }

    /// Whether it is an integer that is always read as unsigned, as `i1` is when it is printed.
    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::Integer(it) if it.signedness == Signedness::Unsigned || it.width == 1)
    }

    /// The number of this format that has the low bits of `bits`.
    #[inline]
    pub fn scalar(self, bits: u64) -> Scalar {
        Scalar { format: self, bits }
    }

    /// What stands for this format on a device.
    pub(crate) fn on_device(self) -> Self {
        if self == Self::Index { Self::signless(DEVICE_INDEX_WIDTH) } else { self }
    }
}

/// A number with its format.
#[derive(Clone, Copy, Debug)]
pub struct Scalar {
    /// Its type.
    pub format: Format,
    /// Its encoding, in the low bits.
    pub bits: u64,
}

impl Scalar {
    /// The bits as an integer of the format's width.
    #[inline]
    pub fn int(self) -> Int {
        Int::new(self.bits, self.format.width())
    }

    /// The number as a float.
    ///
    /// # Panics
    /// If it is none.
    #[inline]
    pub fn float(self) -> Float {
        Float::from_bits(self.format.float(), self.bits.into())
    }
}

/// An integer shows as signed unless its type says otherwise, and a float with all its digits.
impl Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.format {
            Format::Float(FloatFormat::F64) => write!(f, "{:?}", self.float().to_f64()),
            Format::Float(_) => write!(f, "{:?}", self.float().to_f64() as f32),
            format if format.is_unsigned() => self.int().unsigned().fmt(f),
            _ => self.int().signed().fmt(f),
        }
    }
}
