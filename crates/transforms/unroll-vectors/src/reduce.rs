//! Reductions and products. Each is a sequence of steps on vectors of its result's shape.

use gyre_arith::{ExtF, ExtSI, FastMath, FloatBinary, TruncF, TruncI};
use gyre_dialect_conversion::{Outcome, require};
use gyre_ir_core::types::Extent;
use gyre_ir_core::types::constraints::is_float;
use gyre_ir_core::{Builder, Type, Value};
use gyre_math as math;
use gyre_shapes::selected_dims;
use gyre_vector::*;

use crate::pieces::{Lane, assemble, lanes, number, positions, shape};

/// The most products in a `vector.contract` that can be unrolled.
pub const MAX_PRODUCTS: usize = 1 << 18;

/// One step of a reduction, with its fast-math flags.
fn reduce_pair(b: &mut Builder, op: Reduction, lhs: Value, rhs: Value) -> Value {
    let result = op.combining(b).combine(b, lhs, rhs);
    let flags = op.fastmath(b);
    if let Some(step) = result.defined_by::<FloatBinary>(b) {
        step.set_fastmath(b, flags);
    }
    result
}

/// Whether a reduction must take its accumulator and then each lane in turn, for its rounding.
pub fn is_ordered(b: &Builder, op: Reduction) -> bool {
    matches!(op.combining(b), CombiningKind::Add | CombiningKind::Mul)
        && is_float(b, op.result(b).ty(b))
        && !op.fastmath(b).contains(FastMath::REASSOCIATE)
}

/// Where a reduction takes its accumulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accumulator {
    /// Before the lanes.
    First,
    /// After the lanes.
    Last,
}

/// A reduction of a vector that isn't wide, with one step for each lane.
///
/// # Panics
/// If the op is invalid.
pub fn reduce_in_turn(b: &mut Builder, op: Reduction, place: Accumulator) -> Value {
    let vector = op.vector(b);
    let element = op.result(b).ty(b);
    let mut terms = Vec::new();
    for position in positions(&shape(b, vector.ty(b))) {
        let position = position.iter().map(|&index| Extent::Static(index as i64)).collect();
        terms.push(Extract::build(b, vector, &[], position, element));
    }
    if let Some(accumulator) = op.accumulator(b) {
        terms.insert(if place == Accumulator::First { 0 } else { terms.len() }, accumulator);
    }
    let total = terms.into_iter().reduce(|total, term| reduce_pair(b, op, total, term));
    total.expect("a vector has a lane")
}

pub(crate) fn reduction(
    b: &mut Builder,
    op: Reduction,
    new: ReductionOperands<&[Value]>,
) -> Outcome<Vec<Value>> {
    let kind = op.combining(b);
    let flags = op.fastmath(b);
    let mut pieces = Vec::<Value>::new();
    for &piece in new.vector {
        let alike = pieces.pop_if(|last| last.ty(b) == piece.ty(b) && !is_ordered(b, op));
        pieces.push(alike.map_or(piece, |last| reduce_pair(b, op, last, piece)));
    }
    let total = pieces.into_iter().fold(op.accumulator(b), |total, piece| {
        let step = Reduction::create(b, piece, total, kind);
        step.set_fastmath(b, flags);
        Some(step.result(b))
    });
    Ok(total.into_iter().collect())
}

/// An operand whose dimensions run along some loops of a nest.
struct Operand {
    lanes: Vec<Lane>,
    shape: Vec<usize>,
    loops: Vec<usize>,
}

impl Operand {
    fn new(b: &Builder, old: Value, pieces: &[Value], loops: Vec<usize>) -> Self {
        Self { lanes: lanes(b, pieces), shape: shape(b, old.ty(b)), loops }
    }
}

