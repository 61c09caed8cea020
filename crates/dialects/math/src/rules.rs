//! The folds of `math`. They compute with `libm`, so that every host gives the same bits.

use gyre_arith::rules::{evaluate_integers, operands};
use gyre_ir_core::{Attr, Float, FloatFormat, Int, Ir, OpView, Registry, SingleOp};
use gyre_rewrite_driver::Rules;
use gyre_rewrite_driver::lanes::{self, Lane};

use crate::*;

pub(crate) fn register(r: &mut Registry) {
    unary::<Ceil>(r, libm::ceil);
    unary::<Floor>(r, libm::floor);
    unary::<Trunc>(r, libm::trunc);
    unary::<Round>(r, libm::round);
    unary::<RoundEven>(r, libm::roundeven);
    unary::<Sqrt>(r, libm::sqrt);
    unary::<Exp>(r, libm::exp);
    unary::<Exp2>(r, libm::exp2);
    unary::<ExpM1>(r, libm::expm1);
    unary::<Log>(r, libm::log);
    unary::<Log2>(r, libm::log2);
    unary::<Log10>(r, libm::log10);
    unary::<Log1p>(r, libm::log1p);
    unary::<Sin>(r, libm::sin);
    unary::<Cos>(r, libm::cos);
    unary::<Tan>(r, libm::tan);
    unary::<Asin>(r, libm::asin);
    unary::<Acos>(r, libm::acos);
    unary::<Atan>(r, libm::atan);
    unary::<Sinh>(r, libm::sinh);
    unary::<Cosh>(r, libm::cosh);
    unary::<Tanh>(r, libm::tanh);
    unary::<Asinh>(r, libm::asinh);
    // `libm` gives a number for some that are far below 0.
    unary::<Acosh>(r, |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) });
    unary::<Atanh>(r, libm::atanh);
    unary::<Erf>(r, libm::erf);
    unary::<Erfc>(r, libm::erfc);
    r.fold(|ir, op: Atan2| floats(ir, op, |all| in_f64(all, |[y, x]| libm::atan2(y, x))));
    r.fold(|ir, op: PowF| floats(ir, op, |all| in_f64(all, |[x, y]| libm::pow(x, y))));
    r.fold(|ir, op: AbsF| floats(ir, op, |[x]| Some(x.abs())));
    r.fold(|ir, op: CopySign| floats(ir, op, |[x, sign]| Some(x.copysign(sign))));

    r.fold(|ir, op: IsNaN| floats(ir, op, |[x]| Some(x.is_nan())));
    r.fold(|ir, op: IsInf| floats(ir, op, |[x]| Some(x.is_infinite())));
    r.fold(|ir, op: IsFinite| floats(ir, op, |[x]| Some(!x.is_nan() && !x.is_infinite())));
    r.fold(|ir, op: IsNormal| floats(ir, op, |[x]| is_normal(x)));

    r.fold(|ir, op: AbsI| integers(ir, op, |[x], _| Some(x.abs())));
    count::<CountLeadingZeros>(r, Int::leading_zeros);
    count::<CountTrailingZeros>(r, Int::trailing_zeros);
    count::<CtPop>(r, Int::count_ones);
    r.fold(|ir, op: IPowI| integers(ir, op, |[base, exponent], _| power(base, exponent)));
}

#[inline]
fn floats<const N: usize, R: Lane>(
    ir: &Ir,
    op: impl OpView,
    compute: impl Fn([Float; N]) -> Option<R>,
) -> Option<Attr> {
    lanes::evaluate(ir, operands(ir, op), op.op().result(ir).ty(ir), compute)
}

#[inline]
fn integers<const N: usize>(
    ir: &Ir,
    op: impl OpView,
    compute: impl Fn([Int; N], u32) -> Option<Int>,
) -> Option<Attr> {
    evaluate_integers(ir, operands(ir, op), op.op().result(ir).ty(ir), compute)
}

fn unary<V: SingleOp>(registry: &mut Registry, function: fn(f64) -> f64) {
    let fold = move |ir: &Ir, op| floats(ir, op, |all| in_f64(all, |[x]| function(x)));
    registry.fold(move |ir, op: V| fold(ir, op.op()));
}

fn count<V: SingleOp>(registry: &mut Registry, count: fn(Int) -> u32) {
    registry.fold(move |ir, op: V| {
        integers(ir, op, |[x], width| Some(Int::new(count(x).into(), width)))
    });
}

/// Whether a format has IEEE 754's infinities and subnormals, and all its values are `f64`s.
fn is_standard(format: FloatFormat) -> bool {
    use FloatFormat::*;
    matches!(format, F16 | BF16 | F32 | F64)
}

/// Computes in `f64` and rounds. Outside a function's domain, the result is left to the target.
fn in_f64<const N: usize>(all: [Float; N], function: impl Fn([f64; N]) -> f64) -> Option<Float> {
    let format = Some(all[0].format()).filter(|&format| is_standard(format))?;
    let result = function(all.map(Float::to_f64));
    (!result.is_nan()).then(|| Float::from_f64(format, result))
}

fn is_normal(x: Float) -> Option<bool> {
    let exponent = x.abs().bits() >> (x.format().precision() - 1);
    is_standard(x.format()).then(|| exponent != 0 && !x.is_nan() && !x.is_infinite())
}

/// A negative exponent gives one over the power, rounded toward zero.
fn power(base: Int, exponent: Int) -> Option<Int> {
    let (zero, one) = (Int::zero(base.width()), Int::one(base.width()));
    if exponent.is_negative() && !base.is_one() && !base.is_all_ones() {
        return (!base.is_zero()).then_some(zero);
    }
    let bits = (0..exponent.width()).rev().map(|bit| exponent.unsigned() >> bit & 1 == 1);
    Some(bits.fold(one, |power, is_set| power * power * if is_set { base } else { one }))
}
