//! What is known about an index from the few ops that compute it.

use gyre_arith::*;
use gyre_integer_ranges::{Interval, Operator};
use gyre_ir_core::{Ir, Op, OpKind, Value};
use gyre_shapes::Mixed;

/// How many ops back these functions look.
const DEPTH: u32 = 8;

const OPERATORS: &[(OpKind, Operator)] = &[
    (AddI::KIND, Operator::Add),
    (SubI::KIND, Operator::Subtract),
    (MulI::KIND, Operator::Multiply),
    (DivSI::KIND, Operator::SignedDivide),
    (DivUI::KIND, Operator::Divide),
    (RemSI::KIND, Operator::SignedRemainder),
    (RemUI::KIND, Operator::Remainder),
    (ShLI::KIND, Operator::ShiftLeft),
    (ShRUI::KIND, Operator::ShiftRight),
    (AndI::KIND, Operator::And),
    (MinSI::KIND, Operator::SignedMin),
    (MaxSI::KIND, Operator::SignedMax),
    (MinUI::KIND, Operator::Min),
];

fn operator_of(ir: &Ir, op: Op) -> Option<Operator> {
    OPERATORS.iter().find(|(kind, _)| *kind == op.kind(ir)).map(|&(_, operator)| operator)
}

/// A constant that is the same in any width of `index`.
fn number(ir: &Ir, value: Value) -> Option<i64> {
    Mixed::Dynamic(value).simplified(ir).extent().as_static()
}

/// A number that a size never exceeds. One that doesn't fit every `index` is of no use.
pub(crate) fn upper_bound(ir: &Ir, size: Value) -> Option<i64> {
    Some(interval(ir, size, DEPTH).max).filter(|&max| max <= i32::MAX.into())
}

fn interval(ir: &Ir, index: Value, depth: u32) -> Interval {
    if let Some(number) = number(ir, index) {
        return Interval::exactly(number);
    }
    let unknown = Interval::of_width(64);
    let Some(op) = index.defining_op(ir).filter(|_| depth > 0) else { return unknown };
    let of = |operand| interval(ir, operand, depth - 1);
    match (operator_of(ir, op), op.operands(ir)) {
        (Some(operator), &[lhs, rhs]) => operator.apply_without_wrapping(of(lhs), of(rhs)),
        (_, &[_, on_true, on_false]) if op.is::<Select>(ir) => of(on_true).union(of(on_false)),
        _ => unknown,
    }
}

/// How many of the lowest bits of an index are known to be zero.
pub(crate) fn trailing_zeros(ir: &Ir, index: Value) -> u32 {
    zeros_within(ir, index, DEPTH)
}

fn zeros_within(ir: &Ir, index: Value, depth: u32) -> u32 {
    if let Some(number) = number(ir, index) {
        return number.trailing_zeros();
    }
    let Some(op) = index.defining_op(ir).filter(|_| depth > 0) else { return 0 };
    let of = |operand| zeros_within(ir, operand, depth - 1);
    match (operator_of(ir, op), op.operands(ir)) {
        (Some(operator), &[lhs, rhs]) => {
            operator.trailing_zeros(|| of(lhs), || of(rhs), number(ir, rhs))
        }
        (_, &[_, on_true, on_false]) if op.is::<Select>(ir) => of(on_true).min(of(on_false)),
        _ => 0,
    }
}
