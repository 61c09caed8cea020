//! Conversions between types.

use gyre_arith as arith;
use gyre_ir_core::{Op, Type, Value};
use gyre_number_patterns::{bitcast, elementwise, resize_integer, source_types};
use gyre_spirv_conversion::integers::{Extension, extend, is_emulated, resize, to_register};
use gyre_spirv_conversion::{Outcome, Patterns, Rewriter, constants};
use gyre_spirv_dialect::ops::*;

use crate::rounding::{check_convertible, round_to_nearest};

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

/// Within one register, truncating is masking.
fn truncate(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let (from, to) = source_types(rewriter, op);
    if rewriter.convert_type(to)? == new[0].ty(rewriter) && is_emulated(rewriter, to)? {
        return Ok(extend(rewriter, new[0], to, Extension::Zero));
    }
    resize(rewriter, new[0], from, to, Extension::Any)
}

fn integer_to_float(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let (from, to) = source_types(rewriter, op);
    let is_signed = op.is::<arith::SIToFP>(rewriter);
    let ty = check_convertible(rewriter, to)?;
    if from.scalar(rewriter) == Type::I1 && !is_signed {
        let [zero, one] = [0.0, 1.0].map(|number| constants::float(rewriter, ty, number));
        return Ok(Select::build(rewriter, new[0], one, zero));
    }
    let number =
        extend(rewriter, new[0], from, if is_signed { Extension::Sign } else { Extension::Zero });
    let kind = if is_signed { ConvertSToF::KIND } else { ConvertUToF::KIND };
    Ok(round_to_nearest(rewriter, op, kind, number, ty))
}

fn float_to_integer(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let (from, to) = source_types(rewriter, op);
    let is_signed = op.is::<arith::FPToSI>(rewriter);
    check_convertible(rewriter, from)?;
    let mut ty = rewriter.convert_type(to)?;
    if ty.scalar(rewriter) == Type::I1 {
        ty = ty.with_scalar(rewriter, Type::I32);
    }
    let number =
        rewriter.build(if is_signed { ConvertFToS::KIND } else { ConvertFToU::KIND }, new, ty);
    Ok(to_register(rewriter, number, to))
}
