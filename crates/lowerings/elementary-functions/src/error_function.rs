//! `erf` and `erfc`.

use std::f64::consts::FRAC_2_SQRT_PI;

use gyre_spirv_formulas::Num;

use crate::exponential::exp;
use crate::pair::Pair;
use crate::series::{alternating, factorial, odd};

/// A Chebyshev fit of `(1 + 2x) exp(x²) erfc(x)` from 0 to `end`, where `erfc` underflows, as a
/// polynomial in `(x - centre) / (x + centre)`.
struct Fit {
    centre: f64,
    end: f64,
    coefficients: &'static [f64],
}

const SINGLE: Fit = Fit {
    centre: 2.0,
    end: 11.0,
    coefficients: &[
        1.27697839,
        -0.0927639028,
        -0.166031526,
        0.164053104,
        -0.0542032075,
        -0.00804248141,
        0.00863181807,
        0.00126266341,
        -0.00124907664,
        -0.000350061971,
        3.29297882e-05,
    ],
};

const DOUBLE: Fit = Fit {
    centre: 4.0,
    end: 28.0,
    coefficients: &[
        1.2329951186255526,
        -0.1396211168405629,
        0.01537965210262074,
        0.06809705425473732,
        -0.10103906603635213,
        0.09373283499679412,
        -0.06633036581152939,
        0.03716751556249286,
        -0.016197734059115006,
        0.005031969755895426,
        -0.00075777334141333,
        -0.00019925550755614952,
        0.000150622243948303,
        -2.4403169244974074e-05,
        -1.1224789135154701e-05,
        5.7178872846321855e-06,
        3.0135049944875397e-07,
        -8.351619688696847e-07,
        6.270727157198311e-08,
        1.1534943745754157e-07,
        -7.71541861441783e-09,
        -1.3670989863347383e-08,
        -1.8206098680308682e-09,
    ],
};

/// `|x|`, kept within the fit, and `exp(x²) erfc(|x|)`.
fn scaled_complement(x: Num) -> [Num; 2] {
    let Fit { centre, end, coefficients } = x.by_precision(SINGLE, DOUBLE);
    let size = x.abs().at_most(end);
    let t = (size - centre) / (size + centre);
    [size, t.polynomial(coefficients.len(), |n| coefficients[n]) / (size * 2.0 + 1.0)]
}

/// The error function.
pub fn erf(x: Num) -> Num {
    let square = x * x;
    let [size, scaled] = scaled_complement(x);
    let coefficient = |n| FRAC_2_SQRT_PI * alternating(n) / (factorial(n) * odd(n));
    let near_zero = x * square.polynomial(x.by_precision(10, 18), coefficient);
    (1.0 - scaled * exp(-square)).negated_if(x.lt(0.0)).unless(size.lt(1.0), near_zero)
}

/// `1 - erf(x)`, accurate also where that is tiny.
pub fn erfc(x: Num) -> Num {
    let [size, scaled] = scaled_complement(x);
    // The exponential would magnify the rounding error of the square.
    let square = Pair::product(size, size);
    let tail = (scaled - scaled * square.low) * exp(-square.high);
    tail.unless(x.lt(0.0), 2.0 - tail)
}
