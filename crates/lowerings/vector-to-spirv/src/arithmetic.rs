//! Bitcasts, `fma` and reductions.

use gyre_arith::{FastMath, MulF};
use gyre_ir_core::types::constraints::is_float;
use gyre_ir_core::{Type, Value};
use gyre_math as math;
use gyre_spirv_conversion::{Outcome, Rewriter, constants, require};
use gyre_spirv_dialect::{ops, types};
use gyre_unroll_vectors::{Accumulator, bitcast_by_shifts, is_ordered, reduce_in_turn};
use gyre_vector::*;

pub(crate) fn bitcast(rewriter: &mut Rewriter, op: Bitcast, new: CastOperands) -> Outcome<Value> {
    let from = new.input.ty(rewriter);
    let to = rewriter.converted_type_of(op.result(rewriter))?;
    let is_native = |source: Value, converted: Type| {
        let lane = source.ty(rewriter).scalar(rewriter);
        lane == converted.scalar(rewriter) && lane != Type::I1
    };
    if is_native(op.input(rewriter), from) && is_native(op.result(rewriter), to) {
        return Ok(if from == to {
            new.input
        } else {
            ops::Bitcast::build(rewriter, new.input, to)
        });
    }
    for (source, converted) in [(op.input(rewriter), from), (op.result(rewriter), to)] {
        let lane = source.ty(rewriter).scalar(rewriter);
        let is_widened = is_float(rewriter, lane) && lane != converted.scalar(rewriter);
        require!(
            !is_widened,
            "needs the bits of {}, which the target lacks",
            lane.display(rewriter)
        );
        require!(types::lanes(rewriter, converted) <= 4, "must be unrolled");
    }
    bitcast_by_shifts(rewriter, op)
}

pub(crate) fn fma(rewriter: &mut Rewriter, op: Fma, _: FmaOperands) -> Outcome<Value> {
    let lhs = op.lhs(rewriter);
    let rhs = op.rhs(rewriter);
    let addend = op.addend(rewriter);
    Ok(math::Fma::build(rewriter, lhs, rhs, addend))
}

/// A sum of floats whose order is free is a dot product.
pub(crate) fn dot(
    rewriter: &mut Rewriter,
    op: Reduction,
    new: ReductionOperands,
) -> Outcome<Value> {
    let ty = new.vector.ty(rewriter);
    let is_exact = rewriter.converter().options().exact_floats;
    let is_sum = op.combining(rewriter) == CombiningKind::Add
        && is_float(rewriter, ty.scalar(rewriter))
        && types::is_vector(rewriter, ty);
    require!(is_sum && !(is_exact && is_ordered(rewriter, op)), "is no free sum of floats");
    let may_fuse =
        |product: &MulF| !is_exact || product.fastmath(rewriter).contains(FastMath::CONTRACT);
    let (lhs, rhs) = match op.vector(rewriter).defined_by(rewriter).filter(may_fuse) {
        Some(product) => {
            let lhs = product.lhs(rewriter);
            let rhs = product.rhs(rewriter);
            (rewriter.converted_value(lhs)?, rewriter.converted_value(rhs)?)
        }
        None => (new.vector, constants::float(rewriter, ty, 1.0)),
    };
    let sum = ops::Dot::build(rewriter, lhs, rhs);
    Ok(new.accumulator.map_or(sum, |accumulator| ops::FAdd::build(rewriter, accumulator, sum)))
}

pub(crate) fn reduction(
    rewriter: &mut Rewriter,
    op: Reduction,
    new: ReductionOperands,
) -> Outcome<Value> {
    let is_first = is_ordered(rewriter, op)
        && (rewriter.converter().options().exact_floats
            || types::lanes(rewriter, new.vector.ty(rewriter)) == 1);
    Ok(reduce_in_turn(rewriter, op, if is_first { Accumulator::First } else { Accumulator::Last }))
}
