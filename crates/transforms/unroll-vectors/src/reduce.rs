//! Reductions and products. Each is a sequence of steps on vectors of its result's shape.

use gyre_arith::{ExtF, ExtSI, FastMath, FloatBinary, Select, TruncF, TruncI};
use gyre_dialect_conversion::{Outcome, require};
use gyre_ir_core::types::Extent;
use gyre_ir_core::types::constraints::is_float;
use gyre_ir_core::{Builder, Ir, Op, OpView, Type, Value};
use gyre_math as math;
use gyre_vector::*;

use crate::pieces::{Lane, Rewriter, assemble, check_size, lanes, number, positions, shape};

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
    fn new(rewriter: &mut Rewriter, Along { value, loops }: Along) -> Outcome<Self> {
        let pieces = rewriter.converted_values(value)?;
        let lanes = lanes(rewriter, &pieces);
        Ok(Self { lanes, shape: shape(rewriter, value.ty(rewriter)), loops })
    }

    fn at(&self, trip: &[usize]) -> Lane {
        self.lanes[number(&self.shape, self.loops.iter().map(|&at| trip[at]))]
    }
}

/// The pattern of the ops that are an [`Accumulation`].
pub(crate) fn accumulation(rewriter: &mut Rewriter, op: Op) -> Outcome {
    let pieces = accumulate(rewriter, op)?;
    rewriter.replace_op_with_many(op, [pieces]);
    Ok(())
}

/// For each trip of the loops that the result lacks, combines the product of the factors into it.
pub(crate) fn accumulate(b: &mut Rewriter, op: Op) -> Outcome<Vec<Value>> {
    let nest = Accumulation::of(b, op).expect("the op accumulates");
    let mut sizes = Vec::from_iter(nest.loops(b).iter().map(|dim| dim.size as usize));
    let Accumulation { kind, factors, accumulator, result, mask } = nest;
    let ty = result.value.ty(b);
    check_size(b, ty)?;
    check_promotion(b, factors[0].value.ty(b).scalar(b), ty.scalar(b))?;
    let factors = factors.into_iter().map(|factor| Operand::new(b, factor));
    let factors = factors.collect::<Outcome<Vec<_>>>()?;
    let mask = mask.map(|mask| Operand::new(b, mask)).transpose()?;
    let trips = sizes.iter().fold(1usize, |trips, &size| trips.saturating_mul(size));
    require!(trips <= MAX_PRODUCTS, "has {trips} products, but {MAX_PRODUCTS} can be unrolled");
    result.loops.iter().for_each(|&at| sizes[at] = 1);

    let mut total = match (accumulator, &mask) {
        (Some(start), _) => Some(b.converted_values(start)?.to_vec()),
        (None, Some(_)) => Some(vec![kind.build_identity(b, ty).ok_or("has too wide integers")?]),
        (None, None) => None,
    };
    let places = Vec::from_iter(positions(&shape(b, ty)));
    for mut trip in positions(&sizes) {
        let mut pick = |operand: &Operand| {
            Vec::from_iter(places.iter().map(|place| {
                result.loops.iter().zip(place).for_each(|(&at, &index)| trip[at] = index);
                operand.at(&trip)
            }))
        };
        let spread = Vec::from_iter(factors.iter().map(|factor| promote(b, &pick(factor), ty)));
        let booleans = ty.with_scalar(b, Type::I1);
        let conditions = mask.as_ref().map(|mask| assemble(b, &pick(mask), booleans));
        let each = (0..spread[0].len()).map(|piece| {
            let old = total.as_ref().map(|total| total[piece]);
            let new = step(b, kind, old, spread[0][piece], spread.get(1).map(|rhs| rhs[piece]));
            match (&conditions, old) {
                (Some(conditions), Some(old)) => Select::build(b, conditions[piece], new, old),
                _ => new,
            }
        });
        total = Some(each.collect());
    }
    Ok(total.unwrap_or_default())
}

fn check_promotion(ir: &Ir, from: Type, to: Type) -> Outcome {
    let widths = from.bit_width(ir).zip(to.bit_width(ir));
    let is_resize = is_float(ir, from) == is_float(ir, to) && widths.is_some_and(|(x, y)| x != y);
    require!(from == to || is_resize, "can't promote {} to {}", from.display(ir), to.display(ir));
    Ok(())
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

/// Goes along the dimension step by step, with all lines at once.
pub(crate) fn scan(b: &mut Rewriter, op: Op) -> Outcome {
    let op = Scan::assume(op);
    let [whole, slice] = [op.vector(b), op.initial(b)].map(|value| value.ty(b));
    let pieces = b.converted_values(op.vector(b))?;
    let terms = lanes(b, &pieces);
    let lines = Vec::from_iter(op.lines(b));
    let terms_at = |b: &mut Builder, step: usize| {
        assemble(b, &Vec::from_iter(lines.iter().map(|line| terms[line[step]])), slice)
    };
    let kind = op.combining(b);
    let is_inclusive = op.inclusive(b);
    let mut total = match is_inclusive {
        true => terms_at(b, 0),
        false => b.converted_values(op.initial(b))?.to_vec(),
    };
    let mut totals = terms.clone();
    for step in 0..lines[0].len() {
        if step > 0 {
            let next = terms_at(b, if is_inclusive { step } else { step - 1 });
            for (total, term) in total.iter_mut().zip(next) {
                *total = kind.combine(b, *total, term);
            }
        }
        for (line, lane) in lines.iter().zip(lanes(b, &total)) {
            totals[line[step]] = lane;
        }
    }
    let totals = assemble(b, &totals, whole);
    b.replace_op_with_many(*op, [totals, total]);
    Ok(())
}
