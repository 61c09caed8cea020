//! Numbers as C's `printf` writes them.

use std::fmt::{self, Display};

use fish_printf::{Arg, Error};

use crate::number::{Format, Scalar};

/// Why some values can't be printed with a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormatError {
    /// The format has a conversion that C doesn't have.
    Malformed,
    /// The format has more conversions than there are values.
    TooFewValues,
    /// A value doesn't suit its conversion, as a float doesn't suit `%d`.
    WrongType,
}

impl Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Malformed => "has a format that C's printf doesn't take",
            Self::TooFewValues => "has fewer values than its format has conversions",
            Self::WrongType => "has a value that doesn't suit its conversion",
        })
    }
}

impl std::error::Error for FormatError {}

/// The text of a format with some values. Each is taken whole, whatever length the format states.
///
/// ```
/// use gyre_interpreter::{Format, printf};
///
/// let minus_one = Format::signless(32).scalar(0xFFFF_FFFF);
/// assert_eq!(printf::format("%d is %#x", &[minus_one; 2])?, "-1 is 0xffffffff");
/// # Ok::<(), printf::FormatError>(())
/// ```
///
/// # Errors
/// If the values don't suit the format.
pub fn format(format: &str, values: &[Scalar]) -> Result<String, FormatError> {
    let mut args = Vec::from_iter(values.iter().copied().zip(conversions(format)).map(promote));
    let mut text = String::new();
    match fish_printf::printf_c_locale(&mut text, format, &mut args) {
        Ok(_) => Ok(text),
        Err(Error::MissingArg) => Err(FormatError::TooFewValues),
        Err(Error::BadArgType | Error::Overflow) => Err(FormatError::WrongType),
        Err(_) => Err(FormatError::Malformed),
    }
}

/// A number as MLIR's runtime shows it: a float with six digits, and an `index` as unsigned.
pub fn plain(value: Scalar) -> String {
    match value.format {
        Format::Float(_) => fish_printf::sprintf!("%g", value.float().to_f64()),
        Format::Index => value.bits.to_string(),
        Format::Integer(_) => value.to_string(),
    }
}

/// The letter of each conversion that takes a value. A `*` for a width takes one too.
fn conversions(format: &str) -> Vec<char> {
    let mut letters = Vec::new();
    let mut is_inside = false;
    for c in format.chars() {
        match c {
            '%' => is_inside = !is_inside,
            '*' if is_inside => letters.push('d'),
            'h' | 'l' | 'L' | 'j' | 'z' | 't' => {}
            _ if is_inside && c.is_ascii_alphabetic() => {
                letters.push(c);
                is_inside = false;
            }
            _ => {}
        }
    }
    letters
}

/// As in C, no integer has fewer than 32 bits, and the conversion says how its sign is read.
fn promote((value, conversion): (Scalar, char)) -> Arg<'static> {
    if let Format::Float(_) = value.format {
        return Arg::Float(value.float().to_f64());
    }
    let width = value.format.width().max(32);
    let int = value.int();
    let int = if value.format.is_unsigned() { int.zext(width) } else { int.sext(width) };
    match conversion {
        'u' | 'o' | 'x' | 'X' => Arg::UInt(int.unsigned()),
        _ => Arg::SInt(int.signed(), width as u8),
    }
}
