//! What is known about an index from the few ops that compute it.

use gyre_arith::*;
use gyre_gpu::{BlockDim, Coordinate, Func, ThreadId};
use gyre_integer_ranges::{Interval, Operator};
use gyre_ir_core::{Ir, Op, OpKind, Value};
use gyre_scf::For;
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
    if depth == 0 {
        return unknown;
    }
    let of = |operand| interval(ir, operand, depth - 1);
    let Some(op) = index.defining_op(ir) else {
        let Some(counting) = loop_counted_by(ir, index) else { return unknown };
        let min = of(counting.lower(ir)).min;
        return Interval { min, max: of(counting.upper(ir)).max.saturating_sub(1).max(min) };
    };
    match (operator_of(ir, op), op.operands(ir)) {
        (Some(operator), &[lhs, rhs]) => operator.apply_without_wrapping(of(lhs), of(rhs)),
        (_, &[_, on_true, on_false]) if op.is::<Select>(ir) => of(on_true).union(of(on_false)),
        (_, &[lhs, rhs]) => match rounded_divisor(ir, op, rhs) {
            Some(divisor) => {
                let Interval { min, max } = of(lhs);
                let rounds_up = op.is::<CeilDivSI>(ir) && max.rem_euclid(divisor) != 0;
                let max = max.div_euclid(divisor) + i64::from(rounds_up);
                Interval { min: min.div_euclid(divisor), max }
            }
            None => unknown,
        },
        _ => within_block(ir, op).unwrap_or(unknown),
    }
}

fn loop_counted_by(ir: &Ir, index: Value) -> Option<For> {
    let owner = index.block(ir)?.parent(ir)?.get::<For>(ir)?;
    Some(owner).filter(|owner| owner.induction_variable(ir) == index && !owner.unsigned(ir))
}

/// The positive constant that an op divides by, if it rounds down or up, as affine maps do.
fn rounded_divisor(ir: &Ir, op: Op, rhs: Value) -> Option<i64> {
    let rhs = number(ir, rhs)?;
    if op.is::<ShRSI>(ir) {
        return (rhs < 31).then(|| 1 << rhs);
    }
    Some(rhs).filter(|&rhs| rhs > 0 && (op.is::<FloorDivSI>(ir) || op.is::<CeilDivSI>(ir)))
}

/// The interval of a thread's id, or of the size of its block.
fn within_block(ir: &Ir, op: Op) -> Option<Interval> {
    let axis = op.get::<Coordinate>(ir)?.dimension(ir) as usize;
    let size = i64::from(op.enclosing::<Func>(ir)?.stated_block_size(ir)?[axis]);
    if op.is::<ThreadId>(ir) {
        return Some(Interval::up_to((size - 1).max(0)));
    }
    op.is::<BlockDim>(ir).then(|| Interval::exactly(size))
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
