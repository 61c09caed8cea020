//! The elementary functions of `f32` and `f64`.
//!
//! They rest on the driver's `exp` where it has one, and for OpenCL also on its other functions.
//! Vulkan has none for `f64`. Most polynomials are Taylor series on a reduced range, with as many
//! terms as the precision needs. `docs/numerics.md` lists the errors.

mod angle_reduction;
mod error_function;
mod exponential;
mod hyperbolic;
mod inverse_trigonometric;
mod logarithm;
mod pair;
mod power;
mod trigonometric;

use gyre_ir_core::{OpKind, Type};
use gyre_spirv_conversion::Api;

pub(crate) use self::error_function::{erf, erfc};
pub(crate) use self::exponential::{exp, exp2, expm1};
pub(crate) use self::hyperbolic::{acosh, asinh, atanh, cosh, sinh, tanh};
pub(crate) use self::inverse_trigonometric::{acos, asin, atan, atan2};
pub(crate) use self::logarithm::{log, log1p, log2, log10};
pub(crate) use self::power::{cbrt, pow, rsqrt, sqrt};
pub(crate) use self::trigonometric::{cos, sin, sin_cos, tan};
use crate::formula::Num;

/// Whether the driver has elementary functions of this type.
pub(crate) fn has_instructions(x: Num) -> bool {
    x.scalar != Type::F64 || x.api() == Api::OpenCl
}

/// Whether the driver's `log`, `pow`, `sin`, `cos` and `tan` will do. Vulkan's have only an
/// absolute error near their roots, and no bound at all for an angle beyond π.
fn trusts_driver(x: Num) -> bool {
    x.api() == Api::OpenCl || has_instructions(x) && x.may_approximate()
}

/// The driver's own function, if it [will do](trusts_driver).
fn instruction(x: Num, gl: OpKind, cl: OpKind) -> Option<Num> {
    trusts_driver(x).then(|| x.apply(x.extended(gl, cl)))
}

fn factorial(n: usize) -> f64 {
    (1..=n).map(|factor| factor as f64).product()
}

/// `(-1)^n`.
fn alternating(n: usize) -> f64 {
    if n.is_multiple_of(2) { 1.0 } else { -1.0 }
}

/// `2n + 1`.
fn odd(n: usize) -> f64 {
    (2 * n + 1) as f64
}
