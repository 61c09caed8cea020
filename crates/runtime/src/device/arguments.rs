//! How the arguments of a launch relate to each other, and what a kernel is told of them.

use std::ops::Range;

use gyre_compiler::reflection::{EntryPoint, Number, Part, Passed};
use gyre_interpreter::{Datum, View};

use super::encoding::Encoding;
use crate::kernels::Source;

/// The bytes of its buffer that a kernel may reach through a view.
pub(super) fn reach(source: &Source, view: &View) -> Range<u64> {
    match source.may_leave_views {
        true => 0..view.buffer_len(),
        false => view.byte_range(),
    }
}

/// What [`Variant::overlapping`](crate::kernels::Variant::overlapping) lists. `None` if two
/// arguments need different encodings of one buffer.
pub(super) fn overlapping(source: &Source, args: &[Datum]) -> Option<Vec<usize>> {
    // A kernel may reach narrow numbers through whole words.
    let words = |view| {
        let bytes = reach(source, view);
        bytes.start / 4..bytes.end.div_ceil(4)
    };
    let mut overlapping = Vec::new();
    for (second, other) in args.iter().enumerate() {
        for (first, one) in args[..second].iter().enumerate() {
            let (Datum::View(one), Datum::View(other)) = (one, other) else { continue };
            if !one.shares_buffer(other) {
                continue;
            }
            if Encoding::of(one) != Encoding::of(other) {
                return None;
            }
            let (one, other) = (words(one), words(other));
            let is_written = source.is_written[first] || source.is_written[second];
            if is_written && one.start < other.end && other.start < one.end {
                overlapping.extend([first, second]);
            }
        }
    }
    overlapping.sort_unstable();
    overlapping.dedup();
    Some(overlapping)
}

/// An `index` that a kernel's 32 bits would change.
pub(super) struct WideIndex {
    pub argument: usize,
    pub value: i64,
}

/// The bytes of a part of an argument, as a kernel takes them.
pub(super) fn bytes_of(
    entry: &EntryPoint,
    arg: &Datum,
    Passed { argument, part }: Passed,
) -> Result<Vec<u8>, WideIndex> {
    let layout = || arg.as_view().expect("only a memref has extents").layout();
    let extent = match part {
        Part::Size(dim) => layout().sizes[dim],
        Part::Offset => layout().offset,
        Part::Stride(dim) => layout().strides[dim],
        Part::Value => return scalar_bytes(entry, arg, argument),
    };
    Ok(extent.to_le_bytes().to_vec())
}

fn scalar_bytes(entry: &EntryPoint, arg: &Datum, argument: usize) -> Result<Vec<u8>, WideIndex> {
    let element = entry.arguments[argument].element.as_ref().expect("a scalar is made of numbers");
    let width = element.number_bits as usize;
    let row = element.lanes.last().map_or(1, |&row| row as usize);
    let slot = |lane: usize| lane / row * row.next_power_of_two() + lane % row;
    let mut bytes = vec![0; (slot(arg.lanes().len()) * width).div_ceil(8)];
    for (index, lane) in arg.lanes().iter().enumerate() {
        let value = lane.bits.cast_signed();
        if element.number == Number::Index && width == 32 && i32::try_from(value).is_err() {
            return Err(WideIndex { argument, value });
        }
        let (start, shift) = (slot(index) * width / 8, slot(index) * width % 8);
        let number = (lane.bits << shift).to_le_bytes();
        for (byte, part) in bytes[start..].iter_mut().zip(&number[..width.div_ceil(8)]) {
            *byte |= part;
        }
    }
    Ok(bytes)
}
