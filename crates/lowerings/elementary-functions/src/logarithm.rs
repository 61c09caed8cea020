//! Logarithms. Near 1 they use `log(m) = 2 atanh(s) = 2s + 2s³/3 + ...` with `s = (m-1) / (m+1)`.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E, LOG10_2, LOG10_E};

use gyre_ir_core::Type;
use gyre_spirv_conversion::Api;
use gyre_spirv_dialect::ops::{cl, gl};
use gyre_spirv_formulas::Num;

use crate::driver::{has_instructions, instruction, trusts_driver};
use crate::exponential::LN_2_PARTS;
use crate::pair::Pair;
use crate::series::odd;

const TWO_THIRDS: [f64; 2] = [2.0 / 3.0, 3.700_743_415_417_188e-17];

/// The natural logarithm.
pub fn log(x: Num) -> Num {
    instruction(x, gl::Log::KIND, cl::Log::KIND).unwrap_or_else(|| {
        from_parts(x, |log, exponent| match x.scalar {
            Type::F64 => exponent * LN_2_PARTS[0] + (log + exponent * LN_2_PARTS[1]),
            _ => exponent * LN_2 + log,
        })
    })
}

/// The logarithm of a positive number, where a small absolute error does no harm.
pub(crate) fn rough_log(x: Num) -> Num {
    if has_instructions(x) { x.apply(x.extended(gl::Log::KIND, cl::Log::KIND)) } else { log(x) }
}

/// The logarithm to base 2.
pub fn log2(x: Num) -> Num {
    match x.api() {
        Api::Vulkan if trusts_driver(x) => x.apply(gl::Log2::KIND),
        Api::OpenCl if x.may_approximate() => scaled_log(x, LOG2_E),
        _ => at_any_number(x, positive_log2(x)),
    }
}

/// The binary logarithm of a positive, finite number.
pub(crate) fn positive_log2(x: Num) -> Num {
    let [log, exponent] = parts(x);
    exponent + log * LOG2_E
}

/// The logarithm to base 10.
pub fn log10(x: Num) -> Num {
    match trusts_driver(x) {
        true => scaled_log(x, LOG10_E),
        false => from_parts(x, |log, exponent| exponent * LOG10_2 + log * LOG10_E),
    }
}

fn scaled_log(x: Num, factor: f64) -> Num {
    let factor = x.constant(factor);
    log(x) * factor
}

/// `log(1 + x)`. Near 0, adding 1 would round the digits away.
pub fn log1p(x: Num) -> Num {
    let far = log(1.0 + x);
    let twice_s = x / (x * 0.5 + 1.0);
    let coefficient = |n| 0.25f64.powi(n as i32) / odd(n);
    let near_zero = twice_s * (twice_s * twice_s).polynomial(x.by_precision(8, 17), coefficient);
    far.unless(x.abs().lt(0.5), near_zero)
}

/// `[m, e]` such that a positive, finite `x` is `m * 2^e`, with `m` between √½ and √2.
fn reduce(x: Num) -> [Num; 2] {
    let [mantissa, exponent] = x.decompose();
    let is_small = mantissa.lt(FRAC_1_SQRT_2);
    let exponent = exponent.unless(is_small, exponent - 1);
    [mantissa.unless(is_small, mantissa * 2.0), exponent.to_float(x.scalar)]
}

/// `log(m)` and `e`, as [`reduce`] gives them.
fn parts(x: Num) -> [Num; 2] {
    let [mantissa, exponent] = reduce(x);
    let f = mantissa - 1.0;
    let s = f / (f + 2.0);
    let square = s * s;
    // 2s is f - sf. In that form, the error of the division reaches only the small terms.
    let tail = square * square.polynomial(x.by_precision(4, 10), |n| 2.0 / odd(n + 1));
    [f - s * (f - tail), exponent]
}

/// A logarithm, put together from its [`parts`].
fn from_parts<'e>(x: Num<'e>, join: impl FnOnce(Num<'e>, Num<'e>) -> Num<'e>) -> Num<'e> {
    let [log, exponent] = parts(x);
    at_any_number(x, join(log, exponent))
}

/// Extends a logarithm of the positive, finite numbers.
fn at_any_number<'e>(x: Num<'e>, log: Num<'e>) -> Num<'e> {
    let log = x.lt(f64::INFINITY).select(log, x);
    log.unless(x.lt(0.0), f64::NAN).unless(x.eq(0.0), f64::NEG_INFINITY)
}

/// The logarithm of a positive, finite `f64`, to about 65 bits.
pub(crate) fn precise_log(x: Num) -> Pair {
    let [mantissa, exponent] = reduce(x);
    let s = Pair::quotient(mantissa - 1.0, Pair::sum(mantissa, x.constant(1.0)));
    let square = s * s;
    let tail = square.high * square.high.polynomial(11, |n| 2.0 / odd(n + 2));
    let of_mantissa = s * (square * (Pair::constant(x, TWO_THIRDS) + tail) + x.constant(2.0));
    of_mantissa + exponent * LN_2_PARTS[0] + exponent * LN_2_PARTS[1]
}
