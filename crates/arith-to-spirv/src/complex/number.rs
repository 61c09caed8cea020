//! Complex numbers in formulas.

use std::ops::{Add, Div, Mul};

use gyre_ir_core::Value;
use gyre_spirv_dialect::ops::CompositeConstruct;

use crate::elementary::atan2;
use crate::formula::Num;

#[derive(Clone, Copy)]
pub(super) struct Complex<'e> {
    pub(super) re: Num<'e>,
    pub(super) im: Num<'e>,
}

impl<'e> Complex<'e> {
    /// The number in a vector.
    pub(super) fn of(vector: Num<'e>) -> Self {
        Self { re: vector.member(0).widened(), im: vector.member(1).widened() }
    }

    /// The number as a vector of the same type as another.
    pub(super) fn to_vector(self, like: Num<'e>) -> Value {
        let parts = self.parts().map(|part| part.to_float(like.scalar).value);
        like.with(|rewriter| CompositeConstruct::build(rewriter, &parts, like.ty))
    }

    pub(super) fn parts(self) -> [Num<'e>; 2] {
        [self.re, self.im]
    }

    pub(super) fn map(self, function: impl Fn(Num<'e>) -> Num<'e>) -> Self {
        Self { re: function(self.re), im: function(self.im) }
    }

    pub(super) fn swapped(self) -> Self {
        Self { re: self.im, im: self.re }
    }

    /// 1, in this type.
    pub(super) fn one(self) -> Self {
        Self { re: self.re.constant(1.0), im: self.re.constant(0.0) }
    }

    pub(super) fn is_zero(self) -> Num<'e> {
        self.re.eq(0.0) & self.im.eq(0.0)
    }

    pub(super) fn unless(self, condition: Num<'e>, other: Self) -> Self {
        Self { re: self.re.unless(condition, other.re), im: self.im.unless(condition, other.im) }
    }

    /// The greater magnitude of the parts, and the square of the smaller one's ratio to it.
    pub(super) fn proportions(self) -> [Num<'e>; 2] {
        let size = self.map(Num::abs);
        let Self { re: greater, im: smaller } = size.unless(size.im.gt(size.re), size.swapped());
        let ratio = (smaller / greater).unless(smaller.eq(greater), 1.0);
        [greater, ratio * ratio]
    }

    /// The squares of the parts could overflow or underflow.
    pub(super) fn abs(self) -> Num<'e> {
        let [greater, ratio] = self.proportions();
        greater * (ratio + 1.0).sqrt()
    }

    pub(super) fn angle(self) -> Num<'e> {
        atan2(self.im, self.re)
    }
}

impl Add for Complex<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

impl Mul for Complex<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self {
            re: self.re * other.re - self.im * other.im,
            im: self.im * other.re + self.re * other.im,
        }
    }
}

impl Div for Complex<'_> {
    type Output = Self;

    /// Smith's method, which squares nothing. Swapping the parts of both conjugates the quotient.
    fn div(self, other: Self) -> Self {
        let is_steep = other.im.abs().gt(other.re.abs());
        let [z, w] = [self, other].map(|number| number.unless(is_steep, number.swapped()));
        let ratio = (w.im / w.re).unless(w.im.eq(0.0), 0.0);
        let divisor = w.re + w.im * ratio;
        let im = (z.im - z.re * ratio) / divisor;
        Self { re: (z.re + z.im * ratio) / divisor, im: im.negated_if(is_steep) }
    }
}
