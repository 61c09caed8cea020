//! What the coefficients of Taylor series are made of.

/// `n!`.
pub(crate) fn factorial(n: usize) -> f64 {
    (1..=n).map(|factor| factor as f64).product()
}

/// `(-1)^n`.
pub(crate) fn alternating(n: usize) -> f64 {
    if n.is_multiple_of(2) { 1.0 } else { -1.0 }
}

/// `2n + 1`.
pub(crate) fn odd(n: usize) -> f64 {
    (2 * n + 1) as f64
}
