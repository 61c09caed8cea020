//! Integers that the target lacks, or that are
//! [widened](crate::LoweringOptions::widen_narrow_integers).
//!
//! Such an integer is kept in the low bits of a wider one, and **the other bits may hold
//! anything**. So addition, multiplication and the bitwise ops need nothing extra. An op that looks
//! at the other bits [extends](extend) its operands first. An `i1` is a boolean, which becomes a
//! number for arithmetic and [a boolean again](to_register) afterwards.

use gyre_ir_core::{Builder, Type, Value};
use gyre_spirv_dialect::ops::{
    BitwiseAnd, INotEqual, SConvert, Select, ShiftLeftLogical, ShiftRightArithmetic, UConvert,
};

use crate::{Outcome, Rewriter, constants};

/// What an op needs in the bits beyond an integer's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    /// Nothing.
    Any,
    /// Zeros.
    Zero,
    /// Copies of the sign.
    Sign,
}

/// The width of a converted integer, or of each of its lanes.
fn register_width(rewriter: &Rewriter, ty: Type) -> u32 {
    ty.scalar(rewriter).bit_width(rewriter).unwrap_or(0)
}

/// Whether values of a source type have fewer bits than the numbers that they are computed in.
///
/// # Errors
/// If the type can't be converted.
pub fn is_emulated(rewriter: &mut Rewriter, source: Type) -> Outcome<bool> {
    let converted = rewriter.convert_type(source)?;
    let width = source.scalar(rewriter).bit_width(rewriter);
    Ok(width.is_some_and(|width| width == 1 || width < register_width(rewriter, converted)))
}

/// A converted integer of type `source` as a number whose every bit is right.
#[inline]
pub fn extend(rewriter: &mut Rewriter, value: Value, source: Type, extension: Extension) -> Value {
    if source == Type::I32 || source == Type::INDEX {
        return value;
    }
    let ty = value.ty(rewriter);
    let register = register_width(rewriter, ty);
    match (source.scalar(rewriter).bit_width(rewriter), extension) {
        (Some(1), _) => from_bool(rewriter, value, ty.with_scalar(rewriter, Type::I32), extension),
        (Some(width), Extension::Zero) if width < register => {
            let mask = constants::splat(rewriter, ty, (1 << width) - 1);
            BitwiseAnd::build(rewriter, value, mask)
        }
        (Some(width), Extension::Sign) if width < register => {
            let distance = constants::splat(rewriter, ty, (register - width).into());
            let at_top = ShiftLeftLogical::build(rewriter, value, distance);
            ShiftRightArithmetic::build(rewriter, at_top, distance)
        }
        _ => value,
    }
}

/// A number as the converted value of type `source` that has its low bits.
#[inline]
pub fn to_register(rewriter: &mut Rewriter, number: Value, source: Type) -> Value {
    if source == Type::I32 || source.scalar(rewriter) != Type::I1 {
        return number;
    }
    let ty = number.ty(rewriter);
    let one = constants::integer(rewriter, ty, 1);
    let low_bit = BitwiseAnd::build(rewriter, number, one);
    let zero = constants::integer(rewriter, ty, 0);
    INotEqual::build(rewriter, low_bit, zero)
}

/// A converted integer of type `from` as one of type `to`, both types of the source.
///
/// # Errors
/// If `to` can't be converted.
pub fn resize(
    rewriter: &mut Rewriter,
    value: Value,
    from: Type,
    to: Type,
    extension: Extension,
) -> Outcome<Value> {
    let ty = rewriter.convert_type(to)?;
    if to.scalar(rewriter) == Type::I1 {
        return Ok(to_register(rewriter, value, to));
    } else if from.scalar(rewriter) == Type::I1 {
        return Ok(from_bool(rewriter, value, ty, extension));
    }
    let number = extend(rewriter, value, from, extension);
    Ok(match extension {
        _ if number.ty(rewriter) == ty => number,
        Extension::Zero => UConvert::build(rewriter, number, ty),
        Extension::Any | Extension::Sign => SConvert::build(rewriter, number, ty),
    })
}

/// Takes a widened integer to its [native type](crate::Converter::native_type), or back. A value
/// that has the type already stays as it is, and so needn't be an integer.
pub fn with_type(builder: &mut Builder, value: Value, ty: Type) -> Value {
    if value.ty(builder) == ty { value } else { SConvert::build(builder, value, ty) }
}

fn from_bool(rewriter: &mut Rewriter, condition: Value, ty: Type, extension: Extension) -> Value {
    let zero = constants::integer(rewriter, ty, 0);
    let set = constants::integer(rewriter, ty, if extension == Extension::Sign { -1 } else { 1 });
    Select::build(rewriter, condition, set, zero)
}
