//! Values, and as much of their types as execution needs.

use std::rc::Rc;

use rspirv::dr::Operand;

use super::memory::Pointer;

#[derive(Clone)]
pub enum Value {
    /// Bits, with zeros above the type's width.
    Scalar(u64),
    Composite(Rc<[Value]>),
    /// `None` if it is out of bounds, which only using it makes an error.
    Pointer(Option<Pointer>),
}

impl Value {
    pub fn bits(&self) -> u64 {
        let Self::Scalar(bits) = *self else { unreachable!("the module is valid") };
        bits
    }

    /// The members of a composite, or a scalar alone.
    pub fn parts(&self) -> &[Self] {
        if let Self::Composite(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// The same value with a nested member replaced.
    pub fn with(&self, path: &[usize], member: &Self) -> Self {
        let Some((&first, rest)) = path.split_first() else { return member.clone() };
        let mut parts = self.parts().to_vec();
        parts[first] = parts[first].with(rest, member);
        Self::Composite(parts.into())
    }
}

impl FromIterator<Self> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        Self::Composite(parts.into_iter().collect())
    }
}

#[derive(Clone, Default)]
pub struct Type {
    /// The bits in a scalar, or in each lane.
    pub width: u32,
    /// The bytes in memory, without those of a runtime array.
    pub size: usize,
    pub shape: Shape,
}

#[derive(Clone, Default)]
pub enum Shape {
    #[default]
    Scalar,
    /// A vector or an array.
    Row { element: Rc<Type>, count: Option<usize>, stride: usize },
    /// Each member with its offset.
    Struct(Rc<[(usize, Type)]>),
}

impl Type {
    pub fn scalar(width: u32) -> Self {
        Self { width, size: width.div_ceil(8) as usize, shape: Shape::Scalar }
    }

    pub fn row(element: Self, count: Option<usize>, stride: Option<usize>) -> Self {
        let (width, stride) = (element.width, stride.unwrap_or(element.size));
        let shape = Shape::Row { element: Rc::new(element), count, stride };
        Self { width, size: count.unwrap_or(0) * stride, shape }
    }

    /// A member without an offset follows the one before.
    pub fn structure(members: impl Iterator<Item = (Option<usize>, Self)>) -> Self {
        let mut size = 0;
        let members: Rc<[_]> = Rc::from_iter(members.map(|(offset, ty)| {
            let offset = offset.unwrap_or(size);
            size = offset + ty.size;
            (offset, ty)
        }));
        Self { width: members[0].1.width, size, shape: Shape::Struct(members) }
    }

    /// How many members a value has. `None` for a scalar.
    pub fn count(&self) -> Option<usize> {
        match &self.shape {
            Shape::Scalar => None,
            Shape::Row { count, .. } => Some(count.unwrap_or(0)),
            Shape::Struct(members) => Some(members.len()),
        }
    }

    /// The offset and the type of a member, and whether the type has so many.
    pub fn member(&self, index: usize) -> (usize, &Self, bool) {
        match &self.shape {
            Shape::Scalar => unreachable!("the module is valid"),
            Shape::Row { element, count, stride } => {
                (index.saturating_mul(*stride), element, count.is_none_or(|count| index < count))
            }
            Shape::Struct(members) => (members[index].0, &members[index].1, true),
        }
    }

    pub fn wrap(&self, bits: u64) -> u64 {
        bits & u64::MAX.unbounded_shr(64 - self.width)
    }

    /// The value whose scalars all have the low ones of some bits.
    pub fn filled(&self, bits: u64) -> Value {
        match self.count() {
            None => Value::Scalar(self.wrap(bits)),
            Some(count) => (0..count).map(|index| self.member(index).1.filled(bits)).collect(),
        }
    }

    pub fn decode(&self, bytes: &[u8]) -> Value {
        let member = |index| {
            let (offset, ty, _) = self.member(index);
            ty.decode(&bytes[offset..])
        };
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        match self.count() {
            None => Value::Scalar(self.wrap(bytes[..self.size].iter().rev().fold(0, append))),
            Some(count) => (0..count).map(member).collect(),
        }
    }

    pub fn encode(&self, value: &Value, bytes: &mut [u8]) {
        if self.count().is_none() {
            return bytes[..self.size].copy_from_slice(&value.bits().to_le_bytes()[..self.size]);
        }
        for (index, part) in value.parts().iter().enumerate() {
            let (offset, ty, _) = self.member(index);
            ty.encode(part, &mut bytes[offset..]);
        }
    }
}

pub fn id(operand: &Operand) -> usize {
    operand.id_ref_any().expect("the operand is an id") as usize
}

pub fn literal(operand: &Operand) -> u64 {
    match *operand {
        Operand::LiteralBit64(bits) => bits,
        Operand::LiteralExtInstInteger(number) => number.into(),
        _ => operand.unwrap_literal_bit32().into(),
    }
}
