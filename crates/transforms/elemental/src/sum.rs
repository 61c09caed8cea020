//! Indices as sums of multiples, in one canonical form.

use std::ops::{Add, Mul, Sub};

use gyre_arith::MulI;
use gyre_integer_ranges::{Interval, Operator};
use gyre_ir_core::Type;
use smallvec::{SmallVec, smallvec};

use crate::graph::{Expr, Graph, Kind};

/// An index and its factor.
pub(crate) type Term<'g> = (Expr<'g>, i64);

/// A sum that is being edited. No term is itself a sum.
#[derive(Clone, Default)]
pub(crate) struct Sum<'g> {
    pub terms: SmallVec<[Term<'g>; 4]>,
    pub constant: i64,
}

impl<'g> Sum<'g> {
    pub fn of(index: Expr<'g>) -> Self {
        match index.kind() {
            Kind::Sum { factors, constant } => {
                let terms = index.operands().zip(factors.iter().copied()).collect();
                Self { terms, constant: *constant }
            }
            _ => Self { terms: smallvec![(index, 1)], constant: 0 },
        }
    }

    /// Adds a multiple of any index.
    pub fn add(&mut self, index: Expr<'g>, times: i64) {
        let other = Self::of(index);
        self.constant = self.constant.wrapping_add(other.constant.wrapping_mul(times));
        for (term, factor) in other.terms {
            let factor = factor.wrapping_mul(times);
            match self.terms.iter_mut().find(|known| known.0 == term) {
                Some(known) => known.1 = known.1.wrapping_add(factor),
                None => self.terms.push((term, factor)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
    }

    fn scale(&mut self, factor: i64) {
        self.constant = self.constant.wrapping_mul(factor);
        self.terms.iter_mut().for_each(|term| term.1 = term.1.wrapping_mul(factor));
    }

    pub fn range(&self) -> Interval {
        let mut range = Interval::exactly(self.constant);
        for &(term, factor) in &self.terms {
            let factor = Interval::exactly(factor);
            let product = Operator::Multiply.apply_without_wrapping(term.range(), factor);
            range = Operator::Add.apply_without_wrapping(range, product);
        }
        range
    }

    /// The quotient and the rest of a division of each factor, and of the constant, by a number.
    /// A factor that it doesn't divide goes whole into the rest.
    pub fn split(&self, divisor: i64) -> (Self, Self) {
        let mut quotient = Self { constant: self.constant.div_euclid(divisor), ..Self::default() };
        let mut rest = Self { constant: self.constant.rem_euclid(divisor), ..Self::default() };
        for &(term, factor) in &self.terms {
            if factor % divisor == 0 {
                quotient.terms.push((term, factor / divisor));
            } else {
                rest.terms.push((term, factor));
            }
        }
        (quotient, rest)
    }

    pub fn build(mut self, graph: &'g Graph) -> Expr<'g> {
        while self.join_digits() {}
        self.build_as_it_is(graph)
    }

    pub fn build_as_it_is(mut self, graph: &'g Graph) -> Expr<'g> {
        if let ([(only, 1)], 0) = (&self.terms[..], self.constant) {
            return *only;
        }
        self.terms.sort_unstable();
        let operands = SmallVec::<[Expr; 4]>::from_iter(self.terms.iter().map(|term| term.0));
        let factors = self.terms.iter().map(|term| term.1).collect();
        let kind = Kind::Sum { factors, constant: self.constant };
        graph.intern(kind, Type::INDEX, &operands).within(self.range())
    }

    /// Undoes one step of a delinearization, and returns whether there was one:
    ///
    /// - `x % a + a * (x / a) = x`
    /// - `x % a + a * (x / a % b) = x % (a * b)`
    fn join_digits(&mut self) -> bool {
        for (low, factor) in self.terms.clone() {
            let &Kind::Mod(base) = low.kind() else { continue };
            let whole = low.operand(0);
            for (high, high_factor) in self.terms.clone() {
                if factor.checked_mul(base) != Some(high_factor) {
                    continue;
                }
                let joined = match *high.kind() {
                    _ if high == whole / base => whole,
                    Kind::Mod(next) if high == whole / base % next => {
                        let Some(both) = base.checked_mul(next) else { continue };
                        whole % both
                    }
                    _ => continue,
                };
                self.terms.retain(|term| term.0 != low && term.0 != high);
                self.add(joined, factor);
                return true;
            }
        }
        false
    }
}

impl Graph {
    /// A constant `index`.
    pub fn index(&self, constant: i64) -> Expr<'_> {
        Sum { constant, ..Sum::default() }.build_as_it_is(self)
    }

    /// The number of elements in a shape.
    pub fn volume<'g>(&'g self, shape: &[Expr<'g>]) -> Expr<'g> {
        shape.iter().fold(self.index(1), |volume, &extent| volume * extent)
    }

    /// The position of a point in a shape, where the last dimension varies fastest.
    pub fn linearize<'g>(&'g self, point: &[Expr<'g>], shape: &[Expr<'g>]) -> Expr<'g> {
        let mut position = Sum::default();
        for (&index, &extent) in point.iter().zip(shape) {
            match extent.as_constant() {
                Some(extent) => position.scale(extent),
                None => position = Sum::of(position.build(self) * extent),
            }
            position.add(index, 1);
        }
        position.build(self)
    }
}

impl Expr<'_> {
    /// The number, if it is a constant `index`.
    pub fn as_constant(self) -> Option<i64> {
        match self.kind() {
            Kind::Sum { factors, constant } if factors.is_empty() => Some(*constant),
            _ => None,
        }
    }

    /// Whether its form shows that an index is a multiple of a positive number.
    pub fn is_multiple_of(self, divisor: i64) -> bool {
        let (_, rest) = Sum::of(self).split(divisor);
        rest.terms.is_empty() && rest.constant == 0
    }

    fn plus(self, other: Self, times: i64) -> Self {
        let mut sum = Sum::of(self);
        sum.add(other, times);
        sum.build(self.graph())
    }
}

impl Add for Expr<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.plus(other, 1)
    }
}

impl Add<i64> for Expr<'_> {
    type Output = Self;

    fn add(self, constant: i64) -> Self {
        let mut sum = Sum::of(self);
        sum.constant = sum.constant.wrapping_add(constant);
        sum.build_as_it_is(self.graph())
    }
}

impl Sub for Expr<'_> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.plus(other, -1)
    }
}

impl Sub<i64> for Expr<'_> {
    type Output = Self;

    fn sub(self, constant: i64) -> Self {
        self.add(constant.wrapping_neg())
    }
}

impl Mul<i64> for Expr<'_> {
    type Output = Self;

    fn mul(self, factor: i64) -> Self {
        let mut sum = Sum::default();
        sum.add(self, factor);
        sum.build_as_it_is(self.graph())
    }
}

impl Mul for Expr<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        match (self.as_constant(), other.as_constant()) {
            (Some(factor), _) => other * factor,
            (_, Some(factor)) => self * factor,
            _ => {
                let range = Operator::Multiply.apply_without_wrapping(self.range(), other.range());
                let kind = Kind::Apply(MulI::KIND, SmallVec::new());
                let operands = [self.min(other), self.max(other)];
                self.graph().intern(kind, Type::INDEX, &operands).within(range)
            }
        }
    }
}
