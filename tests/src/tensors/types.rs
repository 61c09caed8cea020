//! The values of a random program, with what the generator knows about them.

use std::fmt::{self, Display, Formatter};

use gyre_ir_core::FloatFormat;
use gyre_runtime::interpreter::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Element {
    I1,
    I8,
    I16,
    I32,
    I64,
    Index,
    F16,
    BF16,
    F32,
    F64,
}

impl Element {
    pub const ALL: [Self; 10] = {
        use Element::*;
        [I1, I8, I16, I32, I64, Index, F16, BF16, F32, F64]
    };

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::BF16 | Self::F32 | Self::F64)
    }

    /// Whether a result beyond the [limit](Self::limit) is still the same everywhere.
    pub fn wraps(self) -> bool {
        !self.is_float() && self != Self::Index
    }

    pub fn width(self) -> u32 {
        match self {
            Self::I1 => 1,
            Self::I8 => 8,
            Self::I16 | Self::F16 | Self::BF16 => 16,
            Self::I32 | Self::F32 => 32,
            Self::I64 | Self::Index | Self::F64 => 64,
        }
    }

    /// The greatest magnitude of a value. Up to it, a float holds every whole number.
    pub fn limit(self) -> u64 {
        match self {
            Self::BF16 => 1 << 8,
            Self::F16 => 1 << 11,
            Self::F32 => 1 << 24,
            Self::F64 | Self::Index => 1 << 30,
            _ => 1 << (self.width() - 1),
        }
    }

    pub fn format(self) -> Format {
        match self {
            Self::F16 => Format::Float(FloatFormat::F16),
            Self::BF16 => Format::Float(FloatFormat::BF16),
            Self::F32 => Format::Float(FloatFormat::F32),
            Self::F64 => Format::Float(FloatFormat::F64),
            _ => Format::signless(self.width()),
        }
    }

    /// A small whole number as MLIR writes it.
    pub fn literal(self, number: i32) -> String {
        match self {
            Self::I1 => (number & 1).to_string(),
            _ if self.is_float() => format!("{number}.0"),
            _ => number.to_string(),
        }
    }

    /// A small whole number as memory holds it.
    pub fn encode(self, number: i32) -> Vec<u8> {
        let bits = match self {
            Self::I1 => (number & 1) as u64,
            Self::F16 => half::f16::from_f64(number.into()).to_bits().into(),
            Self::BF16 => half::bf16::from_f64(number.into()).to_bits().into(),
            Self::F32 => (number as f32).to_bits().into(),
            Self::F64 => f64::from(number).to_bits(),
            _ => i64::from(number) as u64,
        };
        bits.to_le_bytes()[..self.width().div_ceil(8) as usize].to_vec()
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// The size of a dimension when the program runs, and whether its type shows that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Dim {
    pub size: usize,
    pub is_static: bool,
}

impl Dim {
    pub fn fixed(size: usize) -> Self {
        Self { size, is_static: true }
    }
}

/// A whole number. It displays as its name.
#[derive(Clone, Debug)]
pub(super) struct Scalar {
    pub name: String,
    pub element: Element,
    /// No magnitude is greater.
    pub bound: u64,
}

impl Display for Scalar {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A tensor of whole numbers. It displays as its name.
#[derive(Clone, Debug)]
pub(super) struct Tensor {
    pub name: String,
    pub shape: Vec<Dim>,
    pub element: Element,
    /// No magnitude is greater.
    pub bound: u64,
}

impl Tensor {
    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    pub fn sizes(&self) -> Vec<usize> {
        self.shape.iter().map(|dim| dim.size).collect()
    }

    pub fn volume(&self) -> usize {
        self.sizes().iter().product()
    }

    pub fn ty(&self) -> String {
        tensor_type(&self.shape, self.element)
    }

    /// `%name : type`.
    pub fn typed(&self) -> String {
        format!("{self} : {}", self.ty())
    }
}

impl Display for Tensor {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

pub(super) fn tensor_type(shape: &[Dim], element: Element) -> String {
    let extent = |dim: &Dim| if dim.is_static { format!("{}x", dim.size) } else { "?x".into() };
    format!("tensor<{}{element}>", String::from_iter(shape.iter().map(extent)))
}

/// Items with commas between them.
pub(super) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

pub(super) fn types_of(tensors: &[Tensor]) -> String {
    list(tensors.iter().map(Tensor::ty))
}

/// `%a, %b : type, type`, or nothing.
pub(super) fn typed_list(tensors: &[Tensor]) -> String {
    match tensors {
        [] => String::new(),
        _ => format!("{} : {}", list(tensors), types_of(tensors)),
    }
}
