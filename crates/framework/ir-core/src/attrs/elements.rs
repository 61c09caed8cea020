//! Constants of vector and tensor types.

use bytes::Bytes;

use super::Attr;
use crate::context::{Context, Name};
use crate::types::{ComplexType, Type, element_count};

/// `dense<[1, 2]> : vector<2xi32>`.
///
/// Elements are kept as little-endian bytes, each rounded up to whole bytes. When all are equal
/// only one is kept, so a splat of any size is small and has one representation. The bytes are
/// stored once: a clone shares them, also in [another type](ElementsAttr::with_type).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ElementsAttr {
    ty: Type,
    len: u64,
    element_size: usize,
    data: Bytes,
}

impl ElementsAttr {
    /// The bytes that one integer, float or complex element takes.
    pub fn element_size(cx: &Context, element: Type) -> Option<usize> {
        match element.get::<ComplexType>(cx) {
            Some(&ComplexType(part)) => Some(2 * Self::element_size(cx, part)?),
            None => Some(element.constant_width(cx)?.div_ceil(8).max(1) as usize),
        }
    }

    /// A constant of a statically shaped type, from the bytes of every element or of a splat.
    pub fn from_bytes(cx: &Context, ty: Type, mut data: Vec<u8>) -> Option<Self> {
        data.shrink_to_fit();
        Self::from_shared(cx, ty, data.into())
    }

    /// As [`ElementsAttr::from_bytes`], from bytes that have other owners too.
    pub fn from_shared(cx: &Context, ty: Type, mut data: Bytes) -> Option<Self> {
        let len = element_count(&ty.shape(cx)?)?;
        let element_size = Self::element_size(cx, ty.element(cx)?)?;
        let is_complete = Some(data.len() as u64) == len.checked_mul(element_size as u64);
        if !is_complete && data.len() != element_size {
            return None;
        }
        if len == 0 {
            data = Bytes::new();
        } else if data.len() > element_size
            && data[element_size..] == data[..data.len() - element_size]
        {
            // Each element equals the one before it.
            data = Bytes::copy_from_slice(&data[..element_size]);
        }
        Some(Self { ty, len, element_size, data })
    }

    /// The same bytes in another shape or as other elements, if they fill that type.
    pub fn with_type(&self, cx: &Context, ty: Type) -> Option<Self> {
        Self::from_shared(cx, ty, self.data.clone())
    }

    /// As [`ElementsAttr::from_bytes`], from the bytes of MLIR's hexadecimal form. There, elements
    /// of one bit are packed eight to a byte, and the padding of other elements means nothing.
    pub fn from_packed(cx: &Context, ty: Type, mut data: Vec<u8>) -> Option<Self> {
        let (element, len) = (ty.element(cx)?, element_count(&ty.shape(cx)?)?);
        let part = element.get(cx).map_or(element, |&ComplexType(part)| part);
        let (width, size) = (part.constant_width(cx)? as usize, Self::element_size(cx, part)?);
        if width == 1 && part == element && !matches!(data[..], [0 | 0xFF]) {
            if data.len() as u64 != len.div_ceil(8) {
                return None;
            }
            data = (0..len as usize).map(|index| data[index / 8] >> (index % 8)).collect();
        }
        let mask = (0xFFu16 >> (8 * size - width)) as u8;
        if mask != 0xFF {
            data.iter_mut().skip(size - 1).step_by(size).for_each(|last| *last &= mask);
        }
        Self::from_bytes(cx, ty, data)
    }

