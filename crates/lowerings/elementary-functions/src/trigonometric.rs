//! Sine, cosine and tangent.

use gyre_spirv_dialect::ops::{cl, gl};
use gyre_spirv_formulas::Num;

use crate::angle_reduction::reduce;
use crate::driver::{instruction, trusts_driver};
use crate::series::{alternating, factorial};

/// The sine.
pub fn sin(x: Num) -> Num {
    instruction(x, gl::Sin::KIND, cl::Sin::KIND).unwrap_or_else(|| expand(x)[0])
}

/// The cosine.
pub fn cos(x: Num) -> Num {
    instruction(x, gl::Cos::KIND, cl::Cos::KIND).unwrap_or_else(|| expand(x)[1])
}

/// The sine and the cosine, which share their reduction of the angle.
pub fn sin_cos(x: Num) -> [Num; 2] {
    if trusts_driver(x) { [sin(x), cos(x)] } else { expand(x) }
}

/// The tangent.
pub fn tan(x: Num) -> Num {
    instruction(x, gl::Tan::KIND, cl::Tan::KIND).unwrap_or_else(|| {
        let [sin, cos] = expand(x);
        sin / cos
    })
}

fn expand(x: Num) -> [Num; 2] {
    let [quarters, angle] = reduce(x.abs());
    let square = angle * angle;
    let sin = square.polynomial(x.by_precision(5, 9), |n| alternating(n) / factorial(2 * n + 1));
    let sin = angle * sin;
    let cos = square.polynomial(x.by_precision(6, 9), |n| alternating(n) / factorial(2 * n));

    let is_swapped = (quarters & 1).ne(0);
    [
        sin.unless(is_swapped, cos).negated_if((quarters & 2).ne(0) ^ x.has_sign()),
        cos.unless(is_swapped, sin).negated_if(((quarters + 1) & 2).ne(0)),
    ]
}
