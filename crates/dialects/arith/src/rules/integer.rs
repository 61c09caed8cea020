//! Simplifications of integer arithmetic.

use gyre_ir_core::{Builder, Int, Ir, Registry, SingleOp, Value};
use gyre_rewrite_driver::laws::{Law::*, Special::*};
use gyre_rewrite_driver::{Folded, Rules, lanes};

use super::laws::{IntegerRows, gather_constants};
use super::{evaluate_integers, operands, operands_of};
use crate::*;

pub(crate) fn binary_ops(rows: &mut impl IntegerRows) {
    rows.row::<AddI>(|a, b| Some(a + b), &[Neutral(Zero)]);
    rows.row::<SubI>(|a, b| Some(a - b), &[Neutral(Zero), SelfCancelling]);
    rows.row::<MulI>(|a, b| Some(a * b), &[Neutral(One), Absorbing(Zero)]);
    rows.row::<DivUI>(Int::udiv, &[Neutral(One)]);
    rows.row::<DivSI>(Int::sdiv, &[Neutral(One)]);
    rows.row::<CeilDivUI>(Int::ceil_udiv, &[Neutral(One)]);
    rows.row::<CeilDivSI>(Int::ceil_sdiv, &[Neutral(One)]);
    rows.row::<FloorDivSI>(Int::floor_sdiv, &[Neutral(One)]);
    rows.row::<RemUI>(Int::urem, &[ZeroWith(One)]);
    rows.row::<RemSI>(Int::srem, &[ZeroWith(One)]);
    rows.row::<ShLI>(Int::shl, &[Neutral(Zero)]);
    rows.row::<ShRUI>(Int::lshr, &[Neutral(Zero)]);
    rows.row::<ShRSI>(Int::ashr, &[Neutral(Zero)]);
    rows.row::<AndI>(|a, b| Some(a & b), &[Neutral(AllOnes), Absorbing(Zero), Idempotent]);
    rows.row::<OrI>(|a, b| Some(a | b), &[Neutral(Zero), Absorbing(AllOnes), Idempotent]);
    rows.row::<XOrI>(|a, b| Some(a ^ b), &[Neutral(Zero), SelfCancelling]);
    rows.row::<MaxUI>(|a, b| Some(a.umax(b)), &[Neutral(Zero), Absorbing(AllOnes), Idempotent]);
    rows.row::<MinUI>(|a, b| Some(a.umin(b)), &[Neutral(AllOnes), Absorbing(Zero), Idempotent]);
    let laws = &[Neutral(SignedMin), Absorbing(SignedMax), Idempotent];
    rows.row::<MaxSI>(|a, b| Some(a.smax(b)), laws);
    let laws = &[Neutral(SignedMax), Absorbing(SignedMin), Idempotent];
    rows.row::<MinSI>(|a, b| Some(a.smin(b)), laws);
}

pub(super) fn register(r: &mut Registry) {
    binary_ops(r);
    r.fold(add_back).fold(subtract_again).fold(xor_again).fold(and_again);
    r.fold(|ir, op: DivUI| divide_again(ir, *op, Overflow::NO_UNSIGNED_WRAP));
    r.fold(|ir, op: DivSI| divide_again(ir, *op, Overflow::NO_SIGNED_WRAP));
    r.fold(|ir, op: AndI| with_complement(ir, *op, 0));
    r.fold(|ir, op: OrI| with_complement(ir, *op, u64::MAX));
    r.fold(add_extended);
    r.fold(|ir, op: MulSIExtended| multiply_extended(ir, *op, Int::smul_high));
    r.fold(|ir, op: MulUIExtended| multiply_extended(ir, *op, Int::umul_high));
    r.fold(multiply_extended_by_one);

    gather_constants::<MulI>(r, |a, b| Some(a * b));
    r.canonicalize(gather_offsets::<AddI>).canonicalize(gather_offsets::<SubI>);
    r.canonicalize(add_negation).canonicalize(subtract_minuend);
    r.canonicalize(low_half_only::<AddUIExtended, AddI>);
    r.canonicalize(low_half_only::<MulSIExtended, MulI>);
    r.canonicalize(low_half_only::<MulUIExtended, MulI>);
}

/// The first result of `rule`, on a pair as it is and swapped.
#[inline]
fn either_way<T>([a, b]: [Value; 2], rule: impl Fn(Value, Value) -> Option<T>) -> Option<T> {
    rule(a, b).or_else(|| rule(b, a))
}

/// The one of a pair that is left when `taken` is removed.
#[inline]
fn other(pair: [Value; 2], taken: Value) -> Option<Value> {
    either_way(pair, |a, b| (b == taken).then_some(a))
}

/// (x - y) + y = x
fn add_back(ir: &Ir, op: AddI) -> Option<Value> {
    either_way(operands(ir, op), |difference, addend| {
        let [x, y] = operands_of::<SubI, 2>(ir, difference)?;
        (y == addend).then_some(x)
    })
}

/// (x + y) - y = x
fn subtract_again(ir: &Ir, op: SubI) -> Option<Value> {
    other(operands_of::<AddI, 2>(ir, op.lhs(ir))?, op.rhs(ir))
}

/// (x ^ y) ^ y = x
fn xor_again(ir: &Ir, op: XOrI) -> Option<Value> {
    either_way(operands(ir, op), |inner, y| other(operands_of::<XOrI, 2>(ir, inner)?, y))
}

/// (x & y) & y = x & y
fn and_again(ir: &Ir, op: AndI) -> Option<Value> {
    either_way(operands(ir, op), |inner, y| {
        operands_of::<AndI, 2>(ir, inner)?.contains(&y).then_some(inner)
    })
}

