//! Simplifications of floating-point arithmetic. They keep NaN and the sign of zero.

use gyre_ir_core::{Builder, Float, Ir, OpView, Registry, SingleOp, Value};
use gyre_rewrite_driver::{Folded, Rules, lanes};

use super::{operands, operands_of, poisoned};
use crate::*;

pub(super) fn register(r: &mut Registry) {
    fold_by::<AddF>(r, Float::add, |k| k.is_zero() && k.is_negative());
    fold_by::<SubF>(r, Float::sub, |k| k.is_zero() && !k.is_negative());
    fold_by::<MulF>(r, Float::mul, |k| k.to_f64() == 1.0);
    fold_by::<DivF>(r, Float::div, |k| k.to_f64() == 1.0);
    fold_by::<RemF>(r, Float::rem, |_| false);
    fold_by::<MaximumF>(r, Float::maximum, |k| k.is_infinite() && k.is_negative());
    fold_by::<MinimumF>(r, Float::minimum, |k| k.is_infinite() && !k.is_negative());
    fold_by::<MaxNumF>(r, Float::maxnum, Float::is_nan);
    fold_by::<MinNumF>(r, Float::minnum, Float::is_nan);
    r.fold(idempotent::<MaximumF>).fold(idempotent::<MinimumF>);
    r.fold(idempotent::<MaxNumF>).fold(idempotent::<MinNumF>);
    r.fold(negate).fold(multiply_by_zero);
    r.canonicalize(cancel_negations::<MulF>).canonicalize(cancel_negations::<DivF>);
}

/// Adds the fold of a binary op, from what it computes and from the `k` with x ∘ k = x.
fn fold_by<V: SingleOp>(
    registry: &mut Registry,
    compute: fn(Float, Float) -> Option<Float>,
    is_neutral: fn(Float) -> bool,
) {
    registry.fold(move |ir, op: V| {
        let pair @ [lhs, rhs] = operands(ir, op);
        rhs.constant(ir)?;
        if lanes::uniform(ir, rhs).is_some_and(is_neutral) {
            return Some(Folded::Value(lhs));
        }
        let computed = lanes::evaluate(ir, pair, lhs.ty(ir), |[a, b]| compute(a, b));
        computed.or_else(|| poisoned(ir, op.op())).map(Folded::from)
    });
}

/// x ∘ x = x
fn idempotent<V: SingleOp>(ir: &Ir, op: V) -> Option<Value> {
    let [lhs, rhs] = operands(ir, op);
    (lhs == rhs).then_some(lhs)
}

/// -(-x) = x
fn negate(ir: &Ir, op: NegF) -> Option<Folded> {
    let input = op.input(ir);
    match operands_of::<NegF, 1>(ir, input) {
        Some([x]) => Some(x.into()),
        None => {
            lanes::evaluate(ir, [input], input.ty(ir), |[x]: [Float; 1]| Some(-x)).map(Into::into)
        }
    }
}

/// x * 0 = 0, without NaN and signed zeros
fn multiply_by_zero(ir: &Ir, op: MulF) -> Option<Value> {
    let zero = Some(op.rhs(ir)).filter(|&rhs| lanes::all(ir, rhs, Float::is_zero))?;
    op.fastmath(ir).contains(FastMath::NO_NANS | FastMath::NO_SIGNED_ZEROS).then_some(zero)
}

/// -x ∘ -y = x ∘ y
fn cancel_negations<V: SingleOp>(b: &mut Builder, op: V) -> Option<()> {
    let op = FloatBinary::assume(op.op());
    let [x] = operands_of::<NegF, 1>(b, op.lhs(b))?;
    let [y] = operands_of::<NegF, 1>(b, op.rhs(b))?;
    b.set_operand(*op, 0, x);
    b.set_operand(*op, 1, y);
    Some(())
}