/// For each trip of the loops that the result lacks, combines the product of the factors into it.
fn accumulate(
    b: &mut Builder,
    kind: CombiningKind,
    factors: &[Operand],
    (ty, kept): (Type, &[usize]),
    start: Option<&[Value]>,
) -> Outcome<Vec<Value>> {
    let mut sizes = Vec::new();
    for (&at, &size) in factors.iter().flat_map(|factor| factor.loops.iter().zip(&factor.shape)) {
        sizes.resize(sizes.len().max(at + 1), 1);
        sizes[at] = size;
    }
    let trips = sizes.iter().fold(1usize, |trips, &size| trips.saturating_mul(size));
    require!(trips <= MAX_PRODUCTS, "has {trips} products, but {MAX_PRODUCTS} can be unrolled");
    kept.iter().for_each(|&at| sizes[at] = 1);

    let places = Vec::from_iter(positions(&shape(b, ty)));
    let mut total = start.map(<[Value]>::to_vec);
    for mut trip in positions(&sizes) {
        let spread = Vec::from_iter(factors.iter().map(|Operand { lanes, shape, loops }| {
            let picked = Vec::from_iter(places.iter().map(|place| {
                kept.iter().zip(place).for_each(|(&at, &index)| trip[at] = index);
                lanes[number(shape, loops.iter().map(|&at| trip[at]))]
            }));
            promote(b, &picked, ty)
        }));
        let each = (0..spread[0].len()).map(|piece| {
            let lhs = spread[0][piece];
            let rhs = spread.get(1).map(|rhs| rhs[piece]);
            step(b, kind, total.as_ref().map(|total| total[piece]), lhs, rhs)
        });
        total = Some(each.collect());
    }
    Ok(total.unwrap_or_default())
}

fn step(
    b: &mut Builder,
    kind: CombiningKind,
    total: Option<Value>,
    lhs: Value,
    rhs: Option<Value>,
) -> Value {
    if let (Some(total), Some(rhs), CombiningKind::Add) = (total, rhs, kind)
        && is_float(b, lhs.ty(b).scalar(b))
    {
        return math::Fma::build(b, lhs, rhs, total);
    }
    let term = rhs.map_or(lhs, |rhs| CombiningKind::Mul.combine(b, lhs, rhs));
    total.map_or(term, |total| kind.combine(b, total, term))
}

/// Lanes as the pieces of a type whose elements may have another width.
fn promote(b: &mut Builder, lanes: &[Lane], ty: Type) -> Vec<Value> {
    let (Lane::Scalar(sample) | Lane::Of(sample, _)) = lanes[0];
    let from = sample.ty(b).scalar(b);
    let to = ty.scalar(b);
    let pieces = assemble(b, lanes, ty.with_scalar(b, from));
    let convert = match (is_float(b, from), from.bit_width(b) < to.bit_width(b)) {
        _ if from == to => return pieces,
        (true, true) => ExtF::build,
        (true, false) => TruncF::build,
        (false, true) => ExtSI::build,
        (false, false) => TruncI::build,
    };
    pieces.into_iter().map(|piece| convert(b, piece, piece.ty(b).with_scalar(b, to))).collect()
}

pub(crate) fn multi_reduction(
    b: &mut Builder,
    op: MultiReduction,
    new: MultiReductionOperands<&[Value]>,
) -> Outcome<Vec<Value>> {
    let mut loops = Vec::from_iter(0..vector_type(b, op.vector(b)).dims.len());
    let reduced = op.dims(b);
    let operand = Operand::new(b, op.vector(b), new.vector, loops.clone());
    loops.retain(|&at| !reduced.contains(&(at as i64)));
    accumulate(b, op.combining(b), &[operand], (op.result(b).ty(b), &loops), Some(new.accumulator))
}

pub(crate) fn contract(
    b: &mut Builder,
    op: Contract,
    new: ContractOperands<&[Value]>,
) -> Outcome<Vec<Value>> {
    let ty = op.result(b).ty(b);
    let maps = op.indexing_maps(b);
    let from = op.lhs(b).ty(b).scalar(b);
    let to = ty.scalar(b);
    let widths = from.bit_width(b).zip(to.bit_width(b));
    let is_resize = is_float(b, from) == is_float(b, to) && widths.is_some_and(|(x, y)| x != y);
    require!(from == to || is_resize, "can't promote {} to {}", from.display(b), to.display(b));
    let [lhs, rhs, kept] = [0, 1, 2].map(|at| selected_dims(&maps[at]).expect("it was verified"));
    let factors =
        [Operand::new(b, op.lhs(b), new.lhs, lhs), Operand::new(b, op.rhs(b), new.rhs, rhs)];
    accumulate(b, op.combining(b), &factors, (ty, &kept), Some(new.accumulator))
}

pub(crate) fn outer_product(
    b: &mut Builder,
    op: OuterProduct,
    new: OuterProductOperands<&[Value]>,
) -> Outcome<Vec<Value>> {
    let loops = Vec::from_iter(0..vector_type(b, op.result(b)).dims.len());
    let lhs = Operand::new(b, op.lhs(b), new.lhs, vec![0]);
    let rhs = Operand::new(b, op.rhs(b), new.rhs, loops[1..].into());
    accumulate(b, op.combining(b), &[lhs, rhs], (op.result(b).ty(b), &loops), new.accumulator)
}
