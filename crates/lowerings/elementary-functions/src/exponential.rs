//! `exp` and its relatives.

use std::f64::consts::{LN_2, LOG2_E};

use gyre_spirv_conversion::Api;
use gyre_spirv_dialect::ops::{cl, gl};
use gyre_spirv_formulas::Num;

use crate::driver::has_instructions;
use crate::series::factorial;

/// ln 2 in two parts. The first has 32 bits, so that its product with an exponent is exact.
pub(crate) const LN_2_PARTS: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];

/// Beyond this, `exp` and `exp2` of an `f64` are 0 or infinite.
const SATURATED: f64 = 1100.0;

/// `e^x`.
pub fn exp(x: Num) -> Num {
    if has_instructions(x) {
        return x.apply(x.extended(gl::Exp::KIND, cl::Exp::KIND));
    }
    exp_of_sum(x, None).unless(x.is_nan(), x)
}

/// `exp(x + correction)` for `f64`, where `x` is no NaN and the correction is tiny.
pub(crate) fn exp_of_sum<'e>(x: Num<'e>, correction: Option<Num<'e>>) -> Num<'e> {
    let x = x.clamp(-SATURATED, SATURATED);
    let exponent = (x * LOG2_E).round_even();
    let rest = x - exponent * LN_2_PARTS[0] - exponent * LN_2_PARTS[1];
    scaled_exp(correction.map_or(rest, |correction| rest + correction), exponent)
}

/// `2^x`.
pub fn exp2(x: Num) -> Num {
    if x.api() == Api::OpenCl {
        return x.constant(2.0).combine(cl::Pow::KIND, x);
    } else if has_instructions(x) {
        return x.apply(gl::Exp2::KIND);
    }
    let bounded = x.clamp(-SATURATED, SATURATED);
    let exponent = bounded.round_even();
    scaled_exp((bounded - exponent) * LN_2, exponent).unless(x.is_nan(), x)
}

/// `exp(rest) * 2^exponent`, where `|rest|` is at most ln 2 / 2.
fn scaled_exp<'e>(rest: Num<'e>, exponent: Num<'e>) -> Num<'e> {
    rest.polynomial(14, |n| 1.0 / factorial(n)).scale(exponent.to_i32())
}

/// `e^x - 1`. Near 0, subtracting 1 would cancel all digits.
pub fn expm1(x: Num) -> Num {
    let near_zero = x * x.polynomial(x.by_precision(8, 15), |n| 1.0 / factorial(n + 1));
    (exp(x) - 1.0).unless(x.abs().lt(0.5), near_zero)
}
