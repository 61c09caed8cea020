//! The elementary functions of complex numbers, with their principal values.

use std::f64::consts::E;

use gyre_elementary_functions::{self as real, cosh, power_by_squaring, sin_cos, sinh};
use gyre_spirv_dialect::ops::ShiftRightArithmetic;
use gyre_spirv_formulas::Num;

use super::number::{Complex, Headroom, excess};

/// A power of two with this exponent is far beyond every float.
const SATURATED_EXPONENT: i64 = 1 << 20;

pub(super) fn sign(z: Complex) -> Complex {
    let (moderate, _) = z.moderated(Headroom::ForSums);
    let size = moderate.abs();
    moderate.map(|part| part / size).unless(z.is_zero(), z)
}

/// Finds the greater part of the root first, where nothing cancels.
pub(super) fn sqrt(z: Complex) -> Complex {
    let (moderate, excess) = z.moderated(Headroom::ForSums);
    let factor = z.re.power_of_two(excess.combine(ShiftRightArithmetic::KIND, 1));
    let greater = ((moderate.abs() + moderate.re.abs()) * 0.5).sqrt() * factor;
    let smaller = (z.im.abs() / (greater * 2.0)).unless(greater.eq(0.0), 0.0);
    let root = Complex { re: greater, im: smaller.unless(z.im.is_infinite(), f64::INFINITY) };
    let root = root.unless(z.re.lt(0.0), root.swapped());
    Complex { im: root.im.negated_if(z.im.has_sign()), ..root }
}

/// Whether `exp(x)` is near overflow, or beyond.
fn is_large(x: Num) -> Num {
    x.gt(x.by_precision(88.0, 709.0))
}

/// `z * exp(x)`, which can be finite though `exp(x)` is not. A part that is zero stays so.
fn times_exp<'e>(z: Complex<'e>, x: Num<'e>) -> Complex<'e> {
    let is_large = is_large(x);
    let first = real::exp(x.unless(is_large, x * 0.25));
    let rest = is_large.select(first, 1.0);
    z.map(|part| (part * first * rest * rest * rest).unless(part.eq(0.0), part))
}

pub(super) fn exp(z: Complex) -> Complex {
    let [sin, cos] = sin_cos(z.im);
    times_exp(Complex { re: cos, im: sin }, z.re)
}

/// `exp(x) cos(y) - 1` is `expm1(x) cos(y) - (1 - cos(y))`, where less cancels.
pub(super) fn expm1(z: Complex) -> Complex {
    let [sin, cos] = sin_cos(z.im);
    let shortfall = (1.0 - cos).unless(cos.gt(0.0), sin * sin / (1.0 + cos));
    let exp = times_exp(Complex { re: cos, im: sin }, z.re);
    let re = real::expm1(z.re) * cos - shortfall;
    Complex { re: re.unless(is_large(z.re), exp.re), ..exp }
}

pub(super) fn log(z: Complex) -> Complex {
    let [greater, ratio] = z.proportions();
    Complex { re: real::log(greater) + real::log1p(ratio) * 0.5, im: z.angle() }
}

/// Near 0, `|1 + z|² - 1` is found without adding the 1.
pub(super) fn log1p(z: Complex) -> Complex {
    let far = log(Complex { re: z.re + 1.0, ..z });
    let near = real::log1p(z.re * (z.re + 2.0) + z.im * z.im) * 0.5;
    Complex { re: far.re.unless(z.re.abs().lt(0.5) & z.im.abs().lt(0.5), near), ..far }
}

/// `a cosh(y) + i b sinh(y)`. For a large `|y|`, both functions are `exp(|y|) / 2` in size.
fn hyperbolic_pair<'e>(a: Num<'e>, b: Num<'e>, y: Num<'e>) -> Complex<'e> {
    let near = Complex { re: a * cosh(y), im: b * sinh(y) };
    // The half goes into the exponential as 1/e, which leaves a factor that can't underflow.
    let factors = Complex { re: a, im: b.negated_if(y.lt(0.0)) }.map(|part| part * (E / 2.0));
    near.unless(is_large(y.abs()), times_exp(factors, y.abs() - 1.0))
}

pub(super) fn sin(z: Complex) -> Complex {
    let [sin, cos] = sin_cos(z.re);
    hyperbolic_pair(sin, cos, z.im)
}

pub(super) fn cos(z: Complex) -> Complex {
    let [sin, cos] = sin_cos(z.re);
    hyperbolic_pair(cos, -sin, z.im)
}

/// The usual quotient, divided through by `cosh²(x)` so that it can't become ∞/∞.
pub(super) fn tanh(z: Complex) -> Complex {
    let tanh = real::tanh(z.re);
    let sech = 1.0 / cosh(z.re);
    let [sin, cos] = sin_cos(z.im);
    let divisor = cos * cos + (tanh * sin) * (tanh * sin);
    Complex { re: tanh / divisor, im: sin * cos * sech * sech / divisor }
}

pub(super) fn pow<'e>(z: Complex<'e>, w: Complex<'e>) -> Complex<'e> {
    let zero = z.map(|part| part.constant(0.0));
    let log = w * log(z);
    // An angle that overflows doesn't matter to a power that underflows.
    let vanishes = real::exp(log.re).eq(0.0) | (z.is_zero() & w.re.gt(0.0));
    let angle = log.im.unless(log.re.is_infinite() & log.im.is_infinite(), 0.0);
    exp(Complex { im: angle, ..log }).unless(vanishes, zero).unless(w.is_zero(), z.one())
}

/// The powers on the way are moderate numbers, each with the exponent that scales it back.
pub(super) fn integer_power<'e>(z: Complex<'e>, n: Num<'e>) -> Complex<'e> {
    let multiply = |[a, b, first]: [Num<'e>; 3], [c, d, second]: [Num<'e>; 3]| {
        let product = Complex { re: a, im: b }.moderate_product(Complex { re: c, im: d });
        let (product, excess) = product.moderated(Headroom::ForProducts);
        [product.re, product.im, (first + second + excess).within(SATURATED_EXPONENT)]
    };
    let (base, excess) = z.moderated(Headroom::ForProducts);
    let one = z.one();
    let [re, im, exponent] = power_by_squaring::<3, 7>(
        [base.re, base.im, excess],
        n,
        [one.re, one.im, excess.constant(0)],
        multiply,
    );
    let power = Complex { re, im };
    let is_inverse = n.lt(0);
    power.unless(is_inverse, one.moderate_quotient(power)).scale(exponent.negated_if(is_inverse))
}

/// `-i log((x + iy) / sqrt(x² + y²))`, which is the same if both shrink alike.
pub(super) fn atan2<'e>(y: Complex<'e>, x: Complex<'e>) -> Complex<'e> {
    let size = Complex { re: x.greater_part(), im: y.greater_part() }.greater_part();
    let excess = excess(size, Headroom::ForProducts);
    let [x, y] = [x, y].map(|number| number.shrunk(excess));
    let radius = sqrt(x.moderate_product(x) + y.moderate_product(y));
    let log = log((x + Complex { re: -y.im, im: y.re }).moderate_quotient(radius));
    Complex { re: log.im, im: -log.re }
}
