//! Single numbers, between text and bits.

use gyre_compiler::reflection::Number;
use gyre_ir_core::{Float, FloatFormat, Int};
use gyre_runtime::numpy::{encode_float, encode_integer};

/// The bits of a number of `width` bits.
pub fn parse(text: &str, number: Number, width: u32) -> Option<u64> {
    match number {
        Number::Bool => match &*text.to_lowercase() {
            "false" | "0" => Some(0),
            "true" | "1" => Some(1),
            _ => None,
        },
        Number::Integer(_) | Number::Index => {
            let value = match text.split_once("0x") {
                Some((sign @ ("" | "-"), digits)) => {
                    i128::from_str_radix(&[sign, digits].concat(), 16)
                }
                _ => text.parse(),
            };
            encode_integer(value.ok()?, number, width)
        }
        Number::Float(format) => {
            let exact: f64 = text.parse().ok()?;
            let value = match format {
                // Rounding to f64 first could land on a tie.
                FloatFormat::F32 => f64::from(text.parse::<f32>().ok()?),
                _ => exact,
            };
            let has_overflowed = value.is_infinite() && text.contains(|c: char| c.is_ascii_digit());
            encode_float(value, format).filter(|_| !has_overflowed)
        }
    }
}

/// The text of a number from its little-endian bytes.
pub fn format(bytes: &[u8], number: Number, is_signed: bool) -> String {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    match number {
        Number::Bool => (bits != 0).to_string(),
        Number::Float(FloatFormat::F64) => format!("{:?}", f64::from_bits(bits)),
        Number::Float(format) => {
            format!("{:?}", Float::from_bits(format, bits.into()).to_f64() as f32)
        }
        _ if is_signed => Int::new(bits, bytes.len() as u32 * 8).signed().to_string(),
        _ => bits.to_string(),
    }
}
