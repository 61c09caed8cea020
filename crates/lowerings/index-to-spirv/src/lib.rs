//! Lowers MLIR's `index` dialect to SPIR-V.

use gyre_index::{self as index, BoolConstant, CastS, CastU, Cmp, CmpOperands, SizeOf};
use gyre_ir_core::{Op, Type, Value};
use gyre_number_patterns::{
    add_index_arithmetic, constants_of, integer_comparison, resize_integer, source_width,
};
use gyre_passes::PassDef;
use gyre_spirv_conversion::integers::Extension;
use gyre_spirv_conversion::{Outcome, Pattern, Patterns, Rewriter, constants, lowering_pass};

/// `--convert-index-to-spirv`.
pub static PASS: PassDef =
    lowering_pass!("convert-index-to-spirv", "Lower index to SPIR-V", populate);

/// Adds the patterns for `index`.
pub fn populate(patterns: &mut Patterns) {
    add_index_arithmetic(patterns);
    patterns
        .add(compare)
        .insert(constants_of(&[index::Constant::KIND, BoolConstant::KIND]))
        .insert(Pattern::raw(Some(&[SizeOf::KIND]), size_of))
        .insert(resize_integer(&[CastS::KIND], Extension::Sign))
        .insert(resize_integer(&[CastU::KIND], Extension::Zero));
}

fn compare(rewriter: &mut Rewriter, op: Cmp, new: CmpOperands) -> Outcome<Value> {
    Ok(integer_comparison(op.predicate(rewriter))(rewriter, new.lhs, new.rhs))
}

fn size_of(rewriter: &mut Rewriter, _: Op) -> Outcome<Value> {
    let ty = rewriter.convert_type(Type::INDEX)?;
    let width = source_width(rewriter, Type::INDEX);
    Ok(constants::integer(rewriter, ty, width.into()))
}
