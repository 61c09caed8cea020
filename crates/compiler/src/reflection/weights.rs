//! The constant buffers that the host passes to kernels, and the file that holds them.

use std::collections::HashMap;
use std::fmt;
use std::io::{self, Write};

use gyre_ir_core::attrs::ElementsAttr;
use gyre_ir_core::{Context, Type};

use super::Element;

/// Vulkan and WebGPU can bind a buffer from any multiple of so many bytes.
const ALIGNMENT: u64 = 256;

/// A dense, row-major buffer in the file of [`Weights`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Weight {
    /// The name of its global, made unique in the source.
    pub name: String,
    /// The type of its elements.
    pub element: Element,
    /// Its sizes, outermost first.
    pub shape: Vec<i64>,
    /// Its first byte in the file, which is a multiple of 256.
    pub offset: u64,
    /// How many bytes it has. Zeros follow them up to a multiple of four.
    pub bytes: u64,
}

/// The contents of all [`Weight`]s of a source, as kernels read them. Equal ones are there once.
#[derive(Clone, Default)]
pub struct Weights {
    parts: Vec<Part>,
    /// The offsets of the parts, by the address and the count of their elements, and their bits.
    offsets: HashMap<(usize, u64, u32), u64>,
}

#[derive(Clone, PartialEq, Eq)]
struct Part {
    elements: ElementsAttr,
    /// What one element takes in the file.
    bits: u32,
    offset: u64,
}

impl PartialEq for Weights {
    fn eq(&self, other: &Self) -> bool {
        self.parts == other.parts
    }
}

impl Eq for Weights {}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Weights").field("bytes", &self.bytes()).finish_non_exhaustive()
    }
}

impl Weight {
    /// A weight without a name and a place. `None` if no kernel can read such elements.
    pub(super) fn describe(cx: &Context, elements: &ElementsAttr) -> Option<Self> {
        let element = Element::new(cx, elements.element_type(cx), Type::I32)?;
        let shape = elements.ty().shape(cx)?.iter().map(|it| it.as_static()).collect::<Option<_>>();
        let is_storable = matches!(element.width(), 2 | 4 | 8 | 16 | 32 | 64)
            && elements.len() <= i32::MAX as u64;
        let weight = Self { name: String::new(), element, shape: shape?, offset: 0, bytes: 0 };
        is_storable.then_some(weight)
    }
}

impl Part {
    fn bytes(&self) -> u64 {
        (self.elements.len() * u64::from(self.bits)).div_ceil(8)
    }

    fn end(&self) -> u64 {
        self.offset + self.bytes().next_multiple_of(4)
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (elements, bits) = (&self.elements, u64::from(self.bits));
        if !elements.is_splat() && elements.stored_bytes().len() as u64 == self.bytes() {
            return out.write_all(elements.stored_bytes());
        }
        if bits >= 8 {
            // An `index` is stored with 64 bits, of which a kernel may take the low half.
            let low_bytes = |index| &elements.bytes(index)[..bits as usize / 8];
            return (0..elements.len()).try_for_each(|index| out.write_all(low_bytes(index)));
        }
        for first in (0..elements.len()).step_by(8 / bits as usize) {
            let mut byte = 0;
            for index in first..elements.len().min(first + 8 / bits) {
                byte |= elements.bytes(index)[0] << ((index - first) * bits);
            }
            out.write_all(&[byte])?;
        }
        Ok(())
    }
}

impl Weights {
    /// Gives a weight its place.
    pub(super) fn add(&mut self, weight: &mut Weight, elements: &ElementsAttr) {
        let bits = weight.element.number_bits << u32::from(weight.element.is_complex);
        let offset = self.bytes().next_multiple_of(ALIGNMENT);
        let part = Part { elements: elements.clone(), bits, offset };
        weight.bytes = part.bytes();
        let key = (elements.stored_bytes().as_ptr().addr(), elements.len(), bits);
        weight.offset = *self.offsets.entry(key).or_insert_with(|| {
            self.parts.push(part);
            offset
        });
    }

    /// The size of the file.
    pub fn bytes(&self) -> u64 {
        self.parts.last().map_or(0, Part::end)
    }

    /// Writes the file.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        let zeros = |count: u64| &[0; ALIGNMENT as usize][..count as usize];
        let mut written = 0;
        for part in &self.parts {
            out.write_all(zeros(part.offset - written))?;
            part.write(&mut out)?;
            written = part.offset + part.bytes();
        }
        out.write_all(zeros(self.bytes() - written))?;
        out.flush()
    }
}
