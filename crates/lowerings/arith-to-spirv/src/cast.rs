//! Conversions between types.

use gyre_arith as arith;
use gyre_ir_core::types::{ComplexType, MemRefType};
use gyre_ir_core::{Op, OpKind, Type, Value};
use gyre_spirv_conversion::integers::{
    Extension, extend, is_emulated, resize, to_register, with_type,
};
use gyre_spirv_conversion::{Outcome, Pattern, Patterns, Rewriter, require, words};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types;

use crate::elementwise;
use crate::rounding::round_to_nearest;

pub(crate) fn populate(patterns: &mut Patterns) {
    let to_float = elementwise(&[arith::SIToFP::KIND, arith::UIToFP::KIND], integer_to_float);
    patterns
        .insert(resize_integer(&[arith::ExtSI::KIND, arith::IndexCast::KIND], Extension::Sign))
        .insert(resize_integer(&[arith::ExtUI::KIND, arith::IndexCastUI::KIND], Extension::Zero))
        .insert(elementwise(&[arith::TruncI::KIND], truncate))
        .insert(to_float.with_bounded_recursion())
        .insert(elementwise(&[arith::FPToSI::KIND, arith::FPToUI::KIND], float_to_integer))
        .insert(elementwise(&[arith::Bitcast::KIND], bitcast));
}

/// The source types of a cast's operand and result.
pub(crate) fn source_types(rewriter: &Rewriter, op: Op) -> (Type, Type) {
    (op.operands(rewriter)[0].ty(rewriter), op.result(rewriter).ty(rewriter))
}

/// The type that stands for some floats, unless they are only bits in an integer.
pub(crate) fn check_convertible(rewriter: &mut Rewriter, source: Type) -> Outcome<Type> {
    let ty = rewriter.convert_type(source)?;
    let is_float = !types::is_integer(rewriter, ty.scalar(rewriter));
    require!(is_float, "uses {}, which SPIR-V can't convert", source.display(rewriter));
    Ok(ty)
}

pub(crate) fn resize_integer(kinds: &[OpKind], extension: Extension) -> Pattern {
    elementwise(kinds, move |rewriter, op, new| {
        let (from, to) = source_types(rewriter, op);
        require!(!from.is::<MemRefType>(rewriter), "casts a memref");
        resize(rewriter, new[0], from, to, extension)
    })
}

/// Within one register, truncating is masking.
fn truncate(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let (from, to) = source_types(rewriter, op);
    if rewriter.convert_type(to)? == new[0].ty(rewriter) && is_emulated(rewriter, to)? {
        return Ok(extend(rewriter, new[0], to, Extension::Zero));
    }
    resize(rewriter, new[0], from, to, Extension::Any)
}

fn integer_to_float(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let ((from, to), is_signed) = (source_types(rewriter, op), op.is::<arith::SIToFP>(rewriter));
    let ty = check_convertible(rewriter, to)?;
    if from.scalar(rewriter) == Type::I1 && !is_signed {
        let [zero, one] = [0.0, 1.0].map(|number| Constant::float(rewriter, ty, number));
        return Ok(Select::build(rewriter, new[0], one, zero));
    }
    let number =
        extend(rewriter, new[0], from, if is_signed { Extension::Sign } else { Extension::Zero });
    let kind = if is_signed { ConvertSToF::KIND } else { ConvertUToF::KIND };
    Ok(round_to_nearest(rewriter, op, kind, number, ty))
}

fn float_to_integer(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let ((from, to), is_signed) = (source_types(rewriter, op), op.is::<arith::FPToSI>(rewriter));
    check_convertible(rewriter, from)?;
    let mut ty = rewriter.convert_type(to)?;
    if ty.scalar(rewriter) == Type::I1 {
        ty = ty.with_scalar(rewriter, Type::I32);
    }
    let number =
        rewriter.build(if is_signed { ConvertFToS::KIND } else { ConvertFToU::KIND }, new, ty);
    Ok(to_register(rewriter, number, to))
}

pub(crate) fn bitcast(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let (from, to) = source_types(rewriter, op);
    let lanes = [from, to].map(|ty| ty.scalar(rewriter));
    if matches!(lanes, [Type::I16, Type::F16] | [Type::F16, Type::I16])
        && rewriter.converter().check_native(rewriter, Type::F16, None).is_ok()
        && rewriter.converter().check_native(rewriter, Type::I16, None).is_err()
    {
        let ty = rewriter.convert_type(to)?;
        return bitcast_in_words(rewriter, new[0], ty);
    }
    for source in [from, to] {
        let scalar =
            source.get(rewriter).map_or(source.scalar(rewriter), |&ComplexType(part)| part);
        rewriter.converter().check_native(rewriter, scalar, None)?;
    }
    let ty = rewriter.convert_type(to)?;
    if new[0].ty(rewriter) == ty {
        return Ok(new[0]);
    }
    let converter = rewriter.converter();
    let (from, to) = (converter.native_type(rewriter, from)?, converter.native_type(rewriter, to)?);
    let input = with_type(rewriter, new[0], from);
    let cast = Bitcast::build(rewriter, input, to);
    Ok(with_type(rewriter, cast, ty))
}

/// Casts between `f16` and the low halves of words, lane by lane.
fn bitcast_in_words(rewriter: &mut Rewriter, value: Value, ty: Type) -> Outcome<Value> {
    let to = ty.scalar(rewriter);
    let cast = if to == Type::F16 { words::from_word } else { words::to_word };
    if ty == to {
        return cast(rewriter, value, to);
    }
    let mut lanes = Vec::new();
    for index in 0..types::lanes(rewriter, ty) {
        let lane = CompositeExtract::at(rewriter, value, &[index as i32]);
        lanes.push(cast(rewriter, lane, to)?);
    }
    Ok(CompositeConstruct::build(rewriter, &lanes, ty))
}
