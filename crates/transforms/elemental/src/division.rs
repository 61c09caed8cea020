//! Dividing indices. `/` rounds down and `%` is never negative, as in affine maps.
//!
//! Reshapes and the numbering of threads are made of divisions. Nearly all of them cancel, if the
//! ranges of the terms are taken into account.

use std::ops::{Div, Rem};

use gyre_arith::{DivUI, RemUI};
use gyre_integer_ranges::Interval;
use gyre_ir_core::Type;

use crate::graph::{Expr, Kind};
use crate::sum::Sum;

/// An end of a range beyond this stands for no bound at all, and stays so in a quotient.
pub(crate) const UNBOUNDED: i64 = 1 << 60;

/// A dividend that may be this far below zero is shifted up, so that it needs no signed division.
const MOST_SHIFTED: i64 = 1 << 30;

/// A dividend as `divisor * quotient + rest`, where the rest has no obvious multiple left.
fn take_multiples<'g>(dividend: &Sum<'g>, divisor: i64) -> (Sum<'g>, Sum<'g>) {
    let (mut quotient, mut rest) = dividend.split(divisor);
    let least = rest.range().min;
    if (-MOST_SHIFTED..MOST_SHIFTED).contains(&least) {
        let whole = least.div_euclid(divisor);
        quotient.constant += whole;
        rest.constant -= whole * divisor;
    }
    (quotient, rest)
}

/// A dividend as `unit * high + low`, where `unit` divides the divisor and `low` is below `unit`.
/// Then `low` can't change the quotient.
fn find_low_digit<'g>(dividend: &Sum<'g>, divisor: i64) -> Option<(i64, Sum<'g>, Sum<'g>)> {
    let mut factors = Vec::from_iter(dividend.terms.iter().map(|term| term.1.unsigned_abs()));
    factors.sort_unstable();
    let mut unit = divisor;
    for factor in factors.into_iter().rev() {
        unit = num_integer::gcd(unit.unsigned_abs(), factor) as i64;
        if unit == 1 {
            break;
        }
        let (high, low) = dividend.split(unit);
        if low.range().is_within(Interval::up_to(unit - 1)) {
            return Some((unit, high, low));
        }
    }
    None
}

/// The divisor must be positive.
impl Div<i64> for Expr<'_> {
    type Output = Self;

    fn div(self, divisor: i64) -> Self {
        let graph = self.graph();
        if let Some(&known) = graph.quotients.borrow().get(&(self.id, divisor)) {
            return graph.expr(known);
        }
        let quotient = self.simplest_quotient(divisor);
        graph.quotients.borrow_mut().insert((self.id, divisor), quotient.id);
        quotient
    }
}

impl Expr<'_> {
    fn simplest_quotient(self, divisor: i64) -> Self {
        let graph = self.graph();
        let (quotient, rest) = take_multiples(&Sum::of(self), divisor);
        let quotient = quotient.build(graph);
        let Interval { min, max } = rest.range();
        let divide = |end: i64| match (-UNBOUNDED..UNBOUNDED).contains(&end) {
            true => end.div_euclid(divisor),
            false => end,
        };
        let range = Interval { min: divide(min), max: divide(max) };
        if let Some(only) = range.only() {
            return quotient + only;
        }
        if let Some((unit, high, _)) = find_low_digit(&rest, divisor) {
            return quotient + high.build(graph) / (divisor / unit);
        }
        if let [(inner, 1)] = rest.terms[..] {
            match *inner.kind() {
                // (x / a + k) / b = (x + k * a) / (a * b)
                Kind::FloorDiv(first) if let Some(both) = first.checked_mul(divisor) => {
                    return quotient + (inner.operand(0) + rest.constant * first) / both;
                }
                // x % (a * b) / a = x / a % b
                Kind::Mod(modulus) if modulus % divisor == 0 && rest.constant == 0 => {
                    return quotient + inner.operand(0) / divisor % (modulus / divisor);
                }
                _ => {}
            }
        }
        let rest = rest.build(graph);
        quotient + graph.intern(Kind::FloorDiv(divisor), Type::INDEX, &[rest]).within(range)
    }
}

/// The divisor must be positive.
impl Rem<i64> for Expr<'_> {
    type Output = Self;

    fn rem(self, divisor: i64) -> Self {
        let graph = self.graph();
        let (_, rest) = take_multiples(&Sum::of(self), divisor);
        let Interval { min, max } = rest.range();
        if min.div_euclid(divisor) == max.div_euclid(divisor) {
            return rest.build(graph) - min.div_euclid(divisor) * divisor;
        }
        if let Some((unit, high, low)) = find_low_digit(&rest, divisor) {
            return high.build(graph) % (divisor / unit) * unit + low.build(graph);
        }
        // x % (a * b) % a = x % a
        if let [(inner, 1)] = rest.terms[..]
            && matches!(inner.kind(), Kind::Mod(modulus) if modulus % divisor == 0)
        {
            return (inner.operand(0) + rest.constant) % divisor;
        }
        let rest = graph.intern(Kind::Mod(divisor), Type::INDEX, &[rest.build(graph)]);
        rest.within(Interval::up_to(divisor - 1))
    }
}

impl Expr<'_> {
    /// The quotient by a positive number, rounded up.
    pub fn ceil_div(self, divisor: i64) -> Self {
        (self + (divisor - 1)) / divisor
    }

    /// The quotient and the remainder of a valid index by a size.
    pub fn div_rem(self, size: Self) -> (Self, Self) {
        let graph = self.graph();
        match size.as_constant() {
            // Nothing has a valid index where a size is zero.
            Some(size) => (self / size.max(1), self % size.max(1)),
            None if self.as_constant() == Some(0) => (self, self),
            None => {
                let natural = Interval::up_to(i64::MAX);
                let divide = |kind| graph.apply(kind, &[self, size], Type::INDEX).within(natural);
                (divide(DivUI::KIND), divide(RemUI::KIND))
            }
        }
    }

    /// The point at this position of a shape. It undoes [`linearize`](crate::Graph::linearize).
    pub fn delinearize(self, shape: &[Self]) -> Vec<Self> {
        let mut point = vec![self.graph().index(0); shape.len()];
        let Some(first) = shape.iter().position(|extent| extent.as_constant() != Some(1)) else {
            return point;
        };
        let mut position = self;
        for dimension in (first + 1..shape.len()).rev() {
            (position, point[dimension]) = position.div_rem(shape[dimension]);
        }
        point[first] = position;
        point
    }
}
