//! Simplifications of floating-point arithmetic. They keep NaN and the sign of zero.

use gyre_ir_core::{Builder, Float, Ir, OpView, Registry, SingleOp, Value};
use gyre_rewrite_driver::{Folded, Rules, lanes};

use super::{operands, operands_of, poisoned};
use crate::*;

/// What a binary op computes, or `None` for a format without arithmetic.
pub(crate) type Compute = fn(Float, Float) -> Option<Float>;

/// What takes the rows of binary ops: the registry for its folds, and the interpreter.
pub(crate) trait FloatRows {
    /// Takes what an op computes, and a test for the `k` with x ∘ k = x.
    fn row<V: SingleOp>(&mut self, compute: Compute, is_neutral: fn(Float) -> bool);
}

pub(crate) fn binary_ops(rows: &mut impl FloatRows) {
    rows.row::<AddF>(Float::add, |k| k.is_zero() && k.is_negative());
    rows.row::<SubF>(Float::sub, |k| k.is_zero() && !k.is_negative());
    rows.row::<MulF>(Float::mul, |k| k.to_f64() == 1.0);
    rows.row::<DivF>(Float::div, |k| k.to_f64() == 1.0);
    rows.row::<RemF>(Float::rem, |_| false);
    rows.row::<MaximumF>(Float::maximum, |k| k.is_infinite() && k.is_negative());
    rows.row::<MinimumF>(Float::minimum, |k| k.is_infinite() && !k.is_negative());
    rows.row::<MaxNumF>(Float::maxnum, Float::is_nan);
    rows.row::<MinNumF>(Float::minnum, Float::is_nan);
}

pub(super) fn register(r: &mut Registry) {
    binary_ops(r);
    r.fold(idempotent::<MaximumF>).fold(idempotent::<MinimumF>);
    r.fold(idempotent::<MaxNumF>).fold(idempotent::<MinNumF>);
    r.fold(negate).fold(multiply_by_zero);
    r.canonicalize(cancel_negations::<MulF>).canonicalize(cancel_negations::<DivF>);
}

impl FloatRows for Registry {
    fn row<V: SingleOp>(&mut self, compute: Compute, is_neutral: fn(Float) -> bool) {
        self.fold(move |ir, op: V| {
            let pair @ [lhs, rhs] = operands(ir, op);
            rhs.constant(ir)?;
            if lanes::uniform(ir, rhs).is_some_and(is_neutral) {
                return Some(Folded::Value(lhs));
            }
            let computed = lanes::evaluate(ir, pair, lhs.ty(ir), |[a, b]| compute(a, b));
            computed.or_else(|| poisoned(ir, op.op())).map(Folded::from)
        });
    }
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
