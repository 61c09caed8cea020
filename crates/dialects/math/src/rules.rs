//! The folds of `math`. They compute with `libm`, so that every host gives the same bits.

use gyre_arith::rules::{evaluate_integers, operands};
use gyre_ir_core::{Attr, Float, FloatFormat, Int, Ir, OpView, Registry, SingleOp};
use gyre_rewrite_driver::Rules;
use gyre_rewrite_driver::lanes::{self, Lane};

use crate::*;

/// What takes the rows of functions: the registry for its folds, and the interpreter.
pub(crate) trait FunctionRows {
    fn row<V: SingleOp>(&mut self, function: fn(f64) -> f64);
}

pub(crate) fn functions(rows: &mut impl FunctionRows) {
    rows.row::<Ceil>(libm::ceil);
    rows.row::<Floor>(libm::floor);
    rows.row::<Trunc>(libm::trunc);
    rows.row::<Round>(libm::round);
    rows.row::<RoundEven>(libm::roundeven);
    rows.row::<Sqrt>(libm::sqrt);
    rows.row::<Exp>(libm::exp);
    rows.row::<Exp2>(libm::exp2);
    rows.row::<ExpM1>(libm::expm1);
    rows.row::<Log>(libm::log);
    rows.row::<Log2>(libm::log2);
    rows.row::<Log10>(libm::log10);
    rows.row::<Log1p>(libm::log1p);
    rows.row::<Sin>(libm::sin);
    rows.row::<Cos>(libm::cos);
    rows.row::<Tan>(libm::tan);
    rows.row::<Asin>(libm::asin);
    rows.row::<Acos>(libm::acos);
    rows.row::<Atan>(libm::atan);
    rows.row::<Sinh>(libm::sinh);
    rows.row::<Cosh>(libm::cosh);
    rows.row::<Tanh>(libm::tanh);
    rows.row::<Asinh>(libm::asinh);
    // `libm` gives a number for some that are far below 0.
    rows.row::<Acosh>(|x| if x < 1.0 { f64::NAN } else { libm::acosh(x) });
    rows.row::<Atanh>(libm::atanh);
    rows.row::<Erf>(libm::erf);
    rows.row::<Erfc>(libm::erfc);
}

pub(crate) fn register(r: &mut Registry) {
    functions(r);
    r.fold(|ir, op: Atan2| floats(ir, op, |all| in_f64(all, |[y, x]| libm::atan2(y, x))));
    r.fold(|ir, op: PowF| floats(ir, op, |all| in_f64(all, |[x, y]| libm::pow(x, y))));
    r.fold(|ir, op: AbsF| floats(ir, op, |[x]| Some(x.abs())));
    r.fold(|ir, op: CopySign| floats(ir, op, |[x, sign]| Some(x.copysign(sign))));

    r.fold(|ir, op: IsNaN| floats(ir, op, |[x]| Some(x.is_nan())));
    r.fold(|ir, op: IsInf| floats(ir, op, |[x]| Some(x.is_infinite())));
    r.fold(|ir, op: IsFinite| floats(ir, op, |[x]| Some(!x.is_nan() && !x.is_infinite())));
    r.fold(|ir, op: IsNormal| floats(ir, op, |[x]| is_standard(x.format()).then(|| is_normal(x))));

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

impl FunctionRows for Registry {
    fn row<V: SingleOp>(&mut self, function: fn(f64) -> f64) {
        let fold = move |ir: &Ir, op| floats(ir, op, |all| in_f64(all, |[x]| function(x)));
        self.fold(move |ir, op: V| fold(ir, op.op()));
    }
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

pub(crate) fn is_normal(x: Float) -> bool {
    let exponent = x.abs().bits() >> (x.format().precision() - 1);
    exponent != 0 && !x.is_nan() && !x.is_infinite()
}

/// A negative exponent gives one over the power, rounded toward zero.
pub(crate) fn power(base: Int, exponent: Int) -> Option<Int> {
    let (zero, one) = (Int::zero(base.width()), Int::one(base.width()));
    if exponent.is_negative() && !base.is_one() && !base.is_all_ones() {
        return (!base.is_zero()).then_some(zero);
    }
    let bits = (0..exponent.width()).rev().map(|bit| exponent.unsigned() >> bit & 1 == 1);
    Some(bits.fold(one, |power, is_set| power * power * if is_set { base } else { one }))
}
