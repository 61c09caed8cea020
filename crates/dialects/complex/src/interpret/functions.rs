//! Functions of complex numbers in which no step overflows unless the result does.

use num_complex::Complex64;

const ONE: Complex64 = Complex64::ONE;

/// A number near 1 in magnitude, and the even power of two that it is to be multiplied by.
fn split(z: Complex64) -> (Complex64, i32) {
    let larger = z.re.abs().max(z.im.abs());
    let exponent = if larger.is_finite() && larger > 0.0 { libm::ilogb(larger) & !1 } else { 0 };
    (scale(z, -exponent), exponent)
}

fn scale(z: Complex64, exponent: i32) -> Complex64 {
    Complex64::new(libm::scalbn(z.re, exponent), libm::scalbn(z.im, exponent))
}

pub(super) fn multiply(z: Complex64, w: Complex64) -> Complex64 {
    let ((z, m), (w, n)) = (split(z), split(w));
    scale(z * w, m + n)
}

pub(super) fn divide(z: Complex64, w: Complex64) -> Complex64 {
    if w == Complex64::ZERO {
        return z.scale(f64::INFINITY.copysign(w.re));
    }
    let ((z, m), (w, n)) = (split(z), split(w));
    scale(z / w, m - n)
}

pub(super) fn sign(z: Complex64) -> Complex64 {
    let (z, _) = split(z);
    if z == Complex64::ZERO { z } else { z.unscale(z.norm()) }
}

pub(super) fn sqrt(z: Complex64) -> Complex64 {
    let (z, exponent) = split(z);
    scale(z.sqrt(), exponent / 2)
}

pub(super) fn powi(z: Complex64, exponent: i64) -> Complex64 {
    let mut square = if exponent < 0 { divide(ONE, z) } else { z };
    let (mut product, mut bits) = (ONE, exponent.unsigned_abs());
    while bits > 0 {
        product = if bits % 2 == 1 { multiply(product, square) } else { product };
        square = multiply(square, square);
        bits /= 2;
    }
    product
}

/// `factor` times e to the power of `x`.
fn grow(factor: f64, x: f64) -> f64 {
    let root = (x / 2.0).exp();
    if factor == 0.0 { factor } else { factor * root * root }
}

pub(super) fn exp(z: Complex64) -> Complex64 {
    Complex64::new(grow(z.im.cos(), z.re), grow(z.im.sin(), z.re))
}

/// `a cosh(y) + i b sinh(y)`. Far from 0, both are half of an exponential.
fn hyperbolic(a: f64, b: f64, y: f64) -> Complex64 {
    match y.abs() < 100.0 {
        true => Complex64::new(a * y.cosh(), b * y.sinh()),
        false => Complex64::new(grow(a / 2.0, y.abs()), grow(b * y.signum() / 2.0, y.abs())),
    }
}

pub(super) fn sin(z: Complex64) -> Complex64 {
    hyperbolic(z.re.sin(), z.re.cos(), z.im)
}

pub(super) fn cos(z: Complex64) -> Complex64 {
    hyperbolic(z.re.cos(), -z.re.sin(), z.im)
}

pub(super) fn power(z: Complex64, w: Complex64) -> Complex64 {
    match z == Complex64::ZERO && w != Complex64::ZERO {
        true if w.re > 0.0 => z,
        true => Complex64::new(f64::NAN, f64::NAN),
        false => z.powc(w),
    }
}

/// -i log((x + iy) / sqrt(x² + y²)), with an imaginary part that is exactly 0 for a real y / x.
pub(super) fn atan2(y: Complex64, x: Complex64) -> Complex64 {
    let (plus, minus) = (x + Complex64::I * y, x - Complex64::I * y);
    let angle = divide(plus, (plus * minus).sqrt()).arg();
    Complex64::new(angle, (minus.norm() / plus.norm()).ln() / 2.0)
}

pub(super) fn exp_minus_one(z: Complex64) -> Complex64 {
    let half_sine = (z.im / 2.0).sin();
    Complex64::new(z.re.exp_m1() * z.im.cos() - 2.0 * half_sine * half_sine, z.exp().im)
}

pub(super) fn log_of_one_more(z: Complex64) -> Complex64 {
    let plain = (ONE + z).ln();
    let accurate = (z.re * (2.0 + z.re) + z.im * z.im).ln_1p() / 2.0;
    Complex64::new(if z.norm() < 0.5 { accurate } else { plain.re }, plain.im)
}

/// The plain formula divides infinity by infinity long before the result stops being ±1.
pub(super) fn tanh(z: Complex64) -> Complex64 {
    Complex64::new(z.re.clamp(-300.0, 300.0), z.im).tanh()
}
