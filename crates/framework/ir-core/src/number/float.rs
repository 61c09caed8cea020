//! Floats of any format: conversions, comparisons and arithmetic.

use std::cmp::Ordering;
use std::ops::Neg;

use rustc_apfloat::Float as _;
use rustc_apfloat::ieee;

use super::float_encoding::Value;
use super::{FloatFormat, Int};

/// A float of one format. Two are equal when their formats and bits are.
///
/// Everything rounds to nearest, with ties to even. Arithmetic gives `None` for operands of
/// different formats and, where it must round, for `tf32` and the formats of 8 bits or fewer.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Float {
    bits: u128,
    format: FloatFormat,
}

/// Evaluates `$result` with each operand as the software float of its format.
macro_rules! compute {
    (|$($name:ident = $operand:ident),*| $result:expr) => {
        compute!(@in [$($operand.format),*],
            { $(let $name = Soft::from_bits($operand.bits);)* $result },
            F16 Half, BF16 BFloat, F32 Single, F64 Double, F80 X87DoubleExtended, F128 Quad)
    };
    (@in $formats:expr, $result:block, $($format:ident $soft:ident),*) => {
        match $formats {
            [first, rest @ ..] if rest.iter().any(|&format| format != first) => None,
            $([format @ FloatFormat::$format, ..] => {
                type Soft = ieee::$soft;
                Some(Float::from_bits(format, $result.value.to_bits()))
            })*
            _ => None,
        }
    };
}

/// Returns `$result` as the host's `f32` or `f64` computes it, which IEEE 754 fixes unless it is
/// NaN.
macro_rules! on_hardware {
    (|$($name:ident = $operand:ident),*| $result:expr) => {
        if $($operand.format == FloatFormat::F32)&&* {
            $(let $name = f32::from_bits($operand.bits as u32);)*
            if let Some(result) = Some($result).filter(|result| !result.is_nan()) {
                return Some(result.into());
            }
        } else if $($operand.format == FloatFormat::F64)&&* {
            $(let $name = f64::from_bits($operand.bits as u64);)*
            if let Some(result) = Some($result).filter(|result| !result.is_nan()) {
                return Some(result.into());
            }
        }
    };
}

impl Float {
    /// The float that the low bits of `bits` encode.
    #[inline]
    pub const fn from_bits(format: FloatFormat, bits: u128) -> Self {
        Self { bits: bits & (u128::MAX >> (128 - format.width())), format }
    }

    /// The encoding, in the low bits.
    #[inline]
    pub const fn bits(self) -> u128 {
        self.bits
    }

    /// The format.
    #[inline]
    pub const fn format(self) -> FloatFormat {
        self.format
    }

    /// Positive zero; in `f8E8M0FNU`, which has none, the smallest value.
    pub const fn zero(format: FloatFormat) -> Self {
        Self::from_bits(format, 0)
    }

    /// The quiet NaN; zero in a format that has none.
    pub fn nan(format: FloatFormat) -> Self {
        Self::encode(format, false, Value::NAN)
    }

    /// What overflow gives: infinity if the format has it, else NaN, else the largest value.
    pub fn infinity(format: FloatFormat) -> Self {
        Self::encode(format, false, Value::Infinite)
    }

    /// The float nearest to `value`.
    pub fn from_f64(format: FloatFormat, value: f64) -> Self {
        Self::from(value).round_to(format)
    }

    /// The float nearest to `value`.
    pub fn from_signed(format: FloatFormat, value: i64) -> Self {
        Self::encode(format, value < 0, Value::finite(value.unsigned_abs().into(), 0))
    }

