//! Conversions between types.

use gyre_arith as arith;
use gyre_ir_core::{Op, OpKind, Type, Value};
use gyre_spirv_conversion::integers::{Extension, extend, resize, to_register};
use gyre_spirv_conversion::{Outcome, Pattern, Patterns, Rewriter, require};
use gyre_spirv_dialect::ops::*;

pub(crate) fn populate(patterns: &mut Patterns) {
    patterns
        .insert(resize_integer(&[arith::ExtSI::KIND, arith::IndexCast::KIND], Extension::Sign))
        .insert(resize_integer(&[arith::ExtUI::KIND, arith::IndexCastUI::KIND], Extension::Zero))
        .insert(resize_integer(&[arith::TruncI::KIND], Extension::Any))
        .insert(Pattern::for_kinds(&[arith::SIToFP::KIND, arith::UIToFP::KIND], integer_to_float))
        .insert(Pattern::for_kinds(&[arith::FPToSI::KIND, arith::FPToUI::KIND], float_to_integer))
        .insert(Pattern::for_kinds(&[arith::Bitcast::KIND], bitcast));
}

/// The source types of a cast's operand and result.
fn source_types(rewriter: &Rewriter, op: Op) -> (Type, Type) {
    (op.operands(rewriter)[0].ty(rewriter), op.result(rewriter).ty(rewriter))
}

pub(crate) fn resize_integer(kinds: &[OpKind], extension: Extension) -> Pattern {
    Pattern::for_kinds(
        kinds,
        move |rewriter: &mut Rewriter, op: Op, new: &[Value]| -> Outcome<Value> {
            let (from, to) = source_types(rewriter, op);
            require!(
                from.element(rewriter).is_none_or(|_| from.scalar(rewriter) != from),
                "casts a memref"
            );
            resize(rewriter, new[0], from, to, extension)
        },
    )
}

fn integer_to_float(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let ((from, to), is_signed) = (source_types(rewriter, op), op.is::<arith::SIToFP>(rewriter));
    let number =
        extend(rewriter, new[0], from, if is_signed { Extension::Sign } else { Extension::Zero });
    let ty = rewriter.convert_type(to)?;
    Ok(rewriter.build(if is_signed { ConvertSToF::KIND } else { ConvertUToF::KIND }, &[number], ty))
}

fn float_to_integer(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let ((_, to), is_signed) = (source_types(rewriter, op), op.is::<arith::FPToSI>(rewriter));
    let mut ty = rewriter.convert_type(to)?;
    if ty.scalar(rewriter) == Type::I1 {
        ty = ty.with_scalar(rewriter, Type::I32);
    }
    let number =
        rewriter.build(if is_signed { ConvertFToS::KIND } else { ConvertFToU::KIND }, new, ty);
    Ok(to_register(rewriter, number, to))
}

fn bitcast(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let (from, to) = source_types(rewriter, op);
    for source in [from, to] {
        rewriter.converter().check_native(rewriter, source.scalar(rewriter), None)?;
    }
    let ty = rewriter.convert_type(to)?;
    Ok(if new[0].ty(rewriter) == ty { new[0] } else { Bitcast::build(rewriter, new[0], ty) })
}
