//! The ops that only move lanes, each as a map from its results' lanes to its operands'.

use gyre_dialect_conversion::{Outcome, decline};
use gyre_ir_core::types::Extent;
use gyre_ir_core::{Ir, Op, OpKind, Value};
use gyre_vector::*;

use crate::pieces::{check_size, lane_count, number, positions, shape};

/// The ops that [`origins`] knows.
pub const REARRANGEMENTS: &[OpKind] = &[
    Broadcast::KIND,
    Deinterleave::KIND,
    Extract::KIND,
    ExtractStridedSlice::KIND,
    FromElements::KIND,
    Insert::KIND,
    InsertStridedSlice::KIND,
    Interleave::KIND,
    ShapeCast::KIND,
    Shuffle::KIND,
    ToElements::KIND,
    Transpose::KIND,
];

/// For each lane of an op's results, the lane of its operands that it is.
///
/// Lanes are numbered in row-major order through all operands, and likewise through all results.
/// A lane that is poison gets some lane.
///
/// # Errors
/// If a position is only known when running, or a vector has too many lanes to list.
pub fn origins(ir: &Ir, op: Op) -> Outcome<Vec<usize>> {
    op.operand_types(ir).chain(op.results(ir).types(ir)).try_for_each(|ty| check_size(ir, ty))?;
    let shape_of = |value: Value| shape(ir, value.ty(ir));
    let first = op.operands(ir)[0];
    let from = shape_of(first);
    let to = shape_of(op.result(ir));
    let given = lane_count(ir, first.ty(ir));
    let wanted = to.iter().product();
    let each = |origin: &dyn Fn(&[usize]) -> usize| positions(&to).map(|at| origin(&at)).collect();

    Ok(if op.is::<Broadcast>(ir) {
        let new_dims = to.len() - from.len();
        each(&|at| number(&from, at[new_dims..].iter().zip(&from).map(|(at, size)| at % size)))
    } else if let Some(op) = op.get::<Transpose>(ir) {
        let order = op.permutation(ir);
        let mut inverse = Vec::from_iter(0..order.len());
        inverse.sort_by_key(|&dim| order[dim]);
        each(&|at| number(&from, inverse.iter().map(|&dim| at[dim])))
    } else if let Some(op) = op.get::<Shuffle>(ir) {
        let row = wanted / to[0];
        let rows = op.mask(ir).into_iter().map(|index| index.max(0) as usize);
        rows.flat_map(|index| index * row..(index + 1) * row).collect()
    } else if op.is::<Interleave>(ir) {
        (0..wanted).map(|lane| lane % 2 * given + lane / 2).collect()
    } else if op.is::<Deinterleave>(ir) {
        (0..given).step_by(2).chain((1..given).step_by(2)).collect()
    } else if let Some(op) = op.get::<Extract>(ir) {
        let start = number(&from, fixed(ir, &op.static_position(ir), op.indices(ir), &from)?);
        (start * wanted..(start + 1) * wanted).collect()
    } else if let Some(op) = op.get::<ExtractStridedSlice>(ir) {
        let offsets = op.offsets(ir);
        each(&|at| number(&from, shifted(at, &offsets)))
    } else if let Some(op) = op.get::<Insert>(ir) {
        let start = number(&to, fixed(ir, &op.static_position(ir), op.indices(ir), &to)?);
        overwrite(given, wanted, start * given..(start + 1) * given)
    } else if let Some(op) = op.get::<InsertStridedSlice>(ir) {
        let (part, offsets) = ([vec![1; to.len() - from.len()], from].concat(), op.offsets(ir));
        overwrite(given, wanted, positions(&part).map(|at| number(&to, shifted(&at, &offsets))))
    } else {
        (0..given.max(wanted)).collect()
    })
}

fn shifted(position: &[usize], offsets: &[i64]) -> impl Iterator<Item = usize> {
    let offsets = offsets.iter().chain(std::iter::repeat(&0));
    position.iter().zip(offsets).map(|(index, &offset)| index + offset as usize)
}

/// The lanes of the second operand, with those of the first at some places.
fn overwrite(part: usize, whole: usize, places: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut origins = Vec::from_iter(part..part + whole);
    places.enumerate().for_each(|(lane, place)| origins[place] = lane);
    origins
}

/// A position of constants. Out of bounds the result is poison, so any index will do.
fn fixed(ir: &Ir, position: &[Extent], dynamic: &[Value], shape: &[usize]) -> Outcome<Vec<usize>> {
    let mut dynamic = dynamic.iter();
    let mut constant = || Some(dynamic.next()?.constant(ir)?.as_int(ir)?.signed());
    let each = |(index, &size): (&Extent, &usize)| match index.as_static().or_else(&mut constant) {
        Some(index) => Ok(index.clamp(0, size as i64 - 1) as usize),
        None => decline!("has a position that is not constant"),
    };
    position.iter().zip(shape).map(each).collect()
}
