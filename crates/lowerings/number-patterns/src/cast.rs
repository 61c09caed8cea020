//! Conversions that keep the bits of a number.

use gyre_ir_core::types::{ComplexType, MemRefType};
use gyre_ir_core::{Op, OpKind, Type, Value};
use gyre_spirv_conversion::integers::{Extension, resize, with_type};
use gyre_spirv_conversion::{Outcome, Pattern, Rewriter, require, words};
use gyre_spirv_dialect::ops::{Bitcast, CompositeConstruct, CompositeExtract};
use gyre_spirv_dialect::types;

use crate::elementwise::{elementwise, source_types};

/// The pattern for ops that give an integer another width.
pub fn resize_integer(kinds: &[OpKind], extension: Extension) -> Pattern {
    elementwise(kinds, move |rewriter, op, new| {
        let (from, to) = source_types(rewriter, op);
        require!(!from.is::<MemRefType>(rewriter), "casts a memref");
        resize(rewriter, new[0], from, to, extension)
    })
}

/// Converts an op that gives the bits of its operand another type.
///
/// # Errors
/// If the target lacks one of the two types.
pub fn bitcast(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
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
    let from = converter.native_type(rewriter, from)?;
    let to = converter.native_type(rewriter, to)?;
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
