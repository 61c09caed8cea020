//! Simplifications of comparisons and selections.

use std::cmp::Ordering;

use gyre_ir_core::types::constraints::is_signless;
use gyre_ir_core::{Attr, Builder, Float, Int, Ir, Op, OpView, Registry, Type, Value};
use gyre_rewrite_driver::laws::Special::{AllOnes, One, Zero};
use gyre_rewrite_driver::{Rules, lanes};
use gyre_ub::Poison;

use super::cast::before_extension;
use super::{evaluate_integers, operands, operands_of};
use crate::IntPredicate::{Eq, Ne};
use crate::*;

pub(super) fn register(r: &mut Registry) {
    r.fold(|ir, op: CmpI| compare_integers(ir, *op, || op.predicate(ir))).fold(test_of_bool);
    r.fold(compare_floats);
    r.fold(select_known).fold(select_by_equality).fold(select_lanes);

    r.canonicalize(constant_last).canonicalize(negate_comparison);
    r.canonicalize(compare_narrow::<ExtUI>).canonicalize(compare_narrow::<ExtSI>);
    r.canonicalize(select_by_negation).canonicalize(select_twice).canonicalize(select_bit);
}

/// The outcome of comparing two constants, or a value with itself.
#[inline]
pub fn compare_integers(ir: &Ir, op: Op, predicate: impl Fn() -> IntPredicate) -> Option<Attr> {
    let (pair @ [lhs, rhs], ty) = (operands(ir, op), op.result(ir).ty(ir));
    if lhs == rhs {
        return lanes::splat(ir, ty, predicate().accepts(Ordering::Equal));
    }
    evaluate_integers(ir, pair, ty, |[a, b], _| Some(Int::from_bool(predicate().holds(a, b))))
}

/// (x != 0) = (x == 1) = (ext(x) != 0) = x, for a boolean
fn test_of_bool(ir: &Ir, op: CmpI) -> Option<Value> {
    let [lhs, rhs] = operands(ir, op);
    rhs.constant(ir)?;
    let extended = || operands_of::<ExtUI, 1>(ir, lhs).or_else(|| operands_of::<ExtSI, 1>(ir, lhs));
    let [x] = match op.predicate(ir) {
        Ne if Zero.is(ir, rhs) => extended().unwrap_or([lhs]),
        Eq if One.is(ir, rhs) => [lhs],
        _ => return None,
    };
    (x.ty(ir) == op.result(ir).ty(ir)).then_some(x)
}

/// One NaN decides a comparison.
fn compare_floats(ir: &Ir, op: CmpF) -> Option<Attr> {
    let (pair, ty) = (operands(ir, op), op.result(ir).ty(ir));
    if pair.iter().any(|&value| lanes::all(ir, value, Float::is_nan)) {
        return lanes::splat(ir, ty, op.predicate(ir).accepts(None));
    }
    lanes::evaluate(ir, pair, ty, |[a, b]| Some(op.predicate(ir).holds(a, b)))
}

/// c < x = x > c
fn constant_last(b: &mut Builder, op: CmpI) -> Option<()> {
    let is_constant = |value: Value| value.constant(b).is_some();
    let [c, x] = Some(operands(b, op)).filter(|&[c, x]| is_constant(c) && !is_constant(x))?;
    let predicate = op.predicate(b).swapped();
    op.set_predicate(b, predicate);
    b.set_operand(*op, 0, x);
    b.set_operand(*op, 1, c);
    Some(())
}

/// The `x` in x ^ true.
fn negation_of(ir: &Ir, value: Value) -> Option<Value> {
    let [x, mask] = operands_of::<XOrI, 2>(ir, value)?;
    AllOnes.is(ir, mask).then_some(x)
}

/// !(x < y) = x >= y
fn negate_comparison(b: &mut Builder, op: XOrI) -> Option<Value> {
    let inner = negation_of(b, op.result(b))?.defined_by::<CmpI>(b)?;
    Some(CmpI::build(b, inner.lhs(b), inner.rhs(b), inner.predicate(b).negated()))
}

/// (ext(x) == ext(y)) = (x == y)
fn compare_narrow<Ext: OpView>(b: &mut Builder, op: CmpI) -> Option<Value> {
    let [x, y] = before_extension::<Ext>(b, op)?;
    let predicate = Some(op.predicate(b)).filter(|predicate| matches!(predicate, Eq | Ne))?;
    Some(CmpI::build(b, x, y, predicate))
}

/// A selection with a constant condition, with one real choice, or of the condition itself.
fn select_known(ir: &Ir, op: Select) -> Option<Value> {
    let [condition, x, y] = operands(ir, op);
    let is_poison = |value: Value| value.defined_by::<Poison>(ir).is_some();
    match lanes::uniform(ir, condition) {
        Some(is_true) => Some(if is_true { x } else { y }),
        None if x == y || is_poison(y) => Some(x),
        None if is_poison(x) => Some(y),
        None => {
            (x.ty(ir) == condition.ty(ir) && One.is(ir, x) && Zero.is(ir, y)).then_some(condition)
        }
    }
}

/// (x == y ? x : y) = y, and (x != y ? x : y) = x
fn select_by_equality(ir: &Ir, op: Select) -> Option<Value> {
    let [condition, x, y] = operands(ir, op);
    let test = condition.defined_by::<CmpI>(ir)?;
    match test.predicate(ir) {
        _ if ![[x, y], [y, x]].contains(&operands(ir, test)) => None,
        Eq => Some(y),
        Ne => Some(x),
        _ => None,
    }
}

fn select_lanes(ir: &Ir, op: Select) -> Option<Attr> {
    let choose = |[condition, x, y]: [u64; 3]| Some(if condition & 1 == 1 { x } else { y });
    lanes::evaluate(ir, operands(ir, op), op.result(ir).ty(ir), choose)
}

/// (!c ? x : y) = (c ? y : x)
fn select_by_negation(b: &mut Builder, op: Select) -> Option<Value> {
    let [negation, x, y] = operands(b, op);
    Some(Select::build(b, negation_of(b, negation)?, y, x))
}

/// (c ? (c ? x : _) : y) = (c ? x : (c ? _ : y)) = (c ? x : y)
fn select_twice(b: &mut Builder, op: Select) -> Option<()> {
    let outer = operands::<3>(b, op);
    let (side, value) = [1, 2].into_iter().find_map(|side| {
        let inner = operands_of::<Select, 3>(b, outer[side])?;
        (inner[0] == outer[0] && inner[side] != outer[side]).then_some((side, inner[side]))
    })?;
    b.set_operand(*op, side, value);
    Some(())
}

/// (c ? 1 : 0) = extui(c), and (c ? 0 : 1) = extui(!c)
fn select_bit(b: &mut Builder, op: Select) -> Option<Value> {
    let [condition, x, y] = operands(b, op);
    let ty = Some(x.ty(b)).filter(|&ty| is_signless(b, ty))?;
    let bit = if One.is(b, x) && Zero.is(b, y) {
        condition
    } else if Zero.is(b, x) && One.is(b, y) {
        let mask = Constant::bool(b, true);
        XOrI::build(b, condition, mask)
    } else {
        return None;
    };
    Some(if ty == Type::I1 { bit } else { ExtUI::build(b, bit, ty) })
}
