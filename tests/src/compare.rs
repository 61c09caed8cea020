//! Comparing floating-point results.

/// Panics unless each element is within `tolerance * max(1, |expected|)` of the expected one.
/// A NaN matches only a NaN, and an infinity only itself.
#[track_caller]
pub fn assert_close(
    actual: &[impl Copy + Into<f64>],
    expected: &[impl Copy + Into<f64>],
    tolerance: f64,
) {
    assert_eq!(actual.len(), expected.len(), "the lengths differ");
    for (index, (&actual, &expected)) in actual.iter().zip(expected).enumerate() {
        let (actual, expected) = (actual.into(), expected.into());
        assert!(
            is_close(actual, expected, tolerance),
            "element {index} is {actual}, but should be {expected} within {tolerance}"
        );
    }
}

fn is_close(actual: f64, expected: f64, tolerance: f64) -> bool {
    if expected.is_finite() {
        (actual - expected).abs() <= tolerance * expected.abs().max(1.0)
    } else {
        actual == expected || (actual.is_nan() && expected.is_nan())
    }
}

#[cfg(test)]
mod tests {
    use super::is_close;

    #[test]
    fn tolerance_is_relative_above_one() {
        assert!(is_close(1000.5, 1000.0, 1e-3) && is_close(5e-4, 0.0, 1e-3));
        assert!(!is_close(1002.0, 1000.0, 1e-3) && !is_close(2e-3, 0.0, 1e-3));
    }

    #[test]
    fn special_values_match_only_themselves() {
        let values = [0.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
        for (i, &actual) in values.iter().enumerate() {
            for (j, &expected) in values.iter().enumerate() {
                assert_eq!(is_close(actual, expected, 1.0), i == j, "{actual} and {expected}");
            }
        }
    }
}
