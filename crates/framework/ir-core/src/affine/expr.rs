//! Expressions over dimensions and symbols.

use std::hash::{Hash, Hasher};
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use crate::recursive;

/// An integer expression. Build one with operators or [`AffineExpr::binary`], which simplify it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AffineExpr {
    /// A number.
    Constant(i64),
    /// `d0`: a variable, by its position.
    Dim(u32),
    /// `s0`: an unknown that stays the same while the dimensions vary, by its position.
    Symbol(u32),
    /// An operator with its operands.
    Binary(Arc<AffineBinary>),
}

/// What combines two expressions. A difference is a sum with a product by -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineOperator {
    /// `+`.
    Add,
    /// `*`.
    Mul,
    /// `mod`: the remainder by a positive number. It is never negative.
    Mod,
    /// `floordiv`: the quotient, rounded down.
    FloorDiv,
    /// `ceildiv`: the quotient, rounded up.
    CeilDiv,
}

impl AffineOperator {
    /// The operator as it is written.
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Mul => "*",
            Self::Mod => "mod",
            Self::FloorDiv => "floordiv",
            Self::CeilDiv => "ceildiv",
        }
    }

    /// The result for two numbers, unless it is undefined or doesn't fit.
    pub fn apply(self, lhs: i64, rhs: i64) -> Option<i64> {
        let is_inexact = || lhs % rhs != 0;
        let is_negative = (lhs < 0) != (rhs < 0);
        match self {
            Self::Add => lhs.checked_add(rhs),
            Self::Mul => lhs.checked_mul(rhs),
            Self::Mod => (rhs > 0).then(|| lhs.rem_euclid(rhs)),
            Self::FloorDiv => Some(lhs.checked_div(rhs)? - i64::from(is_inexact() && is_negative)),
            Self::CeilDiv => Some(lhs.checked_div(rhs)? + i64::from(is_inexact() && !is_negative)),
        }
    }
}

/// An inner node of an expression. It keeps what simplifying asks of it, so asking takes no walk.
#[derive(Debug, Eq)]
pub struct AffineBinary {
    /// The operator.
    pub operator: AffineOperator,
    /// The left operand.
    pub lhs: AffineExpr,
    /// The right operand. A constant in a sum or a product is here.
    pub rhs: AffineExpr,
    has_dims: bool,
    depth: usize,
    divisor: u64,
}

// What the compiler derives for these three traits would recurse without a guard.

impl PartialEq for AffineBinary {
    #[recursive]
    fn eq(&self, other: &Self) -> bool {
        self.operator == other.operator && self.lhs == other.lhs && self.rhs == other.rhs
    }
}

impl Hash for AffineBinary {
    #[recursive]
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.operator, &self.lhs, &self.rhs).hash(state);
    }
}

impl Drop for AffineBinary {
    #[recursive]
    fn drop(&mut self) {
        self.lhs = AffineExpr::Constant(0);
        self.rhs = AffineExpr::Constant(0);
    }
}

impl AffineExpr {
    /// Two expressions combined as they are.
    pub(super) fn node(operator: AffineOperator, lhs: Self, rhs: Self) -> Self {
        let (left, right) = (lhs.known_divisor(), rhs.known_divisor());
        let divisor = match operator {
            AffineOperator::Add | AffineOperator::Mod => gcd(left, right),
            AffineOperator::Mul => left.checked_mul(right).unwrap_or(left),
            _ if rhs.as_constant().is_some() && right != 0 && left % right == 0 => left / right,
            _ => 1,
        };
        let has_dims = lhs.has_dims() || rhs.has_dims();
        let depth = 1 + lhs.depth().max(rhs.depth());
        Self::Binary(Arc::new(AffineBinary { operator, lhs, rhs, has_dims, depth, divisor }))
    }

    /// The value of a constant.
    pub fn as_constant(&self) -> Option<i64> {
        if let Self::Constant(value) = *self { Some(value) } else { None }
    }

    /// The two operands, if the expression is made by `operator`.
    pub fn operands_of(&self, operator: AffineOperator) -> Option<(&Self, &Self)> {
        match self {
            Self::Binary(node) if node.operator == operator => Some((&node.lhs, &node.rhs)),
            _ => None,
        }
    }

    /// As [`AffineExpr::operands_of`], if the right operand is a constant.
    pub fn with_constant(&self, operator: AffineOperator) -> Option<(&Self, i64)> {
        let (lhs, rhs) = self.operands_of(operator)?;
        Some((lhs, rhs.as_constant()?))
    }

    /// Whether a dimension occurs in the expression.
    pub fn has_dims(&self) -> bool {
        match self {
            Self::Binary(node) => node.has_dims,
            _ => matches!(self, Self::Dim(_)),
        }
    }

    /// How deeply operators nest.
    pub(super) fn depth(&self) -> usize {
        if let Self::Binary(node) = self { node.depth } else { 0 }
    }

    /// A number that divides every value of the expression.
    pub fn known_divisor(&self) -> u64 {
        match self {
            Self::Constant(value) => value.unsigned_abs(),
            Self::Binary(node) => node.divisor,
            Self::Dim(_) | Self::Symbol(_) => 1,
        }
    }

    /// The value for given dimensions and symbols, unless it is undefined or doesn't fit.
    #[recursive]
    pub fn evaluate(&self, dims: &[i64], symbols: &[i64]) -> Option<i64> {
        match self {
            Self::Constant(value) => Some(*value),
            Self::Dim(position) => dims.get(*position as usize).copied(),
            Self::Symbol(position) => symbols.get(*position as usize).copied(),
            Self::Binary(node) => {
                let (lhs, rhs) = (&node.lhs, &node.rhs);
                node.operator.apply(lhs.evaluate(dims, symbols)?, rhs.evaluate(dims, symbols)?)
            }
        }
    }

    /// The expression with each dimension and symbol replaced by what `replace` makes of it.
    #[recursive]
    pub fn substitute(&self, replace: &mut impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Constant(_) => self.clone(),
            Self::Dim(_) | Self::Symbol(_) => replace(self),
            Self::Binary(node) => {
                let (lhs, rhs) = (node.lhs.substitute(replace), node.rhs.substitute(replace));
                Self::binary(node.operator, lhs, rhs)
            }
        }
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl From<i64> for AffineExpr {
    fn from(value: i64) -> Self {
        Self::Constant(value)
    }
}

impl From<&AffineExpr> for AffineExpr {
    fn from(expr: &AffineExpr) -> Self {
        expr.clone()
    }
}

impl<T: Into<AffineExpr>> Add<T> for AffineExpr {
    type Output = Self;

    fn add(self, rhs: T) -> Self {
        Self::binary(AffineOperator::Add, self, rhs)
    }
}

impl<T: Into<AffineExpr>> Mul<T> for AffineExpr {
    type Output = Self;

    fn mul(self, rhs: T) -> Self {
        Self::binary(AffineOperator::Mul, self, rhs)
    }
}

impl<T: Into<AffineExpr>> Sub<T> for AffineExpr {
    type Output = Self;

    fn sub(self, rhs: T) -> Self {
        Self::binary(AffineOperator::Add, self, -rhs.into())
    }
}

impl Neg for AffineExpr {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}
