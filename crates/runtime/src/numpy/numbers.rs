//! Numbers that come without a type, and take that of their argument.

use gyre_compiler::reflection::Number;
use gyre_ir_core::{Float, FloatFormat};

/// The bits of an integer of some width, extended by its sign. It may be in the signed or the
/// unsigned range, but an `index` only in the signed one, since it stands for a wider number.
pub fn encode_integer(value: i128, number: Number, width: u32) -> Option<u64> {
    let end = if number == Number::Index { 1 << (width - 1) } else { 1 << width };
    let spare = i128::BITS - width;
    (-(1 << (width - 1))..end).contains(&value).then_some(((value << spare) >> spare) as u64)
}

/// The bits of the nearest float, unless a finite number has none that is finite.
pub fn encode_float(value: f64, format: FloatFormat) -> Option<u64> {
    let rounded = Float::from_f64(format, value);
    let is_finite = !rounded.is_infinite() && !rounded.is_nan();
    (is_finite || !value.is_finite()).then(|| rounded.bits() as u64)
}
