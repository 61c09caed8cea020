//! Lowers the `math` dialect.

use gyre_arith::math;
use gyre_spirv_conversion::Patterns;
use gyre_spirv_dialect::ops::gl;

use crate::float::float_arithmetic;

/// Adds the patterns for `math`.
pub fn populate(patterns: &mut Patterns) {
    patterns.insert(float_arithmetic(math::Fma::KIND, gl::Fma::KIND));
}
