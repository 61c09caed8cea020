//! How messages write counts, times and notes.

use std::time::Duration;

use gyre_ir_core::report::{Message, Place, printable};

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

/// `FILE:LINE:COL: note: text`, or that without the place.
pub fn note_line(Message { text, place }: &Message) -> String {
    let place = place.as_ref().map_or_else(String::new, |Place { file, position, .. }| {
        format!("{}:{}:{}: ", printable(file), position.line, position.column)
    });
    format!("{place}note: {}", printable(text))
}
