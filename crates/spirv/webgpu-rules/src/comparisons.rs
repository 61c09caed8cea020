//! Testing and comparing floats by their bits.
//!
//! WGSL may assume that no float is NaN or infinite. It has no test for either, and naga takes an
//! unordered comparison for an ordered one.

use gyre_ir_core::{Builder, Ir, OpKind, Type, Value};
use gyre_rewrite_driver::{PatternSet, WalkDriver, lanes};
use gyre_spirv_dialect::ops::*;

const INFINITY_BITS: i64 = 0x7F80_0000;

/// An ordered comparison, its unordered twin, and that of [`rank`]s which does their work.
const COMPARISONS: [[OpKind; 3]; 6] = [
    [FOrdEqual::KIND, FUnordEqual::KIND, IEqual::KIND],
    [FOrdNotEqual::KIND, FUnordNotEqual::KIND, INotEqual::KIND],
    [FOrdLessThan::KIND, FUnordLessThan::KIND, SLessThan::KIND],
    [FOrdLessThanEqual::KIND, FUnordLessThanEqual::KIND, SLessThanEqual::KIND],
    [FOrdGreaterThan::KIND, FUnordGreaterThan::KIND, SGreaterThan::KIND],
    [FOrdGreaterThanEqual::KIND, FUnordGreaterThanEqual::KIND, SGreaterThanEqual::KIND],
];

/// It leaves common subexpressions and arithmetic on constants to the optimizer.
pub fn compare_bits(ir: &mut Ir, module: Module) {
    let mut patterns = PatternSet::new();
    patterns
        .add(compare)
        .add(|b, op: IsNan| classify(b, UGreaterThan::build, op.operands(b)[0]))
        .add(|b, op: IsInf| classify(b, IEqual::build, op.operands(b)[0]));
    WalkDriver { patterns: &patterns }.run(ir, *module);
}

fn compare(b: &mut Builder, op: FloatComparison) -> Option<Value> {
    let kind = op.kind(b);
    let &[ordered, _, of_ranks] = COMPARISONS.iter().find(|row| row.contains(&kind))?;
    let lhs = op.lhs(b);
    let rhs = op.rhs(b);
    let ty = op.result(b).ty(b);
    let ranks = [rank(b, lhs)?, rank(b, rhs)?];
    let holds = b.build(of_ranks, &ranks, ty);
    let lhs_is_nan = classify(b, UGreaterThan::build, lhs)?;
    let rhs_is_nan = classify(b, UGreaterThan::build, rhs)?;
    let is_unordered = LogicalOr::build(b, lhs_is_nan, rhs_is_nan);
    if kind != ordered {
        return Some(LogicalOr::build(b, holds, is_unordered));
    }
    let is_ordered = LogicalNot::build(b, is_unordered);
    Some(LogicalAnd::build(b, holds, is_ordered))
}

/// Compares the bits of a float's magnitude with those of infinity.
fn classify(
    b: &mut Builder,
    compare: fn(&mut Builder, Value, Value) -> Value,
    float: Value,
) -> Option<Value> {
    let bits = bits(b, float)?;
    let magnitude = magnitude(b, bits);
    let infinity = like(b, bits, INFINITY_BITS);
    Some(compare(b, magnitude, infinity))
}

/// A signed integer that is ordered as a float is. Both zeros have the rank 0.
fn rank(b: &mut Builder, float: Value) -> Option<Value> {
    let bits = bits(b, float)?;
    let magnitude = magnitude(b, bits);
    let zero = like(b, bits, 0);
    let is_negative = SLessThan::build(b, bits, zero);
    let negated = ISub::build(b, zero, magnitude);
    Some(Select::build(b, is_negative, negated, magnitude))
}

/// The bits of an `f32`, the only float that the target has.
fn bits(b: &mut Builder, float: Value) -> Option<Value> {
    if float.ty(b).scalar(b) != Type::F32 {
        return None;
    }
    let words = float.ty(b).with_scalar(b, Type::I32);
    Some(match lanes::evaluate(b, [float], words, |[bits]: [u64; 1]| Some(bits)) {
        Some(known) => Constant::build(b, known, words),
        None => Bitcast::build(b, float, words),
    })
}

fn magnitude(b: &mut Builder, bits: Value) -> Value {
    let mask = like(b, bits, i32::MAX.into());
    BitwiseAnd::build(b, bits, mask)
}

fn like(b: &mut Builder, other: Value, number: i64) -> Value {
    let ty = other.ty(b);
    Constant::integer(b, ty, number)
}
