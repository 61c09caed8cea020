//! Converting to a narrow float by way of `f32`, with the result of rounding once.
//!
//! The first step *rounds to odd*: of the two neighbours of an inexact number, it takes the one
//! whose last bit is set. That is never a tie for the second step, and stays on the right side of
//! each.

use gyre_arith::{
    AddI, AndI, Bitcast, CmpF, ExtF, FPToUI, FloatPredicate, MulF, OrI, SIToFP, Select, ShRUI,
    SubI, TruncF, XOrI, cast_lanes,
};
use gyre_ir_core::{Builder, Context, FloatFormat, OpKind, Type, Value};
use gyre_math as math;

use crate::bits::{constant_like, with};

const F32_PRECISION: u32 = 24;

/// Whether rounding a number to `f32`, and that to a narrow float, can miss the nearest one.
pub fn may_round_twice(cx: &Context, from: Type, to: Type) -> bool {
    let from = from.scalar(cx);
    let to = to.scalar(cx);
    if from == Type::F64 {
        return to.bit_width(cx).is_some_and(|width| width < 32);
    }
    // An integer that `f32` rounds overflows the other narrow floats.
    matches!(from, Type::I32 | Type::I64) && to == Type::float(FloatFormat::BF16)
}

/// An `f64`, `i32` or `i64` as an `f32`, rounded to odd. `kind` is the op that converts it.
///
/// # Panics
/// If `kind` converts integers, and the value is none of a fixed width.
pub fn to_odd_f32(b: &mut Builder, kind: OpKind, value: Value) -> Value {
    if kind == TruncF::KIND {
        return narrow_to_odd(b, value);
    }
    let size = if kind == SIToFP::KIND { math::AbsI::build(b, value) } else { value };
    let width = value.ty(b).scalar(b).bit_width(b).expect("it is an integer");
    let all_bits = u64::MAX >> (64 - width);
    let nonzero = with(b, OrI::KIND, size, 1_u32);
    let leading_zeros = math::CountLeadingZeros::build(b, nonzero);
    let most_dropped = constant_like(b, value, all_bits >> F32_PRECISION);
    let dropped_mask = ShRUI::build(b, most_dropped, leading_zeros);

    // The sum carries into the last bit that is kept if any dropped bit is set.
    let dropped = AndI::build(b, value, dropped_mask);
    let sticky = AddI::build(b, dropped, dropped_mask);
    let marked = OrI::build(b, value, sticky);
    let kept_mask = with(b, XOrI::KIND, dropped_mask, all_bits);
    let odd = AndI::build(b, marked, kept_mask);
    let ty = value.ty(b).with_scalar(b, Type::F32);
    b.build(kind, &[odd], ty)
}

fn narrow_to_odd(b: &mut Builder, wide: Value) -> Value {
    let size = math::AbsF::build(b, wide);
    let neighbour = cast_lanes(b, TruncF::build, wide, Type::F32);
    let neighbour_bits = cast_lanes(b, Bitcast::build, neighbour, Type::I32);
    let neighbour_size = math::AbsF::build(b, neighbour);
    let neighbour_size = cast_lanes(b, ExtF::build, neighbour_size, Type::F64);
    let is_outer = CmpF::build(b, neighbour_size, size, FloatPredicate::Ogt);
    let previous = with(b, SubI::KIND, neighbour_bits, 1_u32);
    let inner = Select::build(b, is_outer, previous, neighbour_bits);
    let normal = mark_if_unequal(b, inner, neighbour_size, size);

    // A driver may flush a denormal, so its bits are counted out. They matter to `bf16`.
    let least_normal = constant_like(b, size, f64::from(f32::MIN_POSITIVE).to_bits());
    let is_denormal = CmpF::build(b, size, least_normal, FloatPredicate::Olt);
    let tiny = Select::build(b, is_denormal, size, least_normal);
    let units = with(b, MulF::KIND, tiny, 2f64.powi(149).to_bits());
    let whole_units = math::Floor::build(b, units);
    let count = cast_lanes(b, FPToUI::build, whole_units, Type::I32);
    let denormal = mark_if_unequal(b, count, whole_units, units);
    let sign = with(b, AndI::KIND, neighbour_bits, 1_u32 << 31);
    let denormal = OrI::build(b, denormal, sign);

    let bits = Select::build(b, is_denormal, denormal, normal);
    cast_lanes(b, Bitcast::build, bits, Type::F32)
}

/// Sets the last bit where two floats differ.
fn mark_if_unequal(b: &mut Builder, bits: Value, lhs: Value, rhs: Value) -> Value {
    let is_inexact = CmpF::build(b, lhs, rhs, FloatPredicate::One);
    let odd = with(b, OrI::KIND, bits, 1_u32);
    Select::build(b, is_inexact, odd, bits)
}
