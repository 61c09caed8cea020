//! The hyperbolic functions. Vulkan's may use the textbook formulas, which cancel near 0 and
//! overflow long before their results do.

use std::f64::consts::LN_2;

use gyre_spirv_formulas::Num;

use crate::exponential::{exp, expm1};
use crate::logarithm::log1p;
use crate::series::factorial;

/// From here on, 1 is nothing beside the square of a number.
const LARGE: f64 = (1 << 28) as f64;

/// `exp(|x|) / 2`, which overflows later than `exp` does.
fn half_exp(x: Num) -> Num {
    let root = exp(x.abs() * 0.5);
    root * 0.5 * root
}

/// The hyperbolic sine.
pub fn sinh(x: Num) -> Num {
    let near_zero = x * (x * x).polynomial(x.by_precision(6, 10), |n| 1.0 / factorial(2 * n + 1));
    let half = half_exp(x);
    (half - 0.25 / half).negated_if(x.lt(0.0)).unless(x.abs().lt(1.0), near_zero)
}

/// The hyperbolic cosine.
pub fn cosh(x: Num) -> Num {
    let half = half_exp(x);
    half + 0.25 / half
}

/// The hyperbolic tangent.
pub fn tanh(x: Num) -> Num {
    let grown = expm1(x.at_most(20.0) * 2.0);
    grown / (grown + 2.0)
}

/// The inverse of [`sinh`].
pub fn asinh(x: Num) -> Num {
    let size = x.abs();
    let square = x * x;
    let excess = size + square / ((square + 1.0).sqrt() + 1.0);
    log_of_sum_with_root(size, excess).negated_if(x.has_sign())
}

/// The inverse of [`cosh`].
pub fn acosh(x: Num) -> Num {
    let above = x - 1.0;
    let excess = above + (above * (x + 1.0)).sqrt();
    log_of_sum_with_root(x, excess).unless(x.lt(1.0), f64::NAN)
}

/// `log(x + sqrt(x² ± 1))`, given by how much that sum exceeds 1, unless the square overflows.
fn log_of_sum_with_root<'e>(x: Num<'e>, excess: Num<'e>) -> Num<'e> {
    let is_large = x.gt(LARGE);
    let log = log1p(excess.unless(is_large, x - 1.0));
    log.unless(is_large, log + LN_2)
}

/// The inverse of [`tanh`].
pub fn atanh(x: Num) -> Num {
    let size = x.abs();
    (log1p(size * 2.0 / (1.0 - size)) * 0.5)
        .unless(size.eq(1.0), f64::INFINITY)
        .unless(size.gt(1.0), f64::NAN)
        .negated_if(x.has_sign())
}
