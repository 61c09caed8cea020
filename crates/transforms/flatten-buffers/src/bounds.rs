//! What is known about an index from the few ops that compute it.

use gyre_arith::{AddI, AndI, MaxSI, MinSI, MinUI, MulI, RemSI, RemUI, Select, ShLI, SubI};
use gyre_ir_core::{Ir, Value};
use gyre_shapes::Mixed;

/// How many ops back these functions look.
const DEPTH: u32 = 8;

fn number(ir: &Ir, value: Value) -> Option<i64> {
    Mixed::Dynamic(value).simplified(ir).extent().as_static()
}

/// A number that an index never exceeds.
pub(crate) fn upper_bound(ir: &Ir, index: Value) -> Option<i64> {
    bound_within(ir, index, DEPTH)
}

fn bound_within(ir: &Ir, index: Value, depth: u32) -> Option<i64> {
    if let Some(number) = number(ir, index) {
        return Some(number);
    }
    let op = index.defining_op(ir).filter(|_| depth > 0)?;
    let &[.., lhs, rhs] = op.operands(ir) else { return None };
    let bound = |operand| bound_within(ir, operand, depth - 1);
    let natural = |operand| number(ir, operand).filter(|&number| number >= 0);
    if op.is::<MinSI>(ir) {
        bound(lhs).into_iter().chain(bound(rhs)).min()
    } else if op.is::<MaxSI>(ir) || op.is::<Select>(ir) {
        Some(bound(lhs)?.max(bound(rhs)?))
    } else if op.is::<MinUI>(ir) || op.is::<AndI>(ir) {
        natural(rhs).or(natural(lhs))
    } else if op.is::<RemUI>(ir) || op.is::<RemSI>(ir) {
        Some(natural(rhs)? - 1)
    } else if op.is::<AddI>(ir) {
        bound(lhs)?.checked_add(bound(rhs)?)
    } else if op.is::<MulI>(ir) {
        bound(lhs)?.checked_mul(natural(rhs)?)
    } else {
        None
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
    let &[.., lhs, rhs] = op.operands(ir) else { return 0 };
    let zeros = |operand| zeros_within(ir, operand, depth - 1);
    if op.is::<AddI>(ir) || op.is::<SubI>(ir) || op.is::<Select>(ir) {
        zeros(lhs).min(zeros(rhs))
    } else if op.is::<MulI>(ir) {
        zeros(lhs) + zeros(rhs)
    } else if op.is::<AndI>(ir) {
        zeros(lhs).max(zeros(rhs))
    } else if op.is::<ShLI>(ir) {
        zeros(lhs) + number(ir, rhs).map_or(0, |distance| distance.clamp(0, 64) as u32)
    } else {
        0
    }
}
