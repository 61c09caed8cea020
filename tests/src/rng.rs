//! Reproducible test data.

use std::ops::Range;

/// The SplitMix64 generator. A seed gives the same numbers on every machine.
pub struct Rng(u64);

impl Rng {
    /// Starts the sequence for `seed`.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// 64 random bits. Cast them to get any narrower integer.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// A number from 0 up to `limit`, which must not be 0.
    pub fn below(&mut self, limit: usize) -> usize {
        (self.bits() % limit as u64) as usize
    }

    /// True once in about `times` calls.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    /// One of `choices`, which must not be empty.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// `count` integers from `range`, which must not be empty.
    pub fn integers(&mut self, count: usize, range: Range<i32>) -> Vec<i32> {
        assert!(!range.is_empty(), "the range is empty");
        let width = u64::from(range.end.abs_diff(range.start));
        let integer = |_| range.start.wrapping_add_unsigned((self.bits() % width) as u32);
        (0..count).map(integer).collect()
    }

    /// `count` floats from -1 up to 1.
    pub fn floats(&mut self, count: usize) -> Vec<f32> {
        const ONE: i32 = 1 << f32::MANTISSA_DIGITS;
        self.integers(count, -ONE..ONE).into_iter().map(|n| n as f32 / ONE as f32).collect()
    }
}
