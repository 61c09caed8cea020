//! The type of an array's items.

use std::fmt::{self, Display};

use gyre_compiler::reflection::{Element, Number};
use gyre_ir_core::FloatFormat::{self, BF16, F16, F32, F64};
use gyre_ir_core::types::{ComplexType, IntegerType};
use gyre_ir_core::{Context, Type};

/// The type of an array's items, whatever their byte order. It displays as NumPy names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dtype {
    /// What they are.
    pub kind: Kind,
    /// The size of one.
    pub bytes: usize,
}

/// The classes of [`Dtype`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A byte that is 0 or 1.
    Bool,
    /// A signed integer.
    Int,
    /// An unsigned integer.
    Uint,
    /// One of IEEE's floats.
    Float,
    /// Two of those.
    Complex,
    /// A float that the package ml_dtypes adds, such as `bfloat16`.
    Extended(FloatFormat),
    /// Bytes without a meaning.
    Void,
    /// Anything else, by NumPy's letter for it.
    Other(char),
}

impl Dtype {
    /// The type with NumPy's letter for its kind, as in `f` and 4 for `float32`.
    pub fn from_letter(letter: char, bytes: usize) -> Self {
        let kind = match letter {
            'b' => Kind::Bool,
            'i' => Kind::Int,
            'u' => Kind::Uint,
            'f' => Kind::Float,
            'c' => Kind::Complex,
            'V' => Kind::Void,
            _ => Kind::Other(letter),
        };
        Self { kind, bytes }
    }

    /// The letter for its kind in a `.npy` file, which holds an extended float as its bits.
    pub fn letter(self) -> char {
        match self.kind {
            Kind::Bool => 'b',
            Kind::Int => 'i',
            Kind::Uint | Kind::Extended(_) => 'u',
            Kind::Float => 'f',
            Kind::Complex => 'c',
            Kind::Void => 'V',
            Kind::Other(letter) => letter,
        }
    }

    /// The float that ml_dtypes has under a name.
    pub fn extended(name: &str) -> Option<Self> {
        let mut all = FloatFormat::ALL.into_iter().filter_map(Self::of_extended);
        all.find(|dtype| dtype.to_string() == name)
    }

    fn of_extended(format: FloatFormat) -> Option<Self> {
        let bytes = format.width().div_ceil(8) as usize;
        (format == BF16 || bytes == 1).then_some(Self { kind: Kind::Extended(format), bytes })
    }

    /// The types that hold the numbers of an element. The first is the usual one.
    pub fn holding(element: &Element) -> Vec<Self> {
        let bytes = element.number_bits.div_ceil(8) as usize;
        let (kinds, bytes): (&[_], _) = match element.number {
            Number::Bool => (&[Kind::Bool], bytes),
            Number::Float(F32 | F64) if element.is_complex => (&[Kind::Complex], 2 * bytes),
            Number::Float(F16 | F32 | F64) => (&[Kind::Float], bytes),
            Number::Float(format) => match Self::of_extended(format) {
                Some(extended) => return vec![extended],
                None => (&[Kind::Uint, Kind::Void], bytes),
            },
            Number::Integer(_) | Number::Index => (&[Kind::Int, Kind::Uint], bytes),
        };
        kinds.iter().map(|&kind| Self { kind, bytes }).collect()
    }

    /// The element that this type is the usual one for.
    pub fn element(self) -> Option<Element> {
        let number_bits = self.number_bytes() as u32 * 8;
        let has_width = |format: &FloatFormat| format.width() == number_bits;
        let number = match self.kind {
            Kind::Bool => Number::Bool,
            Kind::Int | Kind::Uint => Number::Integer(number_bits),
            Kind::Float | Kind::Complex => {
                Number::Float([F16, F32, F64].into_iter().find(has_width)?)
            }
            _ => return None,
        };
        let is_complex = self.kind == Kind::Complex;
        Some(Element { number, number_bits, lanes: Vec::new(), is_complex })
    }

    /// The type in MLIR of one item. An integer is signless.
    pub fn to_type(self, cx: &Context) -> Option<Type> {
        let number = match self.kind {
            Kind::Extended(format) => Number::Float(format),
            _ => self.element()?.number,
        };
        let number = match number {
            Number::Bool => Type::I1,
            Number::Integer(width) => cx.ty(IntegerType::signless(width)),
            Number::Index => Type::INDEX,
            Number::Float(format) => cx.ty(format),
        };
        Some(if self.kind == Kind::Complex { cx.ty(ComplexType(number)) } else { number })
    }

    /// The size of one number, of which a complex item has two.
    pub fn number_bytes(self) -> usize {
        if self.kind == Kind::Complex { self.bytes / 2 } else { self.bytes }
    }

    /// The last dimensions of an array of this type, which hold one element.
    pub fn inner_shape(self, element: &Element) -> Vec<u64> {
        let parts = (element.is_complex && self.kind != Kind::Complex).then_some(2);
        element.lanes.iter().copied().chain(parts).collect()
    }

    /// Checks that it is one of some types.
    ///
    /// # Errors
    /// If it isn't.
    pub fn require_among(self, accepted: &[Self]) -> Result<(), String> {
        if accepted.contains(&self) {
            return Ok(());
        }
        let names = Vec::from_iter(accepted.iter().map(Self::to_string)).join(" or ");
        Err(format!("holds {self}, not {names}"))
    }
}

impl Display for Dtype {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bits = self.bytes.saturating_mul(8);
        match self.kind {
            Kind::Bool => f.write_str("bool"),
            Kind::Int => write!(f, "int{bits}"),
            Kind::Uint => write!(f, "uint{bits}"),
            Kind::Float => write!(f, "float{bits}"),
            Kind::Complex => write!(f, "complex{bits}"),
            Kind::Extended(BF16) => f.write_str("bfloat16"),
            // MLIR's `f8E4M3FN` is `float8_e4m3fn`.
            Kind::Extended(format) => f.write_str(
                &format.keyword().replacen('f', "float", 1).replace('E', "_e").to_lowercase(),
            ),
            Kind::Void => write!(f, "void{bits}"),
            Kind::Other(letter) => write!(f, "items of the kind '{letter}'"),
        }
    }
}