    /// The float nearest to `value`.
    pub fn from_unsigned(format: FloatFormat, value: u64) -> Self {
        Self::encode(format, false, Value::finite(value.into(), 0))
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.round_to(FloatFormat::F64).bits as u64)
    }

    /// The nearest float of `format`, and whether it has the same value and sign.
    pub fn convert(self, format: FloatFormat) -> (Self, bool) {
        let result = self.round_to(format);
        (result, result.decode() == self.decode() && result.is_negative() == self.is_negative())
    }

    /// Rounds toward zero to a signed integer. `None` for NaN and out of range.
    pub fn to_signed(self, width: u32) -> Option<Int> {
        let value = self.truncate()?.try_into().ok()?;
        Some(Int::from_signed(value, width)).filter(|int| int.signed() == value)
    }

    /// Rounds toward zero to an unsigned integer. `None` for NaN and out of range.
    pub fn to_unsigned(self, width: u32) -> Option<Int> {
        let value = self.truncate()?.try_into().ok()?;
        Some(Int::new(value, width)).filter(|int| int.unsigned() == value)
    }

    /// Whether this is a NaN.
    pub fn is_nan(self) -> bool {
        matches!(self.decode(), Value::Nan { .. })
    }

    /// Whether this is an infinity of either sign.
    pub fn is_infinite(self) -> bool {
        self.decode() == Value::Infinite
    }

    /// Whether this is a zero of either sign.
    pub fn is_zero(self) -> bool {
        self.decode() == Value::ZERO
    }

    /// Whether the sign bit is set, even in a zero or a NaN.
    pub const fn is_negative(self) -> bool {
        self.bits & self.format.sign_mask() != 0
    }

    /// The magnitude.
    pub fn abs(self) -> Self {
        self.with_sign(false)
    }

    /// The magnitude of `self` with the sign of `sign`.
    pub fn copysign(self, sign: Self) -> Self {
        self.with_sign(sign.is_negative())
    }

    /// Compares the values: the zeros are equal, and a NaN gives `None`.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        if self.format.width() <= 64 && other.format.width() <= 64 {
            return self.to_f64().partial_cmp(&other.to_f64());
        }
        let rank = |float: Self| {
            let magnitude = float.abs().round_to(FloatFormat::F128).bits as i128;
            (!float.is_nan()).then_some(if float.is_negative() { -magnitude } else { magnitude })
        };
        Some(rank(self)?.cmp(&rank(other)?))
    }

    fn round_to(self, format: FloatFormat) -> Self {
        let single = f32::from_bits(self.bits as u32);
        let double = f64::from_bits(self.bits as u64);
        match (self.format, format) {
            (from, to) if from == to => self,
            (FloatFormat::F32, FloatFormat::F64) if !single.is_nan() => f64::from(single).into(),
            (FloatFormat::F64, FloatFormat::F32) if !double.is_nan() => (double as f32).into(),
            _ => Self::encode(format, self.is_negative(), self.decode()),
        }
    }

    /// The integer part, if it is below 2^64 in magnitude.
    fn truncate(self) -> Option<i128> {
        let Value::Finite { significand, exponent } = self.decode() else {
            return None;
        };
        let magnitude = match u32::try_from(exponent) {
            Ok(exponent) => significand.checked_mul(1u128.checked_shl(exponent)?)?,
            Err(_) => significand.unbounded_shr(exponent.unsigned_abs()),
        };
        let magnitude = i128::from(u64::try_from(magnitude).ok()?);
        Some(if self.is_negative() { -magnitude } else { magnitude })
    }

    /// `self`, unless it is NaN.
    fn or_if_nan(self, other: Self) -> Self {
        if self.is_nan() { other } else { self }
    }
}

#[allow(clippy::should_implement_trait, reason = "unlike the operators, these can fail")]
impl Float {
    /// The sum.
    pub fn add(self, other: Self) -> Option<Self> {
        on_hardware!(|a = self, b = other| a + b);
        compute!(|a = self, b = other| a + b)
    }

    /// The difference.
    pub fn sub(self, other: Self) -> Option<Self> {
        on_hardware!(|a = self, b = other| a - b);
        compute!(|a = self, b = other| a - b)
    }

    /// The product.
    pub fn mul(self, other: Self) -> Option<Self> {
        on_hardware!(|a = self, b = other| a * b);
        compute!(|a = self, b = other| a * b)
    }

    /// The quotient.
    pub fn div(self, other: Self) -> Option<Self> {
        on_hardware!(|a = self, b = other| a / b);
        compute!(|a = self, b = other| a / b)
    }

    /// The remainder with the sign of the dividend, as C's `fmod`.
    pub fn rem(self, other: Self) -> Option<Self> {
        compute!(|a = self, b = other| a.c_fmod(b))
    }

    /// `self * factor + addend`, rounded once.
    pub fn fma(self, factor: Self, addend: Self) -> Option<Self> {
        on_hardware!(|a = self, b = factor, c = addend| a.mul_add(b, c));
        compute!(|a = self, b = factor, c = addend| a.mul_add(b, c))
    }

    /// The smaller operand, with -0 below +0. NaN if either is.
    pub fn minimum(self, other: Self) -> Option<Self> {
        self.select(other, Ordering::Less)
    }

    /// The larger operand, with -0 below +0. NaN if either is.
    pub fn maximum(self, other: Self) -> Option<Self> {
        self.select(other, Ordering::Greater)
    }

