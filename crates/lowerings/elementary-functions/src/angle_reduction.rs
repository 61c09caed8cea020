//! Reducing an angle of any size to at most π/4, without a loop or a table in memory.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use gyre_ir_core::Type;
use gyre_spirv_dialect::ops::{
    Bitcast, ConvertFToU, ConvertUToF, IAddCarry, ShiftRightArithmetic, UMulExtended,
};
use gyre_spirv_formulas::{Num, unless_rarely};

/// The numbers for one type of float.
struct Reduction {
    /// An angle below 2 to this power is small.
    small_exponent: i64,
    /// π/2 in parts. All but the last are so short that their products with the quarter turns of a
    /// small angle are exact.
    half_pi: &'static [f64],
    /// How many words of 2/π matter to one angle. That covers the closest that any comes to a
    /// quarter turn.
    window_words: usize,
}

const SINGLE: Reduction = Reduction {
    small_exponent: 12,
    half_pi: &[
        1.570_800_781_25,
        -4.453_584_551_811_218e-6,
        -8.706_138_032_721_356e-10,
        6.223_371_969_669_989e-14,
    ],
    window_words: 3,
};

const DOUBLE: Reduction = Reduction {
    small_exponent: 20,
    half_pi: &[1.570_796_326_734_125_6, 6.077_100_506_303_966e-11, 2.022_266_248_795_950_6e-21],
    window_words: 6,
};

/// 2/π in digits of 24 bits.
const DIGITS: [u32; 50] = [
    0xA2F983, 0x6E4E44, 0x1529FC, 0x2757D1, 0xF534DD, 0xC0DB62, 0x95993C, 0x439041, 0xFE5163,
    0xABDEBB, 0xC561B7, 0x246E3A, 0x424DD2, 0xE00649, 0x2EEA09, 0xD1921C, 0xFE1DEB, 0x1CB129,
    0xA73EE8, 0x8235F5, 0x2EBB44, 0x84E99C, 0x7026B4, 0x5F7E41, 0x3991D6, 0x398353, 0x39F49C,
    0x845F8B, 0xBDF928, 0x3B1FF8, 0x97FFDE, 0x05980F, 0xEF2F11, 0x8B5A0A, 0x6D1F6D, 0x367ECF,
    0x27CB09, 0xB74F46, 0x3F669E, 0x5FEA2D, 0x7527BA, 0xC7EBE5, 0xF17B3D, 0x0739F7, 0x8A5292,
    0xEA6BFB, 0x5FB11F, 0x8D5D08, 0x560330, 0x46FC7B,
];

/// The number of values of a word.
const WORD: f64 = (1u64 << 32) as f64;

/// An `x ≥ 0` as a number of quarter turns, up to whole turns, and the angle that remains. That is
/// NaN unless `x` is finite.
pub(crate) fn reduce(x: Num) -> [Num; 2] {
    let reduction = x.by_precision(SINGLE, DOUBLE);
    let quarters = (x * FRAC_2_PI).round_even();
    // Cody and Waite's method.
    let angle = reduction.half_pi.iter().fold(x, |rest, &part| rest - quarters * part);
    // The sum has the integer in its low bits. Converting would be undefined for a large angle.
    let sum = quarters.to_float(Type::F32) + 2f64.powi(23);
    let quarters = sum.convert(Bitcast::KIND, Type::I32);

    let least_large = 2f64.powi(reduction.small_exponent as i32);
    let is_large = x.ge(least_large) & x.lt(f64::INFINITY);
    unless_rarely([quarters, angle], is_large, || {
        reduce_large(is_large.select(x, least_large), &reduction)
    })
}

