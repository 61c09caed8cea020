//! Complex numbers in formulas.

use std::ops::{Add, Div, Mul};

use gyre_elementary_functions::atan2;
use gyre_ir_core::Value;
use gyre_spirv_dialect::ops::CompositeConstruct;
use gyre_spirv_formulas::{Num, unless_rarely};

#[derive(Clone, Copy)]
pub(super) struct Complex<'e> {
    pub(super) re: Num<'e>,
    pub(super) im: Num<'e>,
}

/// What must be possible with moderate numbers, without overflow or underflow.
#[derive(Clone, Copy)]
pub(super) enum Headroom {
    ForSums,
    ForProducts,
}

/// The exponent of the power of two by which a size must be divided to be moderate. It is 0 for
/// most sizes, and even, so that a square root can halve it.
pub(super) fn excess(size: Num, headroom: Headroom) -> Num {
    let limit = match headroom {
        Headroom::ForSums => size.max_exponent() - size.precision() - 4,
        Headroom::ForProducts => (size.max_exponent() - size.precision()) / 2,
    };
    let has_exponent = size.gt(0.0) & size.is_finite();
    let exponent = has_exponent.select(size, 1.0).decompose()[1];
    (exponent - exponent.within(limit)) & -2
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

    /// The greater magnitude of the parts.
    pub(super) fn greater_part(self) -> Num<'e> {
        self.ordered_sizes()[0]
    }

    fn ordered_sizes(self) -> [Num<'e>; 2] {
        let size = self.map(Num::abs);
        size.unless(size.im.gt(size.re), size.swapped()).parts()
    }

    /// The greater magnitude of the parts, and the square of the smaller one's ratio to it.
    pub(super) fn proportions(self) -> [Num<'e>; 2] {
        let [greater, smaller] = self.ordered_sizes();
        let ratio = smaller.divided_by(greater).unless(smaller.eq(greater), 1.0);
        [greater, ratio * ratio]
    }

    /// `self * 2^exponent`, for any exponent.
    pub(super) fn scale(self, exponent: Num<'e>) -> Self {
        let exponent = exponent.within(2 * (self.re.max_exponent() - 1));
        self.map(|part| part.scale(exponent))
    }

    /// This number as a moderate one, and the [`excess`] that scales that back.
    pub(super) fn moderated(self, headroom: Headroom) -> (Self, Num<'e>) {
        let excess = excess(self.greater_part(), headroom);
        (self.shrunk(excess), excess)
    }

    /// This number without an [`excess`].
    pub(super) fn shrunk(self, excess: Num<'e>) -> Self {
        let factor = self.re.power_of_two(-excess);
        self.map(|part| part * factor)
    }

    /// The product, if those of the parts can't overflow.
    pub(super) fn moderate_product(self, other: Self) -> Self {
        Self {
            re: self.re * other.re - self.im * other.im,
            im: self.im * other.re + self.re * other.im,
        }
    }

    /// Smith's method, which squares nothing. Swapping the parts of both conjugates the quotient.
    pub(super) fn moderate_quotient(self, other: Self) -> Self {
        let is_steep = other.im.abs().gt(other.re.abs());
        let [z, w] = [self, other].map(|number| number.unless(is_steep, number.swapped()));
        let ratio = (w.im / w.re).unless(w.im.eq(0.0), 0.0);
        let divisor = w.re + w.im * ratio;
        let im = (z.im - z.re * ratio) / divisor;
        Self { re: (z.re + z.im * ratio) / divisor, im: im.negated_if(is_steep) }
    }

    fn scaled_quotient(self, other: Self) -> Self {
        let (dividend, above) = self.moderated(Headroom::ForSums);
        let (divisor, below) = other.moderated(Headroom::ForSums);
        let factor = self.re.power_of_two(above - below);
        dividend.moderate_quotient(divisor).map(|part| part * factor)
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

    /// A part that isn't finite is computed again, since one of its terms may have overflowed.
    fn mul(self, other: Self) -> Self {
        let product = self.moderate_product(other);
        if self.re.may_approximate() {
            return product;
        }
        let is_doubtful = !(product.re + product.im).is_finite();
        let [re, im] = unless_rarely(product.parts(), is_doubtful, || {
            let (z, first_excess) = self.moderated(Headroom::ForProducts);
            let (w, second_excess) = other.moderated(Headroom::ForProducts);
            let again = z.moderate_product(w).scale(first_excess + second_excess);
            [(product.re, again.re), (product.im, again.im)]
                .map(|(first, second)| first.is_finite().select(first, second))
        });
        Self { re, im }
    }
}

impl Div for Complex<'_> {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        if self.re.may_approximate() {
            return self.moderate_quotient(other);
        }
        self.scaled_quotient(other)
    }
}
