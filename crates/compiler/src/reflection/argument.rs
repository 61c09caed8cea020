//! The types of arguments, apart from any context.

use std::fmt::{self, Display};
use std::str::FromStr;

use gyre_ir_core::types::{ComplexType, Extent, MemRefType, TensorType, TypeKind};
use gyre_ir_core::{Context, FloatFormat, Type, UnknownKeyword};

/// An argument of a kernel. It displays as its type in MLIR, without a memory space.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Argument {
    /// Its name in the source, without the `%`.
    pub name: Option<String>,
    /// The type of a scalar, or of a memref's elements. A struct of SPIR-V has none.
    pub element: Option<Element>,
    /// Where the elements of a memref are. A scalar has no layout.
    pub layout: Option<Layout>,
    /// Whether it is a tensor, which only a function of the host can take.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "std::ops::Not::not"))]
    pub is_tensor: bool,
}

/// Element `[i, j]` is number `offset + i * strides[0] + j * strides[1]` in its buffer.
///
/// `None` is a number that the host chooses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Layout {
    /// The sizes, outermost first.
    pub shape: Vec<Option<i64>>,
    /// Where element `[0, 0]` is.
    pub offset: Option<i64>,
    /// The stride of each dimension, unless the memref is dense and row-major.
    pub strides: Option<Vec<Option<i64>>>,
}

/// A number, a complex number or a vector.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Element {
    /// The type of the number, of a lane, or of a complex number's parts.
    pub number: Number,
    /// The bits that one such number takes in a buffer.
    pub number_bits: u32,
    /// The shape of a vector. Each row takes the room of a power of two of lanes.
    pub lanes: Vec<u64>,
    /// Whether it is a real part followed by an imaginary part.
    pub is_complex: bool,
}

/// A type of number. It displays, parses and is serialized as in MLIR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    /// `i1`, which is a byte that is 0 or 1.
    Bool,
    /// An integer of so many bits, signed or not.
    Integer(u32),
    /// `index`.
    Index,
    /// A float.
    Float(FloatFormat),
}

impl Argument {
    /// The argument of a type. `index` is the type that stands for `index`. A tensor is like a
    /// dense memref.
    pub fn new(cx: &Context, name: Option<&str>, ty: Type, index: Type) -> Self {
        let memref = match ty.kind(cx) {
            TypeKind::MemRef(memref) => Some(memref.clone()),
            &TypeKind::Tensor(TensorType { ref shape, element, .. }) => {
                Some(MemRefType { shape: shape.clone(), element, layout: None, memory_space: None })
            }
            _ => None,
        };
        Self {
            name: name.map(String::from),
            element: Element::new(cx, memref.as_ref().map_or(ty, |memref| memref.element), index),
            layout: memref.map(|memref| Layout::new(cx, &memref)),
            is_tensor: ty.is::<TensorType>(cx),
        }
    }
}

impl Layout {
    fn new(cx: &Context, memref: &MemRefType) -> Self {
        let known = |extents: &[Extent]| extents.iter().map(|extent| extent.as_static()).collect();
        let stated = memref.layout.and_then(|_| gyre_memref::layout::strides(cx, memref));
        Self {
            shape: known(&memref.shape),
            offset: stated.as_ref().map_or(Some(0), |stated| stated.offset.as_static()),
            strides: stated.map(|stated| known(&stated.strides)),
        }
    }
}

impl Element {
    /// How many of a number's [bits](Self::number_bits) its type has, as 24 of 32 for `i24`.
    pub fn width(&self) -> u32 {
        match self.number {
            Number::Integer(width) => width,
            Number::Float(format) => format.width(),
            Number::Bool | Number::Index => self.number_bits,
        }
    }

    pub(super) fn new(cx: &Context, ty: Type, index: Type) -> Option<Self> {
        let (scalar, lanes) = match ty.kind(cx) {
            TypeKind::Vector(vector) => {
                (vector.element, vector.dims.iter().map(|dim| dim.size).collect())
            }
            &TypeKind::Complex(ComplexType(part)) => (part, Vec::new()),
            _ => (ty, Vec::new()),
        };
        let (number, width) = match *scalar.kind(cx) {
            _ if scalar == Type::I1 => (Number::Bool, 1),
            TypeKind::Integer(integer) => (Number::Integer(integer.width), integer.width),
            TypeKind::Index(_) => (Number::Index, index.bit_width(cx)?),
            TypeKind::Float(format) => (Number::Float(format), format.width()),
            _ => return None,
        };
        // An odd width, such as that of `i24`, is padded.
        let number_bits =
            if matches!(width, 2 | 4) { width } else { width.next_power_of_two().max(8) };
        Some(Self { number, number_bits, lanes, is_complex: ty.is::<ComplexType>(cx) })
    }
}

impl Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(element) = &self.element else { return f.write_str("bytes") };
        let Some(Layout { shape, offset, strides }) = &self.layout else { return element.fmt(f) };
        let text = |number: &Option<i64>| number.map_or("?".into(), |number| number.to_string());
        let shape = String::from_iter(shape.iter().map(|size| text(size) + "x"));
        let kind = if self.is_tensor { "tensor" } else { "memref" };
        write!(f, "{kind}<{shape}{element}")?;
        if let Some(strides) = strides {
            let strides = Vec::from_iter(strides.iter().map(text)).join(", ");
            write!(f, ", strided<[{strides}], offset: {}>", text(offset))?;
        }
        f.write_str(">")
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let number = self.number;
        match String::from_iter(self.lanes.iter().map(|size| format!("{size}x"))) {
            _ if self.is_complex => write!(f, "complex<{number}>"),
            lanes if lanes.is_empty() => number.fmt(f),
            lanes => write!(f, "vector<{lanes}{number}>"),
        }
    }
}

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("i1"),
            Self::Integer(bits) => write!(f, "i{bits}"),
            Self::Index => f.write_str("index"),
            Self::Float(format) => f.write_str(format.keyword()),
        }
    }
}

impl FromStr for Number {
    type Err = UnknownKeyword;

    fn from_str(text: &str) -> Result<Self, UnknownKeyword> {
        let bits = text.strip_prefix('i').and_then(|digits| digits.parse().ok());
        match (bits, FloatFormat::from_keyword(text)) {
            (Some(1), _) => Ok(Self::Bool),
            (Some(bits), _) => Ok(Self::Integer(bits)),
            (_, Some(format)) => Ok(Self::Float(format)),
            _ if text == "index" => Ok(Self::Index),
            _ => Err(UnknownKeyword::new(text, "type of number", ["index", "i32", "f32"])),
        }
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Number {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Number {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
