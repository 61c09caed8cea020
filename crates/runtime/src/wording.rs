//! How messages write counts and times.

use std::time::Duration;

/// A count with its noun, as in `2 kernels`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A time with a space before its unit, as in `41.80 µs`.
pub fn duration(time: Duration) -> String {
    let text = format!("{time:.2?}");
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(0));
    format!("{number} {unit}")
}