/// (x * y) / y = x, if the product can't wrap
fn divide_again(ir: &Ir, op: ExactBinary, no_wrap: Overflow) -> Option<Value> {
    let product = op.lhs(ir).defined_by::<MulI>(ir)?;
    other(operands(ir, product), op.rhs(ir)).filter(|_| product.overflow(ir).contains(no_wrap))
}

/// x & ~x = 0, and x | ~x = -1
fn with_complement(ir: &Ir, op: IntBinary, bits: u64) -> Option<Folded> {
    either_way(operands(ir, op), |x, complement| {
        let [input, mask] = operands_of::<XOrI, 2>(ir, complement)?;
        (input == x && AllOnes.is(ir, mask)).then(|| lanes::splat(ir, x.ty(ir), bits))?
    })
    .map(Folded::from)
}

/// x + 0 = x, without a carry
fn add_extended(ir: &Ir, op: AddUIExtended) -> Option<[Folded; 2]> {
    let (pair @ [lhs, rhs], flag) = (operands(ir, op), op.overflow(ir).ty(ir));
    if Zero.is(ir, rhs) {
        return Some([lhs.into(), lanes::splat(ir, flag, false)?.into()]);
    }
    let sum = evaluate_integers(ir, pair, lhs.ty(ir), |[a, b], _| Some(a + b))?;
    let carry = |[a, b]: [Int; 2], _| Some(Int::from_bool(a.carrying_add(b).1));
    Some([sum.into(), evaluate_integers(ir, pair, flag, carry)?.into()])
}

/// x * 0 = 0, in both halves
fn multiply_extended(ir: &Ir, op: MulExtended, high: fn(Int, Int) -> Int) -> Option<[Folded; 2]> {
    let pair @ [_, rhs] = operands(ir, op);
    if Zero.is(ir, rhs) {
        return Some([rhs.into(), rhs.into()]);
    }
    let half = |f: fn(Int, Int) -> Int| {
        evaluate_integers(ir, pair, rhs.ty(ir), |[a, b], _| Some(f(a, b))).map(Folded::from)
    };
    Some([half(|a, b| a * b)?, half(high)?])
}

/// x * 1 = x, with an unsigned high half of 0
fn multiply_extended_by_one(ir: &Ir, op: MulUIExtended) -> Option<[Folded; 2]> {
    let [x, _] = Some(operands(ir, op)).filter(|&[_, one]| One.is(ir, one))?;
    Some([x.into(), lanes::splat(ir, x.ty(ir), 0u64)?.into()])
}

/// A sum or difference with one constant operand, as `±variable ± constant`.
struct Offset {
    variable: Value,
    negates_variable: bool,
    constant: Value,
    negates_constant: bool,
}

impl Offset {
    fn of(ir: &Ir, value: Value) -> Option<Self> {
        let op = value.defining_op(ir).filter(|op| op.is::<AddI>(ir) || op.is::<SubI>(ir))?;
        let ([lhs, rhs], is_difference) = (operands(ir, op), op.is::<SubI>(ir));
        let is_last = rhs.constant(ir).is_some();
        let (variable, constant) = if is_last { (lhs, rhs) } else { (rhs, lhs) };
        let (negates_variable, negates_constant) =
            (is_difference && !is_last, is_difference && is_last);
        constant.constant(ir)?;
        Some(Self { variable, negates_variable, constant, negates_constant })
    }
}

/// ±(±x ± c) ± d = ±x + e
fn gather_offsets<V: SingleOp>(b: &mut Builder, op: V) -> Option<Value> {
    let outer = Offset::of(b, op.op().result(b))?;
    let inner = Offset::of(b, outer.variable)?;
    let signed = |int: Int, is_negated| if is_negated { -int } else { int };
    let (x, constants) = (inner.variable, [inner.constant, outer.constant]);
    let sum = evaluate_integers(b, constants, x.ty(b), |[c, d], _| {
        let c = signed(c, inner.negates_constant != outer.negates_variable);
        Some(c + signed(d, outer.negates_constant))
    })?;
    let sum = Constant::build(b, sum);
    let is_negated = inner.negates_variable != outer.negates_variable;
    Some(if is_negated { SubI::build(b, sum, x) } else { AddI::build(b, x, sum) })
}

/// x + y * -1 = x - y
fn add_negation(b: &mut Builder, op: AddI) -> Option<Value> {
    let (x, y) = either_way(operands(b, op), |x, product| {
        let [y, factor] = operands_of::<MulI, 2>(b, product)?;
        AllOnes.is(b, factor).then_some((x, y))
    })?;
    Some(SubI::build(b, x, y))
}

/// (x - y) - x = 0 - y
fn subtract_minuend(b: &mut Builder, op: SubI) -> Option<Value> {
    let [_, y] = operands_of::<SubI, 2>(b, op.lhs(b)).filter(|&[x, _]| x == op.rhs(b))?;
    let zero = Constant::build(b, lanes::splat(b, y.ty(b), 0u64)?);
    Some(SubI::build(b, zero, y))
}

/// An extended op whose second result is unused is the plain one.
fn low_half_only<Extended: SingleOp, Plain: SingleOp>(b: &mut Builder, op: Extended) -> Option<()> {
    let (op, pair) = (op.op(), operands::<2>(b, op));
    op.results(b).get(1).filter(|high| !high.is_used(b))?;
    let (old, ty) = (op.result(b), pair[0].ty(b));
    let new = b.build(Plain::KIND, &pair, ty);
    b.replace_uses(old, new);
    b.erase_op(op);
    Some(())
}
