//! The identities that are applied while an expression is built.
//!
//! They decide how a map is printed and which maps are equal, so they go just as far as MLIR's.

use super::AffineExpr::{self, Constant, Dim, Symbol};
use super::AffineOperator::{self, Add, CeilDiv, FloorDiv, Mod, Mul};
use crate::recursive;

impl AffineExpr {
    /// Two expressions combined and simplified.
    pub fn binary(operator: AffineOperator, lhs: impl Into<Self>, rhs: impl Into<Self>) -> Self {
        let (lhs, rhs) = (lhs.into(), rhs.into());
        simplify(operator, &lhs, &rhs).unwrap_or_else(|| match (operator, &lhs, &rhs) {
            (Add | Mul, Dim(a), Dim(b)) | (Add | Mul, Symbol(a), Symbol(b)) if a > b => {
                Self::node(operator, rhs, lhs)
            }
            _ => Self::node(operator, lhs, rhs),
        })
    }

    fn is_multiple_of(&self, divisor: i64) -> bool {
        self.known_divisor().is_multiple_of(divisor.unsigned_abs())
    }
}

#[recursive]
fn simplify(operator: AffineOperator, lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    match (operator, lhs, rhs) {
        (_, &Constant(lhs), &Constant(rhs)) => operator.apply(lhs, rhs).map(Constant),
        // Dimensions come first, then symbols, then constants.
        (Add | Mul, ..) if lhs.as_constant().is_some() || !lhs.has_dims() && rhs.has_dims() => {
            Some(AffineExpr::binary(operator, rhs, lhs))
        }
        (Add, _, Constant(0)) | (Mul | FloorDiv | CeilDiv, _, Constant(1)) => Some(lhs.clone()),
        (Mul, _, Constant(0)) => Some(Constant(0)),
        (Add, ..) => like_terms(lhs, rhs)
            .or_else(|| constants_last(Add, lhs, rhs))
            .or_else(|| sum_as_remainder(lhs, rhs)),
        (Mul, ..) if !rhs.has_dims() => constants_last(Mul, lhs, rhs),
        (FloorDiv | CeilDiv, _, &Constant(divisor)) if divisor != 0 => {
            quotient(operator, lhs, divisor)
        }
        (Mod, _, &Constant(divisor @ 1..)) => remainder(lhs, divisor),
        _ => None,
    }
}

/// `x * a + x * b = x * (a + b)`
fn like_terms(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    let [(x, a), (y, b)] = [lhs, rhs].map(|term| term.with_constant(Mul).unwrap_or((term, 1)));
    if x != y {
        return None;
    }
    Some(x.clone() * a.checked_add(b)?)
}

/// `(x + a) + b = x + (a + b)` and `(x + a) + y = (x + y) + a`; likewise for products.
fn constants_last(
    operator: AffineOperator,
    lhs: &AffineExpr,
    rhs: &AffineExpr,
) -> Option<AffineExpr> {
    let (x, a) = lhs.with_constant(operator)?;
    Some(match *rhs {
        Constant(b) => AffineExpr::binary(operator, x, operator.apply(a, b)?),
        _ => AffineExpr::binary(operator, AffineExpr::binary(operator, x, rhs), a),
    })
}

/// `x - (x floordiv q) * q = x mod q`, also when `x` is the last term of a sum.
fn sum_as_remainder(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    let (term, factor) = rhs.operands_of(Mul)?;
    if let (Some((quotient, q)), Constant(-1)) = (term.operands_of(Mul), factor) {
        return (quotient.operands_of(FloorDiv)? == (lhs, q))
            .then(|| AffineExpr::binary(Mod, lhs, q));
    }
    let (x, q) = term.operands_of(FloorDiv)?;
    if x == lhs && q.as_constant() > Some(0) && *q == -factor.clone() {
        return Some(AffineExpr::binary(Mod, x, q));
    }
    let (first, last) = lhs.operands_of(Add)?;
    Some(first.clone() + simplify(Add, last, rhs)?)
}

/// `(x * a) / q = x * (a / q)` if `q` divides `a`, and `(x + y) floordiv q` is
/// `x floordiv q + y floordiv q` if it divides either term.
fn quotient(operator: AffineOperator, lhs: &AffineExpr, divisor: i64) -> Option<AffineExpr> {
    if let Some((x, factor)) = lhs.with_constant(Mul) {
        return (factor.checked_rem(divisor)? == 0).then(|| x.clone() * (factor / divisor));
    }
    let (x, y) = lhs.operands_of(Add).filter(|_| operator == FloorDiv)?;
    let divide = |term| AffineExpr::binary(FloorDiv, term, divisor);
    (x.is_multiple_of(divisor) || y.is_multiple_of(divisor)).then(|| divide(x) + divide(y))
}

/// Multiples of `q` change nothing in `x mod q`.
fn remainder(lhs: &AffineExpr, divisor: i64) -> Option<AffineExpr> {
    let rest = match (lhs.operands_of(Add), lhs.with_constant(Mod)) {
        _ if lhs.is_multiple_of(divisor) => return Some(Constant(0)),
        (Some((x, y)), _) if x.is_multiple_of(divisor) => y,
        (Some((x, y)), _) if y.is_multiple_of(divisor) => x,
        (_, Some((x, modulus @ 1..))) if modulus % divisor == 0 => x,
        _ => return None,
    };
    Some(AffineExpr::binary(Mod, rest, divisor))
}
