//! How one element of a memref lies in memory.

use gyre_ir_core::types::{TypeKind, element_count};
use gyre_ir_core::{Context, Int, Type};

use crate::number::Format;

/// The most lanes that an element can have.
const MAX_LANES: u64 = 1 << 24;

/// The numbers of an element, one after another, in little-endian order.
///
/// This is the layout that a device has. An `i1` takes a byte, `i2` and `i4` are packed, and any
/// other number takes a power of two of bytes. The rows of a vector are padded to a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element {
    format: Format,
    number_bits: u32,
    lanes: u32,
    /// The lanes in each of its rows.
    row: u32,
    /// The lanes and their padding.
    stride: u32,
}

impl Element {
    /// The element of a type. A memref as an element is a handle of 64 bits.
    pub fn of(cx: &Context, ty: Type) -> Option<Self> {
        if matches!(ty.kind(cx), TypeKind::MemRef(_) | TypeKind::UnrankedMemRef(_)) {
            return Some(Self::number(Format::signless(64)));
        }
        let number = Self::number(Format::of(cx, ty)?);
        let (lanes, row) = match ty.kind(cx) {
            TypeKind::Complex(_) => (2, 2),
            TypeKind::Vector(vector) => {
                (element_count(&ty.shape(cx)?)?, vector.dims.last().map_or(1, |dim| dim.size))
            }
            _ => (1, 1),
        };
        if !(1..=MAX_LANES).contains(&lanes) {
            return None;
        }
        let stride = lanes / row * row.next_power_of_two();
        Some(Self { lanes: lanes as u32, row: row as u32, stride: stride as u32, ..number })
    }

    /// The element that is one number.
    pub fn number(format: Format) -> Self {
        let number_bits = match format.width() {
            packed @ (2 | 4) => packed,
            width => width.next_power_of_two().max(8),
        };
        Self { format, number_bits, lanes: 1, row: 1, stride: 1 }
    }

    /// The same element, but with 32 bits for an `index`, as in the buffers of a Vulkan device.
    #[must_use]
    pub fn on_device(self) -> Self {
        Self { number_bits: Self::number(self.format.on_device()).number_bits, ..self }
    }

    /// The type of its numbers.
    #[inline]
    pub fn format(self) -> Format {
        self.format
    }

    /// How many numbers it has.
    #[inline]
    pub fn lanes(self) -> usize {
        self.lanes as usize
    }

    /// How many numbers each of its rows has.
    pub fn row_lanes(self) -> usize {
        self.row as usize
    }

    /// The bit of the element at which one of its numbers starts.
    #[inline]
    pub fn lane_start(self, lane: usize) -> u64 {
        let row = self.row as usize;
        let slot =
            if lane < row { lane } else { lane / row * row.next_power_of_two() + lane % row };
        slot as u64 * u64::from(self.number_bits)
    }

    /// The bits that one number takes.
    #[inline]
    pub fn number_bits(self) -> u32 {
        self.number_bits
    }

    /// The distance between two elements, in bits.
    #[inline]
    pub fn bits(self) -> u64 {
        u64::from(self.stride) * u64::from(self.number_bits)
    }

    /// Whether two elements have the same numbers, however they are stored.
    pub(crate) fn is_like(self, other: Self) -> bool {
        self.format == other.format && self.lanes == other.lanes
    }

    /// The bits of a number, from those that are stored.
    #[inline]
    pub(crate) fn decode(self, stored: u64) -> u64 {
        match self.format {
            Format::Index => Int::new(stored, self.number_bits).sext(64).unsigned(),
            format => format.scalar(stored).int().unsigned(),
        }
    }
}
