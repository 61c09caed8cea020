//! Arithmetic on floats.

use gyre_arith::{self as arith, FastMath};
use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::{Float, Ir, Op, OpKind, Value};
use gyre_rewrite_driver::lanes;
use gyre_spirv_conversion::floats::exact;
use gyre_spirv_conversion::{Outcome, Pattern, Patterns, Rewriter};
use gyre_spirv_dialect::ops::*;

const ARITHMETIC: &[(OpKind, OpKind)] = &[
    (arith::AddF::KIND, FAdd::KIND),
    (arith::SubF::KIND, FSub::KIND),
    (arith::MulF::KIND, FMul::KIND),
    (arith::DivF::KIND, FDiv::KIND),
    (arith::NegF::KIND, FNegate::KIND),
];

pub(crate) fn populate(patterns: &mut Patterns) {
    for &(from, to) in ARITHMETIC {
        patterns.insert(float_arithmetic(from, to));
    }
    patterns.insert(Pattern::for_kinds(&[arith::MaximumF::KIND, arith::MinimumF::KIND], extremum));
}

/// The fast-math flags of any op that has them.
pub(crate) fn fast_math(ir: &Ir, op: Op) -> FastMath {
    op.attrs(ir).iter().find_map(|&attr| FastMath::decode(ir, attr?)).unwrap_or_default()
}

/// A driver that may fuse an op may also reorder it, so only both flags together set it free.
pub(crate) fn float_arithmetic(from: OpKind, to: OpKind) -> Pattern {
    Pattern::for_kinds(
        &[from],
        move |rewriter: &mut Rewriter, op: Op, new: &[Value]| -> Outcome<Value> {
            if fast_math(rewriter, op).contains(FastMath::CONTRACT | FastMath::REASSOCIATE) {
                let ty = new[0].ty(rewriter);
                return Ok(rewriter.build(to, new, ty));
            }
            Ok(exact(rewriter, to, new))
        },
    )
}

/// `maximumf` and `minimumf` give NaN for any NaN and put -0 below +0. `FMax` and `FMin` promise
/// neither.
fn extremum(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let (is_max, lhs, rhs) = (op.is::<arith::MaximumF>(rewriter), new[0], new[1]);
    if fast_math(rewriter, op).contains(FastMath::NO_NANS | FastMath::NO_SIGNED_ZEROS) {
        return Ok(if is_max {
            gl::FMax::build(rewriter, lhs, rhs)
        } else {
            gl::FMin::build(rewriter, lhs, rhs)
        });
    }
    let beats_or_is_nan = if is_max { FUnordGreaterThan::build } else { FUnordLessThan::build };
    let lhs_wins = beats_or_is_nan(rewriter, lhs, rhs);
    let winner = Select::build(rewriter, lhs_wins, lhs, rhs);
    // That is right if the right side is never NaN and may win every tie, as the 0 of a ReLU is.
    let wins_ties =
        |lane: Float| !lane.is_nan() && (!lane.is_zero() || lane.is_negative() != is_max);
    if lanes::all(rewriter, op.operands(rewriter)[1], wins_ties) {
        return Ok(winner);
    }
    // The sum is NaN if either side is, and of two zeros it is the greater.
    let special = if is_max {
        exact(rewriter, FAdd::KIND, &[lhs, rhs])
    } else {
        let negated = exact(rewriter, FNegate::KIND, &[lhs]);
        let greater_negation = exact(rewriter, FSub::KIND, &[negated, rhs]);
        exact(rewriter, FNegate::KIND, &[greater_negation])
    };
    let ty = lhs.ty(rewriter);
    let zero = Constant::float(rewriter, ty, 0.0);
    let [lhs_is_zero, rhs_is_zero] = [lhs, rhs].map(|side| FOrdEqual::build(rewriter, side, zero));
    let are_zeros = LogicalAnd::build(rewriter, lhs_is_zero, rhs_is_zero);
    let rhs_is_nan = IsNan::build(rewriter, rhs);
    let is_special = LogicalOr::build(rewriter, are_zeros, rhs_is_nan);
    Ok(Select::build(rewriter, is_special, special, winner))
}
