//! Lowers the `index` dialect.

use gyre_index::{self as index, BoolConstant, CastS, CastU, Cmp, CmpOperands, SizeOf};
use gyre_ir_core::{Op, Type, Value};
use gyre_passes::PassDef;
use gyre_spirv_conversion::integers::Extension;
use gyre_spirv_conversion::{Outcome, Pattern, Patterns, Rewriter};
use gyre_spirv_dialect::ops::Constant;

use crate::cast::resize_integer;
use crate::compare::integer_comparison;
use crate::constant::constant;
use crate::integer::{ROWS, integer_arithmetic, source_width};

/// `--convert-index-to-spirv`.
pub static PASS: PassDef = pass!("convert-index-to-spirv", "Lower index to SPIR-V", populate);

/// Adds the patterns for `index`.
pub fn populate(patterns: &mut Patterns) {
    for &(_, kind, extensions, recipe) in ROWS {
        patterns.insert(integer_arithmetic(kind, extensions, recipe));
    }
    patterns
        .add(compare)
        .insert(Pattern::raw(Some(&[index::Constant::KIND, BoolConstant::KIND]), constant))
        .insert(Pattern::raw(Some(&[SizeOf::KIND]), size_of))
        .insert(resize_integer(&[CastS::KIND], Extension::Sign))
        .insert(resize_integer(&[CastU::KIND], Extension::Zero));
}

fn compare(rewriter: &mut Rewriter, op: Cmp, new: CmpOperands) -> Outcome<Value> {
    Ok(integer_comparison(op.predicate(rewriter))(rewriter, new.lhs, new.rhs))
}

fn size_of(rewriter: &mut Rewriter, _: Op) -> Outcome<Value> {
    let (ty, width) = (rewriter.convert_type(Type::INDEX)?, source_width(rewriter, Type::INDEX));
    Ok(Constant::integer(rewriter, ty, width.into()))
}
