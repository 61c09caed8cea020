//! Float literals, read and written as MLIR does.

use std::fmt::{self, Write};
use std::iter::repeat_n;

use num_bigint::BigUint;
use rustc_apfloat::Float as _;
use rustc_apfloat::ieee::{Quad, X87DoubleExtended};

use super::float_encoding::Value;
use super::{Float, FloatFormat};

/// The significant digits of the short form, such as `2.625000e+00`.
const SHORT_DIGITS: u32 = 6;

/// The most zeros that the long form spends to avoid an exponent.
const MAX_PADDING: i32 = 3;

/// The fraction by which MLIR estimates log2(10). It decides which digits get printed.
const BITS_PER_DIGIT: (u32, u32) = (196, 59);

impl Float {
    /// Reads a literal such as `-1.5e3`. As in MLIR, it is rounded to `f64` and then to `format`.
    ///
    /// `None` if the text is not a decimal number, or is negative and the format has no sign.
    pub fn parse_decimal(format: FloatFormat, text: &str) -> Option<Self> {
        let unsigned =
            if format.is_exponent_only() { text } else { text.strip_prefix('-').unwrap_or(text) };
        if !unsigned.starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        Some(Self::from_f64(format, text.parse().ok()?))
    }

    /// Appends the value as MLIR prints it: with six digits if they identify it, else with all
    /// that the format needs, else as hexadecimal bits.
    pub fn write(&self, out: &mut String) {
        let start = out.len();
        if !self.write_decimal(out) {
            out.truncate(start);
            write!(out, "0x{:X}", self.bits()).expect("a string accepts any text");
        }
    }

    /// Returns whether what it appended is a float literal.
    fn write_decimal(self, out: &mut String) -> bool {
        let Value::Finite { significand, exponent } = self.decode() else {
            return false;
        };
        let start = out.len();
        let sign = if self.is_negative() { "-" } else { "" };
        out.push_str(sign);
        Decimal::new(significand, exponent, SHORT_DIGITS).write_short(out);
        if self.is_nearest_to(&out[start..]) {
            return true;
        }
        out.truncate(start + sign.len());
        let digits = 2 + digits_in(self.format().precision());
        Decimal::new(significand, exponent, digits).write_long(digits, out);
        out[start..].contains('.')
    }

    fn is_nearest_to(self, text: &str) -> bool {
        let nearest = match self.format() {
            FloatFormat::F80 => text.parse().ok().map(X87DoubleExtended::to_bits),
            FloatFormat::F128 => text.parse().ok().map(Quad::to_bits),
            format => Self::parse_decimal(format, text).map(Self::bits),
        };
        nearest == Some(self.bits())
    }
}

impl fmt::Display for Float {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text);
        formatter.pad(&text)
    }
}

fn digits_in(bits: u32) -> u32 {
    bits * BITS_PER_DIGIT.1 / BITS_PER_DIGIT.0
}

/// `digits * 10^exponent`, without trailing zeros in `digits`.
struct Decimal {
    digits: u128,
    exponent: i32,
}

impl Decimal {
    /// `significand * 2^exponent` in at most `precision` digits.
    ///
    /// MLIR first cuts off the digits that it estimates to be spare and then rounds half up, so
    /// the last digit is not always the nearest one.
    fn new(significand: u128, exponent: i32, precision: u32) -> Self {
        // 2^-n is 5^n * 10^-n, which makes the value a whole number of decimal units.
        let (twos, fives) = (exponent.max(0).unsigned_abs(), exponent.min(0).unsigned_abs());
        let exact = (BigUint::from(5u8).pow(fives) * significand) << twos;
        let needed_bits = (precision * BITS_PER_DIGIT.0).div_ceil(BITS_PER_DIGIT.1);
        let spare = digits_in((exact.bits() as u32).saturating_sub(needed_bits));
        let kept = (exact >> spare) / BigUint::from(5u8).pow(spare);
        let mut digits = u128::try_from(kept).expect("at most two digits more than the precision");
        let mut exponent = spare as i32 - fives as i32;

        let excess = digits.checked_ilog10().map_or(0, |log| (log + 1).saturating_sub(precision));
        if excess > 0 {
            let unit = 10u128.pow(excess);
            digits = (digits + unit / 2) / unit;
            exponent += excess as i32;
        }
        while digits != 0 && digits.is_multiple_of(10) {
            digits /= 10;
            exponent += 1;
        }
        Self { digits, exponent }
    }

