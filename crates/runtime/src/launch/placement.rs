//! Where the numbers of an array are in a buffer.

use gyre_compiler::reflection::{Element, Layout};

/// Sizes, strides and offsets must fit a signed `index`.
const LARGEST: i128 = i32::MAX as i128;

/// A [`Layout`] with all its numbers chosen, in elements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The size of each dimension.
    pub shape: Vec<u64>,
    /// The distance between neighbours in each dimension.
    pub strides: Vec<i64>,
    /// Where the first element is.
    pub offset: i64,
    /// How many elements the buffer holds.
    pub span: u64,
    element: Element,
}

impl Placement {
    /// Chooses the strides and the offset that a layout leaves open, so that no element overlaps
    /// another. Fails if a number would be too large, or an element would be before the buffer.
    pub fn new(layout: Option<&Layout>, shape: &[u64], element: Element) -> Option<Self> {
        let fits = |number: i128| (number.abs() <= LARGEST).then_some(number);
        shape.iter().try_fold(1, |count, &size| fits(count * i128::from(size.max(1))))?;
        let stated = layout.and_then(|layout| layout.strides.clone());
        let mut strides = stated.unwrap_or_else(|| vec![None; shape.len()]);
        let reach = |(stride, &size): (&Option<i64>, &u64)| {
            i128::from(stride.unwrap_or(0)) * i128::from(size.saturating_sub(1))
        };
        let before: i128 = strides.iter().zip(shape).map(|dim| reach(dim).min(0).abs()).sum();
        let mut extent =
            fits(1 + strides.iter().zip(shape).map(|it| reach(it).abs()).sum::<i128>())?;
        for (stride, &size) in strides.iter_mut().zip(shape).rev().filter(|dim| dim.0.is_none()) {
            *stride = Some(extent as i64);
            extent = fits(extent * i128::from(size.max(1)))?;
        }
        let offset = layout.map_or(Some(0), |layout| layout.offset).map_or(before, i128::from);
        let span = if shape.contains(&0) { 0 } else { fits(offset - before + extent)? };
        (offset >= before).then(|| Self {
            shape: shape.to_vec(),
            strides: strides.into_iter().flatten().collect(),
            offset: offset as i64,
            span: span as u64,
            element,
        })
    }

    /// The type of its elements.
    pub fn element(&self) -> &Element {
        &self.element
    }

    /// The sizes within an element.
    fn inner_shape(&self) -> &[u64] {
        if self.element.is_complex { &[2] } else { &self.element.lanes }
    }

    /// The sizes of the array, and then those within an element.
    fn number_shape(&self) -> Vec<u64> {
        [&self.shape, self.inner_shape()].concat()
    }

    /// The numbers of an element with its padding. Each row is padded to a power of two.
    fn padded_numbers(&self) -> u64 {
        let (row, rows) = self.inner_shape().split_last().unwrap_or((&1, &[]));
        row.next_power_of_two() * rows.iter().product::<u64>()
    }

    /// The size of the buffer.
    pub fn buffer_bytes(&self) -> usize {
        (self.span * self.padded_numbers() * u64::from(self.element.number_bits)).div_ceil(8)
            as usize
    }

    /// Whether one step along an empty dimension would take one byte.
    pub(super) fn has_rows_of_one_byte(&self) -> bool {
        self.shape.iter().all(|&size| size <= 1)
            && self.padded_numbers() * self.number_bytes() as u64 == 1
    }

    /// The size of the numbers alone, with at least a byte for each.
    pub fn array_bytes(&self) -> usize {
        self.number_shape().iter().product::<u64>() as usize * self.number_bytes()
    }

    fn number_bytes(&self) -> usize {
        self.element.number_bits.div_ceil(8) as usize
    }

    /// How many of the top bits of an array's number its type lacks, as 4 for `i4`.
    pub(crate) fn spare_bits(&self) -> u32 {
        8 * self.number_bytes() as u32 - self.element.width()
    }

    /// Whether the array's bytes are the start of the buffer.
    pub fn is_plain(&self) -> bool {
        let mut dims = self.strides.iter().zip(&self.shape).rev();
        let count = dims.try_fold(1, |count, (&stride, &size)| {
            (size == 1 || stride.cast_unsigned() == count).then_some(count * size)
        });
        let is_padded = self.padded_numbers() != self.inner_shape().iter().product::<u64>();
        count.is_some() && self.offset == 0 && !is_padded && self.spare_bits() == 0
    }

    /// The position of each number in the buffer, counted in numbers.
    fn number_positions(&self) -> impl Iterator<Item = usize> {
        let padded = self.padded_numbers() as usize;
        let row = self.inner_shape().last().map_or(1, |&row| row as usize);
        let elements = positions(&self.shape, &self.strides, self.offset);
        let rows = move |at| (at * padded..(at + 1) * padded).step_by(row.next_power_of_two());
        elements.flat_map(rows).flat_map(move |start| start..start + row)
    }

    /// Spreads an array over a buffer of zeros.
    pub fn scatter(&self, array: &[u8], buffer: &mut [u8]) {
        let (size, bits) = (self.number_bytes(), self.element.number_bits as usize);
        for (number, at) in array.chunks_exact(size).zip(self.number_positions()) {
            match bits {
                ..8 => buffer[at * bits / 8] |= (number[0] & ((1 << bits) - 1)) << (at * bits % 8),
                _ => buffer[at * size..][..size].copy_from_slice(number),
            }
        }
    }

    /// The array in a buffer. A number is extended to fill its bytes.
    pub fn gather(&self, buffer: &[u8], is_signed: bool) -> Vec<u8> {
        let (size, bits) = (self.number_bytes(), self.element.number_bits as usize);
        let mut array = Vec::with_capacity(self.array_bytes());
        for at in self.number_positions() {
            let (bytes, shift) = (&buffer[at * bits / 8..][..size], at * bits % 8);
            if self.spare_bits() == 0 {
                array.extend(bytes);
                continue;
            }
            let stored = bytes.iter().rev().fold(0, |high, &byte| high << 8 | u128::from(byte));
            let above = u128::BITS - 8 * size as u32 + self.spare_bits();
            let top = stored >> shift << above;
            let number =
                if is_signed { (top.cast_signed() >> above) as u128 } else { top >> above };
            array.extend(&number.to_le_bytes()[..size]);
        }
        array
    }
}

/// The position of each item of a strided array, row by row.
pub fn positions(shape: &[u64], strides: &[i64], offset: i64) -> impl Iterator<Item = usize> {
    let (mut indices, mut next) = (vec![0; shape.len()], offset);
    (0..shape.iter().product::<u64>()).map(move |_| {
        let current = next;
        for ((index, &size), &stride) in indices.iter_mut().zip(shape).zip(strides).rev() {
            *index += 1;
            if *index < size {
                next += stride;
                break;
            }
            (*index, next) = (0, next - stride * (size - 1).cast_signed());
        }
        current as usize
    })
}
