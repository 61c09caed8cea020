//! Numbers of twice the precision, after Dekker. Vulkan's `Fma` need not be fused, so products are
//! made exact by splitting their factors.

use std::ops::{Add, Mul};

use gyre_spirv_formulas::Num;

/// `high + low`, where `low` is about the rounding error of `high`.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'e> {
    pub(crate) high: Num<'e>,
    pub(crate) low: Num<'e>,
}

impl<'e> Pair<'e> {
    pub(crate) fn constant(like: Num<'e>, [high, low]: [f64; 2]) -> Self {
        Self { high: like.constant(high), low: like.constant(low) }
    }

    /// A number far from overflow, as two that each have half of its bits.
    fn halves(x: Num<'e>) -> Self {
        let spread = x * (2f64.powi(x.by_precision(12, 27)) + 1.0);
        let high = spread - (spread - x);
        Self { high, low: x - high }
    }

    /// `a + b`, exactly.
    pub(crate) fn sum(a: Num<'e>, b: Num<'e>) -> Self {
        let high = a + b;
        let from_b = high - a;
        Self { high, low: (a - (high - from_b)) + (b - from_b) }
    }

    /// `a * b`, exactly.
    pub(crate) fn product(a: Num<'e>, b: Num<'e>) -> Self {
        let high = a * b;
        let a = Self::halves(a);
        let b = Self::halves(b);
        Self { high, low: a.high * b.high - high + a.high * b.low + a.low * b.high + a.low * b.low }
    }

    /// `dividend / divisor`.
    pub(crate) fn quotient(dividend: Num<'e>, divisor: Self) -> Self {
        let high = dividend / divisor.high;
        let back = divisor * high;
        Self { high, low: (dividend - back.high - back.low) / divisor.high }
    }

    fn plus_low(self, correction: Num<'e>) -> Self {
        Self { low: self.low + correction, ..self }
    }
}

impl<'e> Add<Num<'e>> for Pair<'e> {
    type Output = Self;

    fn add(self, other: Num<'e>) -> Self {
        Self::sum(self.high, other).plus_low(self.low)
    }
}

impl Add for Pair<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        (self + other.high).plus_low(other.low)
    }
}

impl<'e> Mul<Num<'e>> for Pair<'e> {
    type Output = Self;

    fn mul(self, other: Num<'e>) -> Self {
        Self::product(self.high, other).plus_low(self.low * other)
    }
}

impl Mul for Pair<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        (self * other.high).plus_low(self.high * other.low)
    }
}