    /// `2.625000e+00`
    fn write_short(&self, out: &mut String) {
        self.write_scientific(SHORT_DIGITS as usize, 'e', 2, out);
    }

    /// `0.693147182`, `9.99999974E-6` or `16777216`
    fn write_long(&self, precision: u32, out: &mut String) {
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(self.digits);
        let whole_digits = digits.len() as i32 + self.exponent;
        if self.exponent > MAX_PADDING
            || whole_digits > precision as i32
            || whole_digits <= -MAX_PADDING
        {
            self.write_scientific(1, 'E', 1, out);
        } else if self.exponent >= 0 {
            out.push_str(digits);
            out.extend(repeat_n('0', self.exponent as usize));
        } else if whole_digits > 0 {
            let (whole, fraction) = digits.split_at(whole_digits as usize);
            out.extend([whole, ".", fraction]);
        } else {
            out.push_str("0.");
            out.extend(repeat_n('0', -whole_digits as usize));
            out.push_str(digits);
        }
    }

    /// Pads the fraction and the exponent with zeros to the given widths.
    fn write_scientific(
        &self,
        fraction_width: usize,
        marker: char,
        exponent_width: usize,
        out: &mut String,
    ) {
        let mut buffer = itoa::Buffer::new();
        let (first, fraction) = buffer.format(self.digits).split_at(1);
        out.extend([first, ".", fraction]);
        out.extend(repeat_n('0', fraction_width.saturating_sub(fraction.len())));
        let exponent = self.exponent + fraction.len() as i32;
        out.extend([marker, if exponent < 0 { '-' } else { '+' }]);
        let exponent = buffer.format(exponent.unsigned_abs());
        out.extend(repeat_n('0', exponent_width.saturating_sub(exponent.len())));
        out.push_str(exponent);
    }
}

#[cfg(test)]
mod tests {
    use super::FloatFormat::*;
    use super::*;

    #[test]
    fn prints_each_form() {
        for (format, literal, printed) in [
            (F32, "2.625", "2.625000e+00"),
            (F32, "-0.0", "-0.000000e+00"),
            (F32, "0.69314718056", "0.693147182"),
            (F32, "1.0e-5", "9.99999974E-6"),
            (F32, "16777216.0", "0x4B800000"),
            (F32, "1.0e39", "0x7F800000"),
            (F64, "-3.141592653589793", "-3.1415926535897931"),
            (F16, "0.1", "9.997550e-02"),
            (F4E2M1FN, "5.0", "4.000000e+00"),
        ] {
            assert_eq!(Float::parse_decimal(format, literal).unwrap().to_string(), printed);
        }
    }

    #[test]
    fn printed_decimals_read_back() {
        for format in FloatFormat::ALL.into_iter().filter(|format| format.width() <= 64) {
            for index in 0..1000u128 {
                let float = Float::from_bits(format, index * 0x9E37_79B9_7F4A_7C15);
                let text = float.to_string();
                let expected = (!text.starts_with("0x")).then_some(float);
                assert_eq!(Float::parse_decimal(format, &text), expected, "{text}");
            }
        }
    }

    #[test]
    fn rejects_what_is_not_a_number() {
        for text in ["", "-", "inf", "nan", "+1.0", "--1.0", "1.0e"] {
            assert_eq!(Float::parse_decimal(F32, text), None);
        }
        assert_eq!(Float::parse_decimal(F8E8M0FNU, "-1.0"), None);
    }
}
