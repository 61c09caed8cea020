//! Two's complement integers of up to 64 bits.

use std::cmp::{self, Ordering};
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Sub};

/// A two's complement integer of 0 to 64 bits, whose operations say how they read the sign.
///
/// Both operands of an operation have the same width. The operators wrap.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Int {
    /// Zero above `width`.
    bits: u64,
    width: u32,
}

impl Int {
    /// The low `width` bits of `bits`.
    ///
    /// # Panics
    /// If `width` is above 64.
    #[inline]
    pub const fn new(bits: u64, width: u32) -> Self {
        assert!(width <= 64, "an `Int` has at most 64 bits");
        Self { bits: bits & u64::MAX.unbounded_shr(64 - width), width }
    }

    /// The low `width` bits of `value`.
    #[inline]
    pub const fn from_signed(value: i64, width: u32) -> Self {
        Self::new(value as u64, width)
    }

    /// An integer of one bit.
    #[inline]
    pub const fn from_bool(value: bool) -> Self {
        Self::new(value as u64, 1)
    }

    /// Zero.
    #[inline]
    pub const fn zero(width: u32) -> Self {
        Self::new(0, width)
    }

    /// One.
    #[inline]
    pub const fn one(width: u32) -> Self {
        Self::new(1, width)
    }

    /// Minus one, which is also the largest unsigned value.
    #[inline]
    pub const fn all_ones(width: u32) -> Self {
        Self::new(u64::MAX, width)
    }

    /// The smallest signed value.
    #[inline]
    pub const fn signed_min(width: u32) -> Self {
        Self::new(!Self::signed_max(width).bits, width)
    }

    /// The largest signed value.
    #[inline]
    pub const fn signed_max(width: u32) -> Self {
        Self::new(Self::all_ones(width).bits >> 1, width)
    }

    /// The number of bits.
    #[inline]
    pub const fn width(self) -> u32 {
        self.width
    }

    /// The value, read as unsigned.
    #[inline]
    pub const fn unsigned(self) -> u64 {
        self.bits
    }

    /// The value, read as signed.
    #[inline]
    pub const fn signed(self) -> i64 {
        let unused = 64 - self.width;
        (self.bits.unbounded_shl(unused) as i64).unbounded_shr(unused)
    }

    /// Whether no bit is set.
    #[inline]
    pub const fn is_zero(self) -> bool {
        self.bits == 0
    }

    /// Whether only the lowest bit is set.
    #[inline]
    pub const fn is_one(self) -> bool {
        self.bits == 1
    }

    /// Whether every bit is set.
    #[inline]
    pub const fn is_all_ones(self) -> bool {
        self.bits == Self::all_ones(self.width).bits
    }

    /// Whether the sign bit is set.
    #[inline]
    pub const fn is_negative(self) -> bool {
        self.signed() < 0
    }

    /// Whether this is the smallest signed value.
    #[inline]
    pub const fn is_signed_min(self) -> bool {
        self.bits == Self::signed_min(self.width).bits
    }

    /// Whether this is the largest signed value.
    #[inline]
    pub const fn is_signed_max(self) -> bool {
        self.bits == Self::signed_max(self.width).bits
    }

    /// Extends with the sign, or truncates.
    #[inline]
    pub const fn sext(self, width: u32) -> Self {
        Self::from_signed(self.signed(), width)
    }

    /// Extends with zeros, or truncates.
    #[inline]
    pub const fn zext(self, width: u32) -> Self {
        Self::new(self.bits, width)
    }

    /// The number of set bits.
    #[inline]
    pub const fn count_ones(self) -> u32 {
        self.bits.count_ones()
    }

    /// The number of zeros above the highest set bit; the width for zero.
    #[inline]
    pub const fn leading_zeros(self) -> u32 {
        self.bits.leading_zeros() - (64 - self.width)
    }

    /// The number of zeros below the lowest set bit; the width for zero.
    #[inline]
    pub fn trailing_zeros(self) -> u32 {
        self.bits.trailing_zeros().min(self.width)
    }

    /// The position of the set bit, if there is exactly one.
    #[inline]
    pub fn exact_log2(self) -> Option<u32> {
        self.bits.is_power_of_two().then(|| self.bits.ilog2())
    }

