//! The elementary functions of complex numbers, with their principal values.

use super::number::Complex;
use crate::elementary::{self as real, cosh, sin_cos, sinh};

pub(super) fn sign(z: Complex) -> Complex {
    let size = z.abs();
    z.map(|part| part / size).unless(z.is_zero(), z)
}

/// Finds the greater part of the root first, where nothing cancels.
pub(super) fn sqrt(z: Complex) -> Complex {
    let greater = (z.abs() * 0.5 + z.re.abs() * 0.5).sqrt();
    let smaller = (z.im.abs() / (greater * 2.0)).unless(greater.eq(0.0), 0.0);
    let root = Complex { re: greater, im: smaller };
    let root = root.unless(z.re.lt(0.0), root.swapped());
    Complex { im: root.im.negated_if(z.im.has_sign()), ..root }
}

pub(super) fn exp(z: Complex) -> Complex {
    let (size, [sin, cos]) = (real::exp(z.re), sin_cos(z.im));
    Complex { re: size * cos, im: (size * sin).unless(z.im.eq(0.0), z.im) }
}

/// `cos(y) - 1` is `-2 sin²(y/2)`.
pub(super) fn expm1(z: Complex) -> Complex {
    let [sin, cos] = sin_cos(z.im * 0.5);
    let (grown, shortfall) = (real::expm1(z.re), sin * sin * 2.0);
    let im = real::exp(z.re) * (sin * cos * 2.0);
    Complex { re: grown * (1.0 - shortfall) - shortfall, im: im.unless(z.im.eq(0.0), z.im) }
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

pub(super) fn sin(z: Complex) -> Complex {
    let [sin, cos] = sin_cos(z.re);
    Complex { re: sin * cosh(z.im), im: cos * sinh(z.im) }
}

pub(super) fn cos(z: Complex) -> Complex {
    let [sin, cos] = sin_cos(z.re);
    Complex { re: cos * cosh(z.im), im: -sin * sinh(z.im) }
}

/// The usual quotient, divided through by `cosh²(x)` so that it can't become ∞/∞.
pub(super) fn tanh(z: Complex) -> Complex {
    let (tanh, sech, [sin, cos]) = (real::tanh(z.re), 1.0 / cosh(z.re), sin_cos(z.im));
    let divisor = cos * cos + (tanh * sin) * (tanh * sin);
    Complex { re: tanh / divisor, im: sin * cos * sech * sech / divisor }
}

pub(super) fn pow<'e>(z: Complex<'e>, w: Complex<'e>) -> Complex<'e> {
    let zero = z.map(|part| part.constant(0.0));
    exp(w * log(z)).unless(z.is_zero() & w.re.gt(0.0), zero).unless(w.is_zero(), z.one())
}

/// `-i log((x + iy) / sqrt(x² + y²))`.
pub(super) fn atan2<'e>(y: Complex<'e>, x: Complex<'e>) -> Complex<'e> {
    let log = log((x + Complex { re: -y.im, im: y.re }) / sqrt(x * x + y * y));
    Complex { re: log.im, im: -log.re }
}
