//! From ratios to angles. Vulkan allows its own functions an error of 4,096 units in the last
//! place, and leaves `Atan2` undefined at the origin.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use gyre_spirv_formulas::Num;

use crate::series::{alternating, odd};

/// The angle of the point (`x`, `y`), where neither is negative and their ratio is defined.
fn first_quadrant<'e>(y: Num<'e>, x: Num<'e>) -> Num<'e> {
    let is_steep = y.gt(x);
    let ratio = y.unless(is_steep, x).divided_by(x.unless(is_steep, y)).unless(y.eq(x), 1.0);
    // Turning by π/4 brings the ratio down to at most tan(π/8).
    let is_turned = ratio.gt(SQRT_2 - 1.0);
    let t = ratio.unless(is_turned, (ratio - 1.0) / (ratio + 1.0));
    let angle = t * (t * t).polynomial(t.by_precision(9, 20), |n| alternating(n) / odd(n));
    let angle = angle.unless(is_turned, angle + FRAC_PI_4);
    angle.unless(is_steep, FRAC_PI_2 - angle)
}

/// The arc tangent.
pub fn atan(x: Num) -> Num {
    first_quadrant(x.abs(), x.constant(1.0)).negated_if(x.has_sign())
}

/// The angle of the point `(x, y)`.
pub fn atan2<'e>(y: Num<'e>, x: Num<'e>) -> Num<'e> {
    let angle = first_quadrant(y.abs(), x.abs()).unless(y.eq(0.0) & x.eq(0.0), 0.0);
    angle.unless(x.has_sign(), PI - angle).negated_if(y.has_sign())
}

/// `sqrt(1 - x²)`, without cancellation.
fn other_leg(x: Num) -> Num {
    ((1.0 - x) * (1.0 + x)).sqrt().unless(x.abs().gt(1.0), f64::NAN)
}

/// The arc sine.
pub fn asin(x: Num) -> Num {
    first_quadrant(x.abs(), other_leg(x)).negated_if(x.has_sign())
}

/// The arc cosine.
pub fn acos(x: Num) -> Num {
    let angle = first_quadrant(other_leg(x), x.abs());
    angle.unless(x.lt(0.0), PI - angle)
}