    /// Signed quotient, rounded toward zero. `None` for a zero divisor or on overflow.
    #[inline]
    pub fn sdiv(self, other: Self) -> Option<Self> {
        self.fit_signed(self.signed().checked_div(other.signed())?)
    }

    /// Unsigned quotient, rounded down. `None` for a zero divisor.
    #[inline]
    pub fn udiv(self, other: Self) -> Option<Self> {
        Some(self.wrap(self.bits.checked_div(other.bits)?))
    }

    /// Remainder with the sign of the dividend. `None` where [`Self::sdiv`] is.
    #[inline]
    pub fn srem(self, other: Self) -> Option<Self> {
        Some(self - self.sdiv(other)? * other)
    }

    /// Unsigned remainder. `None` for a zero divisor.
    #[inline]
    pub fn urem(self, other: Self) -> Option<Self> {
        Some(self.wrap(self.bits.checked_rem(other.bits)?))
    }

    /// Remainder with the sign of the divisor. `None` where [`Self::sdiv`] is.
    #[inline]
    pub fn smod(self, other: Self) -> Option<Self> {
        Some(self - self.floor_sdiv(other)? * other)
    }

    /// Signed quotient, rounded up. `None` for a zero divisor or on overflow.
    #[inline]
    pub fn ceil_sdiv(self, other: Self) -> Option<Self> {
        let up = !self.srem(other)?.is_zero() && self.is_negative() == other.is_negative();
        Some(self.sdiv(other)? + self.wrap(up.into()))
    }

    /// Unsigned quotient, rounded up. `None` for a zero divisor.
    #[inline]
    pub fn ceil_udiv(self, other: Self) -> Option<Self> {
        (!other.is_zero()).then(|| self.wrap(self.bits.div_ceil(other.bits)))
    }

    /// Signed quotient, rounded down. `None` for a zero divisor or on overflow.
    #[inline]
    pub fn floor_sdiv(self, other: Self) -> Option<Self> {
        let down = !self.srem(other)?.is_zero() && self.is_negative() != other.is_negative();
        Some(self.sdiv(other)? - self.wrap(down.into()))
    }

    /// Shifts left. `None` unless `amount` is below the width.
    #[inline]
    #[allow(clippy::should_implement_trait, reason = "unlike `<<`, it can fail")]
    pub fn shl(self, amount: Self) -> Option<Self> {
        (amount.bits < self.width.into()).then(|| self.wrap(self.bits << amount.bits))
    }

    /// Shifts right, filling with zeros. `None` unless `amount` is below the width.
    #[inline]
    pub fn lshr(self, amount: Self) -> Option<Self> {
        (amount.bits < self.width.into()).then(|| self.wrap(self.bits >> amount.bits))
    }

    /// Shifts right, filling with the sign. `None` unless `amount` is below the width.
    #[inline]
    pub fn ashr(self, amount: Self) -> Option<Self> {
        (amount.bits < self.width.into()).then(|| self.wrap((self.signed() >> amount.bits) as u64))
    }

    /// The sum, or `None` on signed overflow.
    #[inline]
    pub fn checked_sadd(self, other: Self) -> Option<Self> {
        self.fit_signed(self.signed().checked_add(other.signed())?)
    }

    /// The sum, or `None` on unsigned overflow.
    #[inline]
    pub fn checked_uadd(self, other: Self) -> Option<Self> {
        let (sum, carry) = self.carrying_add(other);
        (!carry).then_some(sum)
    }

    /// The product, or `None` on signed overflow.
    #[inline]
    pub fn checked_smul(self, other: Self) -> Option<Self> {
        self.fit_signed(self.signed().checked_mul(other.signed())?)
    }

    /// The wrapped sum and its carry.
    #[inline]
    pub fn carrying_add(self, other: Self) -> (Self, bool) {
        let sum = self + other;
        (sum, sum.bits < self.bits)
    }

    /// The wrapped difference and its borrow.
    #[inline]
    pub fn borrowing_sub(self, other: Self) -> (Self, bool) {
        (self - other, self.bits < other.bits)
    }

    /// The high half of the signed product.
    #[inline]
    pub fn smul_high(self, other: Self) -> Self {
        let product = i128::from(self.signed()) * i128::from(other.signed());
        self.wrap((product >> self.width) as u64)
    }

    /// The high half of the unsigned product.
    #[inline]
    pub fn umul_high(self, other: Self) -> Self {
        let product = u128::from(self.bits) * u128::from(other.bits);
        self.wrap((product >> self.width) as u64)
    }

