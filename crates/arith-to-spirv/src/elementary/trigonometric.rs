//! Sine, cosine and tangent. An `f64` of any size is first reduced to at most π/4.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use gyre_spirv_dialect::ops::{cl, gl};

use super::pair::Pair;
use super::{alternating, factorial, instruction};
use crate::formula::{Num, repeat_while};

/// π/2 in parts. The first two have 33 bits, so their products with up to 2^20 turns are exact.
const HALF_PI_PARTS: [f64; 3] =
    [1.570_796_326_734_125_6, 6.077_100_506_303_966e-11, 2.022_266_248_795_950_6e-21];
const HALF_PI: [f64; 2] = [FRAC_PI_2, 6.123_233_995_736_766e-17];
const HUGE: f64 = (1 << 20) as f64;

/// 2/π in digits of 24 bits.
const DIGITS: [u32; 50] = [
    0xA2F983, 0x6E4E44, 0x1529FC, 0x2757D1, 0xF534DD, 0xC0DB62, 0x95993C, 0x439041, 0xFE5163,
    0xABDEBB, 0xC561B7, 0x246E3A, 0x424DD2, 0xE00649, 0x2EEA09, 0xD1921C, 0xFE1DEB, 0x1CB129,
    0xA73EE8, 0x8235F5, 0x2EBB44, 0x84E99C, 0x7026B4, 0x5F7E41, 0x3991D6, 0x398353, 0x39F49C,
    0x845F8B, 0xBDF928, 0x3B1FF8, 0x97FFDE, 0x05980F, 0xEF2F11, 0x8B5A0A, 0x6D1F6D, 0x367ECF,
    0x27CB09, 0xB74F46, 0x3F669E, 0x5FEA2D, 0x7527BA, 0xC7EBE5, 0xF17B3D, 0x0739F7, 0x8A5292,
    0xEA6BFB, 0x5FB11F, 0x8D5D08, 0x560330, 0x46FC7B,
];

/// How many digits matter to one number. That covers the closest that any comes to a whole turn.
const WINDOW: i64 = 9;

pub(crate) fn sin(x: Num) -> Num {
    instruction(x, gl::Sin::KIND, cl::Sin::KIND).unwrap_or_else(|| expand(x)[0])
}

pub(crate) fn cos(x: Num) -> Num {
    instruction(x, gl::Cos::KIND, cl::Cos::KIND).unwrap_or_else(|| expand(x)[1])
}

pub(crate) fn sin_cos(x: Num) -> [Num; 2] {
    if super::has_instructions(x) { [sin(x), cos(x)] } else { expand(x) }
}

pub(crate) fn tan(x: Num) -> Num {
    instruction(x, gl::Tan::KIND, cl::Tan::KIND).unwrap_or_else(|| {
        let [sin, cos] = expand(x);
        sin / cos
    })
}

fn expand(x: Num) -> [Num; 2] {
    let is_finite = x.is_finite();
    let [quarters, angle] = reduce(is_finite.select(x.abs(), 0.0));
    let square = angle * angle;
    let sin = angle * square.polynomial(9, |n| alternating(n) / factorial(2 * n + 1));
    let cos = square.polynomial(9, |n| alternating(n) / factorial(2 * n));

    let quarters = quarters.to_i32();
    let is_swapped = (quarters & 1).ne(0);
    [
        sin.unless(is_swapped, cos).negated_if((quarters & 2).ne(0) ^ x.has_sign()),
        cos.unless(is_swapped, sin).negated_if(((quarters + 1) & 2).ne(0)),
    ]
    .map(|result| is_finite.select(result, f64::NAN))
}

/// A finite `x ≥ 0` as a number of quarter turns, up to whole turns, and the angle that remains.
fn reduce(x: Num) -> [Num; 2] {
    let quarters = (x * FRAC_2_PI).round_even();
    let angle = HALF_PI_PARTS.iter().fold(x, |rest, &part| rest - quarters * part);

    let is_huge = x.gt(HUGE);
    let (whole, fraction) = quarter_turns(x, is_huge);
    let rest = fraction * Pair::constant(x, HALF_PI);
    [quarters.unless(is_huge, whole), angle.unless(is_huge, rest.high + rest.low)]
}

/// `x * 2/π` up to multiples of 4, as a whole number and a fraction, after Payne and Hanek. The
/// loop is skipped unless the result is needed.
fn quarter_turns<'e>(x: Num<'e>, is_needed: Num<'e>) -> (Num<'e>, Pair<'e>) {
    let without_turns = |quarters: Num<'e>| quarters - (quarters * 0.25).round_even() * 4.0;
    let [mantissa, exponent] = x.decompose();
    let (halves, digits) = (Pair::halves(mantissa), x.table(&DIGITS));
    // Earlier digits add only whole turns.
    let first = exponent.gt(55).select((exponent - 55) / 24, 0);
    let end = first.unless(is_needed, first + WINDOW);
    let weight = x.constant(1.0).combine(gl::Ldexp::KIND, exponent - first * 24 - 24);
    let zero = x.constant(0.0);
    let [_, _, whole, high, low] = repeat_while(
        [first, weight, zero, zero, zero],
        |[index, ..]| index.lt(end),
        |[index, weight, whole, high, low]| {
            let digit = digits.look_up(index).to_float(x.scalar) * weight;
            let sum = Pair { high, low } + without_turns(halves.high * digit);
            let sum = sum + without_turns(halves.low * digit);
            let carry = sum.high.round_even();
            let fraction = Pair::sum(sum.high - carry, sum.low);
            [index + 1, weight * 2f64.powi(-24), whole + carry, fraction.high, fraction.low]
        },
    );
    (whole, Pair { high, low })
}