/// Payne and Hanek's method: `x * 2/π` in fixed point, with two bits before the point.
fn reduce_large<'e>(x: Num<'e>, reduction: &Reduction) -> [Num<'e>; 2] {
    let [mantissa, exponent] = x.decompose_normal();
    let significand = significand_words(mantissa);
    let product = wrapping_product(&significand, &window(x, exponent, reduction));
    // The lowest words only supply carries.
    let (&top, lower) = product[significand.len()..].split_last().expect("the window is longer");

    // From one half on, the fraction is the distance to the next quarter turn.
    let complement = (top << 2).combine(ShiftRightArithmetic::KIND, 31);
    let to_float = |word: Num<'e>| word.convert(ConvertUToF::KIND, x.scalar);
    let mut fraction = to_float(lower[0] ^ complement);
    for &word in &lower[1..] {
        fraction = to_float(word ^ complement) + fraction * WORD.recip();
    }
    fraction = to_float((top ^ complement) & 0x3FFF_FFFF) + fraction * WORD.recip();
    let angle = fraction * (FRAC_PI_2 * 4.0 / WORD);
    [(top >> 30) - complement, angle.negated_if(complement.ne(0))]
}

/// All bits of a number in [0.5, 1) as an integer, from the lowest word up.
fn significand_words<'e>(mantissa: Num<'e>) -> Vec<Num<'e>> {
    let to_word = |whole: Num<'e>| whole.convert(ConvertFToU::KIND, Type::I32);
    let whole = mantissa * 2f64.powi(mantissa.precision() as i32);
    if mantissa.precision() <= 32 {
        return vec![to_word(whole)];
    }
    let high = (whole * WORD.recip()).floor();
    vec![to_word(whole - high * WORD), to_word(high)]
}

/// The bits of 2/π that matter to an angle with some exponent, from the lowest word up. Earlier
/// bits add only whole turns.
fn window<'e>(x: Num<'e>, exponent: Num<'e>, reduction: &Reduction) -> Vec<Num<'e>> {
    let least_exponent = reduction.small_exponent + 1;
    let first_bit = least_exponent - x.precision() - 2;
    let offset = exponent - least_exponent;
    let offset_bits = (x.max_exponent() + 1 - least_exponent).ilog2() + 1;

    // A barrel shifter: each bit of the offset drops some words or none.
    let len = reduction.window_words + (1 << (offset_bits - 5));
    let word_at = |index| offset.constant(word_of_two_over_pi(first_bit + 32 * index as i64));
    let mut words = Vec::from_iter((0..len).map(word_at));
    for bit in (5..offset_bits).rev() {
        let is_set = (offset & (1 << bit)).ne(0);
        let pairs = words.iter().zip(&words[1 << (bit - 5)..]);
        words = pairs.map(|(&kept, &later)| is_set.select(later, kept)).collect();
    }
    let left = offset & 31;
    // A shift by 32 is undefined, so that to the right takes two steps.
    let right = left ^ 31;
    words.windows(2).rev().map(|pair| (pair[0] << left) | (pair[1] >> 1 >> right)).collect()
}

/// The 32 bits of 2/π from a place on. Place 0 is the first after the point.
fn word_of_two_over_pi(start: i64) -> i64 {
    let bit = |place: usize| (DIGITS[place / 24] >> (23 - place % 24)) & 1;
    let bits = (start..start + 32).map(|place| usize::try_from(place).map_or(0, bit));
    bits.fold(0, |word, bit| (word << 1) | bit).cast_signed().into()
}

/// Long multiplication, cut to the length of `long`. All words go from the lowest up.
fn wrapping_product<'e>(short: &[Num<'e>], long: &[Num<'e>]) -> Vec<Num<'e>> {
    let mut product = Vec::<Num>::new();
    for (row, &factor) in short.iter().enumerate() {
        let mut carry = None;
        for place in row..long.len() {
            let other = [long[place - row].value];
            let [mut low, mut high] = factor.two_results(UMulExtended::KIND, &other, Type::I32);
            for addend in carry.iter().chain(product.get(place)) {
                let [sum, overflow] = low.two_results(IAddCarry::KIND, &[addend.value], Type::I32);
                low = sum;
                high = high + overflow;
            }
            carry = Some(high);
            match product.get_mut(place) {
                Some(word) => *word = low,
                None => product.push(low),
            }
        }
    }
    product
}