    /// A constant with elements of up to 64 bits, from the bits of every element or of a splat.
    pub fn from_bits(cx: &Context, ty: Type, bits: impl IntoIterator<Item = u64>) -> Option<Self> {
        let size = Self::element_size(cx, ty.element(cx)?).filter(|&size| size <= 8)?;
        let bytes = bits.into_iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(size));
        Self::from_bytes(cx, ty, bytes.collect())
    }

    /// The vector or tensor type.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// The type of an element.
    ///
    /// # Panics
    /// If the constant belongs to another context.
    pub fn element_type(&self, cx: &Context) -> Type {
        self.ty.element(cx).expect("the type has a shape")
    }

    /// The number of elements.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether there are elements, and all are equal.
    pub fn is_splat(&self) -> bool {
        self.data.len() == self.element_size
    }

    /// The bytes of every element, or of the one element of a splat.
    pub fn stored_bytes(&self) -> &[u8] {
        &self.data
    }

    /// The bytes of the element at a row-major index.
    ///
    /// # Panics
    /// If the index is past the last element, and this is no splat.
    pub fn bytes(&self, index: u64) -> &[u8] {
        let index = if self.is_splat() { 0 } else { index as usize };
        &self.data[index * self.element_size..][..self.element_size]
    }

    /// The low 64 bits of the element at a row-major index.
    pub fn bits(&self, index: u64) -> u64 {
        self.bytes(index).iter().take(8).rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }

    /// The low 64 bits of each stored element: one for a splat.
    pub fn stored_bits(&self) -> impl ExactSizeIterator<Item = u64> {
        (0..self.data.len() / self.element_size).map(|index| self.bits(index as u64))
    }
}

/// `dense<["a", "b"]> : tensor<2x!some.type>`, for elements that are not numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StringElementsAttr {
    ty: Type,
    strings: Box<[Box<[u8]>]>,
}

impl StringElementsAttr {
    /// A constant of a statically shaped type, from every element or from a splat.
    pub fn new(cx: &Context, ty: Type, mut strings: Vec<Box<[u8]>>) -> Option<Self> {
        let len = element_count(&ty.shape(cx)?)?;
        if strings.len() as u64 != len && strings.len() != 1 {
            return None;
        }
        if strings.iter().all(|string| *string == strings[0]) {
            strings.truncate(len.min(1) as usize);
        }
        Some(Self { ty, strings: strings.into() })
    }

    /// The shaped type.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// Every element, or the one element of a splat.
    pub fn stored(&self) -> &[Box<[u8]>] {
        &self.strings
    }
}

/// `sparse<[[0, 1]], [5]> : tensor<2x2xi32>`: zero, except at some indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SparseAttr {
    /// The shaped type.
    pub ty: Type,
    /// An [`ElementsAttr`] of `i64`, with the coordinates of each value.
    pub indices: Attr,
    /// An [`ElementsAttr`] or a [`StringElementsAttr`] of one dimension.
    pub values: Attr,
}

impl SparseAttr {
    /// A few characters can describe any size, so this bounds what is written out.
    const MOST_DENSE_BYTES: u64 = 1 << 28;

    /// The same constant with its zeros written out, if it holds numbers and takes at most 256 MiB.
    /// Of two values for one index, the first counts.
    pub fn to_dense(&self, cx: &Context) -> Option<ElementsAttr> {
        let indices = self.indices.get::<ElementsAttr>(cx)?;
        let values = self.values.get::<ElementsAttr>(cx)?;
        let (shape, size) = (self.ty.shape(cx)?, values.element_size);
        let length = element_count(&shape)?.checked_mul(size as u64)?;
        if length > Self::MOST_DENSE_BYTES {
            return None;
        }
        let mut data = vec![0; length as usize];
        for entry in (0..values.len()).rev() {
            let mut position = 0;
            for (coordinate, extent) in (entry * shape.len() as u64..).zip(shape.iter()) {
                position = position * extent.as_static()? as u64 + indices.bits(coordinate);
            }
            data[position as usize * size..][..size].copy_from_slice(values.bytes(entry));
        }
        ElementsAttr::from_bytes(cx, self.ty, data)
    }
}

/// `dense_resource<name> : tensor<2xi32>`. The data is in the program's
/// [`Resources`](crate::Resources), unless it was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DenseResourceAttr {
    /// The name of the data.
    pub name: Name,
    /// The shaped type.
    pub ty: Type,
}