    /// The signed minimum.
    #[inline]
    pub fn smin(self, other: Self) -> Self {
        cmp::min_by_key(self, other, |int| int.signed())
    }

    /// The signed maximum.
    #[inline]
    pub fn smax(self, other: Self) -> Self {
        cmp::max_by_key(self, other, |int| int.signed())
    }

    /// The unsigned minimum.
    #[inline]
    pub fn umin(self, other: Self) -> Self {
        self.wrap(self.bits.min(other.bits))
    }

    /// The unsigned maximum.
    #[inline]
    pub fn umax(self, other: Self) -> Self {
        self.wrap(self.bits.max(other.bits))
    }

    /// The magnitude. The smallest signed value stays as it is.
    #[inline]
    pub fn abs(self) -> Self {
        self.wrap(self.signed().unsigned_abs())
    }

    /// Compares as signed.
    #[inline]
    pub fn scmp(self, other: Self) -> Ordering {
        self.signed().cmp(&other.signed())
    }

    /// Compares as unsigned.
    #[inline]
    pub fn ucmp(self, other: Self) -> Ordering {
        self.bits.cmp(&other.bits)
    }

    #[inline]
    fn wrap(self, bits: u64) -> Self {
        Self::new(bits, self.width)
    }

    #[inline]
    fn fit_signed(self, value: i64) -> Option<Self> {
        Some(self.wrap(value as u64)).filter(|int| int.signed() == value)
    }
}

macro_rules! wrapping_operators {
    ($($operator:ident::$method:ident = $on_bits:path;)*) => {$(
        impl $operator for Int {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                debug_assert_eq!(self.width, other.width);
                self.wrap($on_bits(self.bits, other.bits))
            }
        }
    )*};
}

wrapping_operators! {
    Add::add = u64::wrapping_add;
    Sub::sub = u64::wrapping_sub;
    Mul::mul = u64::wrapping_mul;
    BitAnd::bitand = u64::bitand;
    BitOr::bitor = u64::bitor;
    BitXor::bitxor = u64::bitxor;
}

impl Not for Int {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.wrap(!self.bits)
    }
}

impl Neg for Int {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self.wrap(self.bits.wrapping_neg())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_bits_agree_with_native_integers() {
        let int = |value: i8| Int::from_signed(value.into(), 8);
        let uint = |value: u8| Int::new(value.into(), 8);
        for (a, b) in (-128..=127).flat_map(|a| (-128..=127).map(move |b| (a, b))) {
            let (x, y, ua, ub) = (int(a), int(b), a as u8, b as u8);
            let quotient = a.checked_div(b).map(|_| f64::from(a) / f64::from(b));
            assert_eq!(x.sdiv(y), a.checked_div(b).map(int));
            assert_eq!(x.srem(y), a.checked_rem(b).map(int));
            assert_eq!(x.floor_sdiv(y), quotient.map(|q| int(q.floor() as i8)));
            assert_eq!(x.ceil_sdiv(y), quotient.map(|q| int(q.ceil() as i8)));
            assert_eq!(x.udiv(y), ua.checked_div(ub).map(uint));
            assert_eq!(x.shl(y), a.checked_shl(ub.into()).map(int));
            assert_eq!(x.ashr(y), a.checked_shr(ub.into()).map(int));
            assert_eq!(x.checked_sadd(y), a.checked_add(b).map(int));
            assert_eq!(x.checked_uadd(y), ua.checked_add(ub).map(uint));
            assert_eq!(x.checked_smul(y), a.checked_mul(b).map(int));
            assert_eq!(x.smul_high(y), int(((i16::from(a) * i16::from(b)) >> 8) as i8));
        }
        assert_eq!(int(-7).smod(int(3)), Some(int(2)));
    }

    #[test]
    fn extreme_widths() {
        let empty = Int::all_ones(0);
        assert_eq!((empty.signed(), empty.leading_zeros(), empty.trailing_zeros()), (0, 0, 0));
        assert_eq!(Int::from_bool(true).signed(), -1);
        assert_eq!(Int::signed_min(64).signed(), i64::MIN);
        for width in [0, 1, 64] {
            assert_eq!(Int::signed_min(width).sdiv(Int::all_ones(width)), None);
        }
    }
}
