//! Powers and roots.

use gyre_arith::FastMath;
use gyre_spirv_conversion::Api;
use gyre_spirv_dialect::ops::{cl, gl};
use gyre_spirv_formulas::{Num, repeat_while};

use crate::driver::{has_instructions, trusts_driver};
use crate::exponential::exp_of_sum;
use crate::exponential::{exp, exp2};
use crate::logarithm::{positive_log2, precise_log, rough_log};

/// C's `pow`. Vulkan's is undefined for a negative base and for most powers of zero.
pub fn pow<'e>(x: Num<'e>, y: Num<'e>) -> Num<'e> {
    if x.api() == Api::OpenCl {
        return x.combine(cl::Pow::KIND, y);
    }
    let base = x.abs();
    let is_extreme = base.eq(0.0) | base.is_infinite() | y.is_infinite();
    let extreme = (base.lt(1.0) ^ y.lt(0.0)).select(x.constant(0.0), f64::INFINITY);
    let magnitude = positive_pow(base, y).unless(is_extreme, extreme).unless(base.eq(1.0), 1.0);

    let is_whole = y.floor().eq(y);
    let half = y * 0.5;
    let is_odd = is_whole & half.floor().ne(half);
    let is_root_of_negative = x.lt(0.0) & !is_whole & !is_extreme;
    magnitude
        .negated_if(is_odd & x.has_sign())
        .unless(is_root_of_negative | x.is_nan() | y.is_nan(), f64::NAN)
        .unless(x.eq(1.0) | y.eq(0.0), 1.0)
}

/// `x^y` for a positive `x`, both finite.
fn positive_pow<'e>(x: Num<'e>, y: Num<'e>) -> Num<'e> {
    if trusts_driver(x) {
        return x.combine(gl::Pow::KIND, y);
    } else if has_instructions(x) {
        return exp2(y * positive_log2(x));
    }
    // With a greater exponent, every base but 1 gives 0 or infinity.
    let limit = 2f64.powi(64);
    let product = precise_log(x) * y.clamp(-limit, limit);
    exp_of_sum(product.high, Some(product.low.clamp(-1e-3, 1e-3)))
}

/// Whether a root must be guarded, where Vulkan leaves it undefined and `flag` doesn't waive it.
fn needs_guard(x: Num, flag: FastMath) -> bool {
    x.api() == Api::Vulkan && !x.may_approximate() && !x.waives(flag)
}

fn nan_if_negative<'e>(x: Num<'e>, root: Num<'e>) -> Num<'e> {
    if needs_guard(x, FastMath::NO_NANS) { root.unless(x.lt(0.0), f64::NAN) } else { root }
}

/// The square root.
pub fn sqrt(x: Num) -> Num {
    nan_if_negative(x, x.sqrt())
}

/// `1 / sqrt(x)`.
pub fn rsqrt(x: Num) -> Num {
    let root = nan_if_negative(x, x.apply(x.extended(gl::InverseSqrt::KIND, cl::Rsqrt::KIND)));
    if !needs_guard(x, FastMath::NO_INFINITIES) {
        return root;
    }
    let pole = x.has_sign().select(x.constant(f64::NEG_INFINITY), f64::INFINITY);
    root.unless(x.eq(0.0), pole)
}

/// The cube root: an estimate, and one step of Newton's method.
pub fn cbrt(x: Num) -> Num {
    let size = x.abs();
    let estimate = exp(rough_log(size) * (1.0 / 3.0));
    let root = estimate - (estimate - size / (estimate * estimate)) * (1.0 / 3.0);
    (size.gt(0.0) & size.is_finite()).select(root.negated_if(x.lt(0.0)), x)
}

/// `base` to the power of `|exponent|`, for numbers that consist of `N` parts. `M` is `2N + 1`.
pub fn power_by_squaring<'e, const N: usize, const M: usize>(
    base: [Num<'e>; N],
    exponent: Num<'e>,
    one: [Num<'e>; N],
    multiply: impl Fn([Num<'e>; N], [Num<'e>; N]) -> [Num<'e>; N],
) -> [Num<'e>; N] {
    let pack = |product: [Num<'e>; N], square: [Num<'e>; N], bits: Num<'e>| -> [Num<'e>; M] {
        std::array::from_fn(|i| *product.iter().chain(&square).nth(i).unwrap_or(&bits))
    };
    let part = |state: [Num<'e>; M], start: usize| std::array::from_fn(|i| state[start + i]);
    let end = repeat_while(
        pack(one, base, exponent.abs()),
        |state| state[2 * N].ne(0),
        |state| {
            let product = part(state, 0);
            let square = part(state, N);
            let bits = state[2 * N];
            let is_set = (bits & 1).ne(0);
            let grown = multiply(product, square);
            let product = std::array::from_fn(|i| is_set.select(grown[i], product[i]));
            pack(product, multiply(square, square), bits >> 1)
        },
    );
    part(end, 0)
}
