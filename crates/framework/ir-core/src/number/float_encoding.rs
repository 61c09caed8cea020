//! From the bits of a float to the value that they mean, and back with rounding.
//!
//! A *magnitude* here is the exponent field followed by the fraction. It counts the values of a
//! format upward from zero, so a carry out of the fraction lands on the right value.

use super::float_format::Specials;
use super::{Float, FloatFormat};

/// What a float means, apart from its sign and its format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Value {
    /// `significand * 2^exponent`, where the significand is odd or both are zero.
    Finite {
        significand: u128,
        exponent: i32,
    },
    Infinite,
    /// The payload is aligned to the top bit, which marks a quiet NaN.
    Nan {
        payload: u128,
    },
}

const QUIET: u128 = 1 << 127;

/// `f80` alone stores the leading bit of its significand.
const F80_LEADING_BIT: u128 = 1 << 63;

impl Value {
    pub const ZERO: Self = Self::Finite { significand: 0, exponent: 0 };
    pub const NAN: Self = Self::Nan { payload: QUIET };

    pub fn finite(significand: u128, exponent: i32) -> Self {
        if significand == 0 {
            return Self::ZERO;
        }
        let zeros = significand.trailing_zeros();
        Self::Finite { significand: significand >> zeros, exponent: exponent + zeros as i32 }
    }
}

impl FloatFormat {
    fn fraction_bits(self) -> u32 {
        self.precision() - 1
    }

    fn fraction_mask(self) -> u128 {
        (1 << self.fraction_bits()) - 1
    }

    /// The exponent field of the smallest normal number.
    fn first_normal_field(self) -> i32 {
        (!self.is_exponent_only()).into()
    }

    /// The magnitude of the largest finite number.
    fn largest(self) -> u128 {
        let spare_bits = u32::from(!self.is_exponent_only()) + u32::from(self == Self::F80);
        let all_ones = (1 << (self.width() - spare_bits)) - 1;
        match self.layout().specials {
            Specials::Ieee => all_ones - (1 << self.fraction_bits()),
            Specials::NanIsAllOnes => all_ones - 1,
            Specials::NanIsNegativeZero | Specials::Absent => all_ones,
        }
    }

    /// The magnitude nearest to `significand * 2^exponent`, with ties to even. On overflow it is
    /// above [`Self::largest`].
    fn round(self, significand: u128, exponent: i32) -> u128 {
        let Some(top_bit) = significand.checked_ilog2() else {
            return 0;
        };
        let bias = self.layout().bias;
        let field = (exponent + top_bit as i32 + bias).max(self.first_normal_field());
        let excess = field - bias - self.fraction_bits() as i32 - exponent;
        let rounded = if excess <= 0 {
            significand << -excess
        } else {
            let halves = significand.unbounded_shr(excess as u32 - 1);
            // The significand is odd, so only a single excess bit can be a tie.
            let round_up = halves & 1 == 1 && (excess > 1 || halves & 2 != 0);
            (halves >> 1) + u128::from(round_up)
        };
        (((field as u128) << self.fraction_bits()) + rounded)
            .saturating_sub(1 << self.fraction_bits())
    }
}

impl Float {
    pub(super) fn decode(self) -> Value {
        let format = self.format();
        let layout = format.layout();
        let mut magnitude = self.bits() & !format.sign_mask();
        let fraction = magnitude & format.fraction_mask();
        if format == FloatFormat::F80 {
            let field = match (magnitude >> 64, magnitude & F80_LEADING_BIT != 0) {
                (0, leading) => leading.into(),
                (field, true) => field,
                (_, false) => return Value::NAN,
            };
            magnitude = (field << 63) | fraction;
        }
        if magnitude > format.largest() {
            return match layout.specials {
                Specials::Ieee if fraction == 0 => Value::Infinite,
                Specials::Ieee => {
                    Value::Nan { payload: fraction << (128 - format.fraction_bits()) }
                }
                _ => Value::NAN,
            };
        }
        if layout.specials == Specials::NanIsNegativeZero && self.bits() == format.sign_mask() {
            return Value::NAN;
        }
        let field = (magnitude >> format.fraction_bits()) as i32;
        let leading = u128::from(field >= format.first_normal_field()) << format.fraction_bits();
        let exponent = field.max(format.first_normal_field()) - layout.bias;
        Value::finite(leading | fraction, exponent - format.fraction_bits() as i32)
    }

    pub(super) fn encode(format: FloatFormat, negative: bool, value: Value) -> Self {
        let beyond = format.largest() + 1;
        let rounded = match value {
            Value::Finite { significand, exponent } => format.round(significand, exponent),
            Value::Infinite | Value::Nan { .. } => beyond,
        };
        let mut magnitude = match (format.layout().specials, value) {
            (Specials::Ieee, Value::Nan { payload }) => {
                beyond | ((payload | QUIET) >> (128 - format.fraction_bits()))
            }
            (Specials::Absent, Value::Nan { .. }) => 0,
            (Specials::Absent, _) => rounded.min(format.largest()),
            // Next after the largest number comes infinity or, in a format without one, NaN.
            _ => rounded.min(beyond),
        };
        if format == FloatFormat::F80 && magnitude >= F80_LEADING_BIT {
            magnitude =
                (magnitude >> 63 << 64) | F80_LEADING_BIT | (magnitude & format.fraction_mask());
        }
        Self::from_bits(format, magnitude).with_sign(negative)
    }

    pub(super) fn with_sign(self, negative: bool) -> Self {
        let format = self.format();
        let magnitude = self.bits() & !format.sign_mask();
        match (format.layout().specials, negative) {
            (Specials::NanIsNegativeZero, _) if magnitude == 0 => self,
            (_, true) if format.is_exponent_only() => Self::nan(format),
            (_, true) => Self::from_bits(format, magnitude | format.sign_mask()),
            (_, false) => Self::from_bits(format, magnitude),
        }
    }
}
