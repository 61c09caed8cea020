//! Intervals of integers.

/// The least and the greatest that an integer can be, read as a signed number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    /// The least.
    pub min: i64,
    /// The greatest.
    pub max: i64,
}

impl Interval {
    /// All integers of some width. One outside 1 to 64 counts as the nearest of those.
    #[inline]
    pub fn of_width(width: u32) -> Self {
        let max = i64::MAX >> (64 - width.clamp(1, 64));
        Self { min: !max, max }
    }

    /// One number.
    #[inline]
    pub fn exactly(number: i64) -> Self {
        Self { min: number, max: number }
    }

    /// From zero to a number.
    #[inline]
    pub fn up_to(max: i64) -> Self {
        Self { min: 0, max }
    }

    /// From the least to the greatest of some numbers, unless one doesn't fit a width.
    pub fn spanning<const N: usize>(ends: [i128; N], width: u32) -> Option<Self> {
        let min = ends.into_iter().min()?.try_into().ok()?;
        let max = ends.into_iter().max()?.try_into().ok()?;
        let interval = Self { min, max };
        interval.is_within(Self::of_width(width)).then_some(interval)
    }

    /// The least and the greatest, in a type in which their sums and products can't overflow.
    #[inline]
    pub fn ends(self) -> [i128; 2] {
        [self.min.into(), self.max.into()]
    }

    /// The number, if there is only one.
    #[inline]
    pub fn only(self) -> Option<i64> {
        (self.min == self.max).then_some(self.min)
    }

    /// Whether no number in it is negative.
    #[inline]
    pub fn is_natural(self) -> bool {
        self.min >= 0
    }

    /// Whether each number in it is in another.
    #[inline]
    pub fn is_within(self, other: Self) -> bool {
        other.min <= self.min && self.max <= other.max
    }

    /// The least interval that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}
