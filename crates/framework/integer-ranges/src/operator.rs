//! What an operation on two integers makes of what is known about them.

use crate::interval::Interval;

/// An operation on two integers of one width. Those that aren't `Signed` read them as unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `x + y`.
    Add,
    /// `x - y`.
    Subtract,
    /// `x * y`.
    Multiply,
    /// `x / y`, rounded toward zero.
    SignedDivide,
    /// `x / y`.
    Divide,
    /// `x % y`, with the sign of `x`.
    SignedRemainder,
    /// `x % y`.
    Remainder,
    /// `x << y`.
    ShiftLeft,
    /// `x >> y`, filled with zeros.
    ShiftRight,
    /// `x >> y`, filled with the sign.
    SignedShiftRight,
    /// `x & y`.
    And,
    /// `x | y` or `x ^ y`, whose results have the same bounds.
    Or,
    /// The smaller.
    SignedMin,
    /// The greater.
    SignedMax,
    /// The smaller.
    Min,
    /// The greater.
    Max,
}

impl Operator {
    /// The interval of the result, which wraps around at a width of up to 64 bits.
    #[inline]
    pub fn apply(self, x: Interval, y: Interval, width: u32) -> Interval {
        let exact = self.ends(x, y, width.clamp(1, 64));
        exact.and_then(|ends| Interval::spanning(ends, width)).unwrap_or(Interval::of_width(width))
    }

    /// The interval of a result of 64 bits that is known not to wrap around, as a size doesn't.
    pub fn apply_without_wrapping(self, x: Interval, y: Interval) -> Interval {
        let all = Interval::of_width(64);
        let [least, greatest] = all.ends();
        let ends = self.ends(x, y, 64).map(|ends| ends.map(|end| end.clamp(least, greatest)));
        // An unsigned result may be beyond the signed numbers without having wrapped around.
        let is_unsigned = matches!(self, Self::Divide | Self::ShiftRight);
        match ends {
            Some(ends) if !is_unsigned => Interval::spanning(ends, 64).unwrap_or(all),
            _ => self.apply(x, y, 64),
        }
    }

    /// The least and the greatest result before it wraps around. `None` if it may be undefined.
    #[inline]
    fn ends(self, x: Interval, y: Interval, width: u32) -> Option<[i128; 2]> {
        let [a, b] = x.ends();
        let [c, d] = y.ends();
        // Each of these operations is monotonic in one operand while the other is fixed.
        let corners = |f: fn(i128, i128) -> i128| {
            let [p, q, r, s] = [f(a, c), f(a, d), f(b, c), f(b, d)];
            [p.min(q).min(r).min(s), p.max(q).max(r).max(s)]
        };
        let all_ones = (1 << width) - 1;
        let is_distance = y.is_within(Interval::up_to(i64::from(width) - 1));
        let are_natural = x.is_natural() && y.is_natural();
        Some(match self {
            Self::Add => [a + c, b + d],
            Self::Subtract => [a - d, b - c],
            Self::Multiply => corners(|x, y| x * y),
            Self::SignedDivide if c > 0 => corners(|x, y| x / y),
            Self::Divide if c > 0 && x.is_natural() => corners(|x, y| x / y),
            Self::Divide if c > 0 => [0, all_ones / c],
            Self::SignedRemainder if c > 0 => [a.clamp(1 - d, 0), b.clamp(0, d - 1)],
            Self::Remainder if c > 0 && x.is_natural() => [0, b.min(d - 1)],
            Self::Remainder if c > 0 => [0, d - 1],
            Self::ShiftLeft if is_distance => corners(|x, y| x << y),
            Self::SignedShiftRight if is_distance => corners(|x, y| x >> y),
            Self::ShiftRight if is_distance && x.is_natural() => corners(|x, y| x >> y),
            Self::ShiftRight if is_distance => [0, all_ones >> c],
            Self::Or if are_natural => [0, i128::MAX >> ((b | d).leading_zeros() - 1)],
            Self::SignedMin => corners(i128::min),
            Self::SignedMax => corners(i128::max),
            Self::Min if are_natural => corners(i128::min),
            Self::Max if are_natural => corners(i128::max),
            Self::And | Self::Min => {
                let naturals = [x, y].into_iter().filter(|it| it.is_natural());
                [0, naturals.map(|it| it.max).min()?.into()]
            }
            _ => return None,
        })
    }

    /// How many of the result's lowest bits are zero, given that for each operand. `constant_y` is
    /// the second operand, if it is known. A count may be beyond the width.
    pub fn trailing_zeros(
        self,
        x: impl FnOnce() -> u32,
        y: impl FnOnce() -> u32,
        constant_y: Option<i64>,
    ) -> u32 {
        let distance = constant_y.and_then(|number| u32::try_from(number).ok());
        match (self, distance) {
            (Self::Add | Self::Subtract, _) => x().min(y()),
            (Self::Multiply, _) => x().saturating_add(y()),
            (Self::And, _) => x().max(y()),
            (Self::ShiftLeft, _) => x().saturating_add(distance.map_or(0, |bits| bits.min(64))),
            (Self::ShiftRight, Some(distance)) => x().saturating_sub(distance),
            _ => 0,
        }
    }
}
