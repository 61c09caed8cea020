//! The bits of a vector as lanes of another width. The first lane has the lowest bits.

use gyre_arith::{self as arith, Constant, ExtUI, OrI, ShLI, ShRUI, TruncI, cast_lanes};
use gyre_dialect_conversion::{Outcome, decline};
use gyre_ir_core::types::VectorType;
use gyre_ir_core::{Builder, Type, Value};
use gyre_vector::{Bitcast, CastOperands};

use crate::pieces::{Lane, assemble, lanes};

/// The fewest lanes of the input, and of the result, that have the same number of bits.
fn group_sizes(b: &Builder, op: Bitcast) -> Outcome<[usize; 2]> {
    match [op.input(b), op.result(b)].map(|value| value.ty(b).scalar(b).bit_width(b)) {
        [Some(from), Some(to)] if to.is_multiple_of(from) => Ok([(to / from) as usize, 1]),
        [Some(from), Some(to)] if from.is_multiple_of(to) => Ok([1, (from / to) as usize]),
        _ => decline!("needs lanes of fixed widths, of which one divides the other"),
    }
}

pub(crate) fn bitcast(
    b: &mut Builder,
    op: Bitcast,
    new: CastOperands<&[Value]>,
) -> Outcome<Vec<Value>> {
    let [taken, given] = group_sizes(b, op)?;
    let ty = op.result(b).ty(b);
    let row = |count: usize, of: Type| b.ty(VectorType::flat(count as u64, of.scalar(b)));
    let from = row(taken, op.input(b).ty(b));
    let to = row(given, ty);
    let mut result = Vec::new();
    for group in lanes(b, new.input).chunks(taken) {
        if taken.max(given) <= 4 {
            let input = assemble(b, group, from)[0];
            let cast = Bitcast::build(b, input, to);
            result.extend(lanes(b, &[cast]));
        } else {
            result.extend(shift(b, group, given, ty.scalar(b)));
        }
    }
    Ok(assemble(b, &result, ty))
}

/// What a bitcast of one short row gives, by shifts on integers. That is right also where narrow
/// lanes are kept in wider registers.
///
/// # Errors
/// Unless the lanes have fixed widths, of which one divides the other.
pub fn bitcast_by_shifts(b: &mut Builder, op: Bitcast) -> Outcome<Value> {
    let [taken, given] = group_sizes(b, op)?;
    let ty = op.result(b).ty(b);
    let input = lanes(b, &[op.input(b)]);
    let element = ty.scalar(b);
    let groups = input.chunks(taken).flat_map(|group| shift(b, group, given, element));
    let result = Vec::from_iter(groups);
    Ok(assemble(b, &result, ty)[0])
}

fn shift(b: &mut Builder, group: &[Lane], count: usize, element: Type) -> Vec<Lane> {
    let width = element.bit_width(b).unwrap_or(0) as usize;
    let whole = width * count;
    let narrow = width * count / group.len();
    let [whole, narrow_type, part] = [whole, narrow, width].map(|n| Type::integer(b, n as u32));
    let mut bits = None;
    for (index, lane) in group.iter().enumerate() {
        let lane = lane.scalar(b);
        let lane = cast_lanes(b, arith::Bitcast::build, lane, narrow_type);
        let lane = cast_lanes(b, ExtUI::build, lane, whole);
        bits = Some(bits.map_or(lane, |lower| {
            let distance = Constant::integer(b, whole, (index * narrow) as i64);
            let placed = ShLI::build(b, lane, distance);
            OrI::build(b, lower, placed)
        }));
    }
    let bits = bits.expect("a group has a lane");
    let lane = |index: usize| {
        let distance = Constant::integer(b, whole, (index * width) as i64);
        let low = ShRUI::build(b, bits, distance);
        let low = cast_lanes(b, TruncI::build, low, part);
        Lane::Scalar(cast_lanes(b, arith::Bitcast::build, low, element))
    };
    (0..count).map(lane).collect()
}