    /// Like [`Self::minimum`], but NaN only if both operands are.
    pub fn minnum(self, other: Self) -> Option<Self> {
        self.or_if_nan(other).minimum(other.or_if_nan(self))
    }

    /// Like [`Self::maximum`], but NaN only if both operands are.
    pub fn maxnum(self, other: Self) -> Option<Self> {
        self.or_if_nan(other).maximum(other.or_if_nan(self))
    }

    fn select(self, other: Self, wanted: Ordering) -> Option<Self> {
        let by_sign = other.is_negative().cmp(&self.is_negative());
        (self.format == other.format).then(|| match self.compare(other) {
            Some(order) if order.then(by_sign) == wanted => self,
            Some(_) => other,
            None => {
                // Encoding makes a signaling NaN quiet.
                let nan = if self.is_nan() { self } else { other };
                Self::encode(nan.format, nan.is_negative(), nan.decode())
            }
        })
    }
}

impl From<f32> for Float {
    fn from(value: f32) -> Self {
        Self::from_bits(FloatFormat::F32, value.to_bits().into())
    }
}

impl From<f64> for Float {
    fn from(value: f64) -> Self {
        Self::from_bits(FloatFormat::F64, value.to_bits().into())
    }
}

impl Neg for Float {
    type Output = Self;

    fn neg(self) -> Self {
        self.with_sign(!self.is_negative())
    }
}

#[cfg(test)]
mod tests {
    use super::FloatFormat::*;
    use super::*;

    fn single(value: f32) -> Float {
        value.into()
    }

    /// Bit patterns spread evenly over 64 bits.
    fn patterns() -> impl Iterator<Item = u64> {
        (1..20_000u64).map(|index| index.wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    #[test]
    fn conversions_agree_with_native_casts() {
        for bits in patterns().filter(|&bits| !f64::from_bits(bits).is_nan()) {
            let double = f64::from_bits(bits);
            assert_eq!(Float::from_f64(F128, double).convert(F32).0, single(double as f32));
            assert_eq!(Float::from_f64(F80, double).to_f64(), double);
            let int = bits as i64 >> (bits % 64);
            assert_eq!(Float::from_signed(F32, int), single(int as f32));
            assert_eq!(Float::from_signed(F80, int).to_signed(64).map(Int::signed), Some(int));
        }
    }

    #[test]
    fn narrow_numbers_survive_widening() {
        for format in FloatFormat::ALL.into_iter().filter(|format| format.width() <= 16) {
            let floats = (0..1 << format.width()).map(|bits| Float::from_bits(format, bits));
            for float in floats.filter(|float| !float.is_nan()) {
                assert_eq!(float.convert(F32).0.convert(format), (float, true));
            }
        }
    }

    #[test]
    fn overflow_depends_on_the_format() {
        assert!(Float::from_f64(F16, 65520.0).is_infinite());
        assert!(Float::from_f64(F8E4M3FN, 465.0).is_nan());
        assert!(Float::from_f64(F8E4M3FNUZ, -1e3).is_nan());
        assert_eq!(Float::from_f64(F4E2M1FN, -1e3).to_f64(), -6.0);
        assert_eq!(single(-128.9).to_signed(8), Some(Int::signed_min(8)));
        assert_eq!(single(128.0).to_signed(8), None);
        assert_eq!(single(-0.9).to_unsigned(8), Some(Int::zero(8)));
        assert_eq!(single(-1.0).to_unsigned(8), None);
    }

    #[test]
    fn arithmetic_agrees_with_native_floats() {
        let pairs =
            patterns().map(|bits| [bits, bits >> 32].map(|half| f32::from_bits(half as u32)));
        for [a, b] in pairs.filter(|pair| pair.iter().all(|value| value.is_finite())) {
            let (x, y) = (single(a), single(b));
            assert_eq!(x.sub(y), Some(single(a - b)));
            assert_eq!(x.div(y), Some(single(a / b)));
            assert_eq!(x.rem(y), Some(single(a % b)));
            assert_eq!(x.fma(y, x), Some(single(a.mul_add(b, a))));
            assert_eq!(x.compare(y), a.partial_cmp(&b));
        }
        assert_eq!(single(1.0).add(Float::zero(F64)), None);
    }

    #[test]
    fn extrema_order_zeros_and_handle_nan() {
        let (zero, nan) = (Float::zero(F32), Float::nan(F32));
        assert_eq!(zero.minimum(-zero), Some(-zero));
        assert_eq!(zero.maxnum(-zero), Some(zero));
        assert_eq!(zero.maximum(nan), Some(nan));
        assert_eq!(nan.minnum(zero), Some(zero));
    }
}
