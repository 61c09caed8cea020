//! Functions and returns of any dialect. Several results are returned in one struct.

use gyre_ir_core::{BlockPoint, Function, Op, Type, Value};
use gyre_spirv_dialect::enums::FunctionControl;
use gyre_spirv_dialect::ops;
use gyre_spirv_dialect::types::{PointerType, StructType};

use crate::{Outcome, Rewriter, require};

/// The one converted type, if any, in which values of some types are returned.
///
/// # Errors
/// If a type can't be converted, or a memref is among several.
pub fn result_type(rewriter: &mut Rewriter, results: &[Type]) -> Outcome<Option<Type>> {
    let members = results.iter().map(|&ty| rewriter.convert_type(ty));
    let members = members.collect::<Outcome<Vec<_>>>()?;
    if members.len() <= 1 {
        return Ok(members.first().copied());
    }
    let has_pointer = members.iter().any(|ty| ty.is::<PointerType>(rewriter));
    require!(!has_pointer, "has a memref among several results");
    Ok(Some(rewriter.ty(StructType::of(members))))
}

/// Replaces a function of any dialect by a `spirv.func` with its signature converted, its body and
/// its attributes. The arguments of the body's blocks are left to the caller.
///
/// # Errors
/// If the signature can't be converted.
pub fn lower_function(rewriter: &mut Rewriter, op: Function) -> Outcome<ops::Func> {
    let name = op.sym_name(rewriter);
    let mut signature = op.signature(rewriter).clone();
    let result_attrs =
        op.attr(rewriter, Function::RESULT_ATTRS).filter(|_| signature.results.len() == 1);
    signature.results = Vec::from_iter(result_type(rewriter, &signature.results)?);
    let lowered = ops::Func::create(rewriter, name, signature, FunctionControl::NONE);
    let arg_attrs = op.attr(rewriter, Function::ARG_ATTRS);
    rewriter.set_attr(*lowered, Function::ARG_ATTRS, arg_attrs);
    rewriter.set_attr(*lowered, Function::RESULT_ATTRS, result_attrs);
    let attrs = op.discardable(rewriter);
    let from = op.body(rewriter);
    let to = lowered.body(rewriter);
    rewriter.set_discardable(*lowered, attrs);
    gyre_dialect_conversion::convert_signature(rewriter, lowered.as_function())?;
    rewriter.move_blocks(from, BlockPoint::End(to));
    rewriter.erase_on_commit(*op);
    Ok(lowered)
}

/// The pattern for the return op of any dialect.
///
/// # Errors
/// If the function around the op hasn't been lowered.
pub fn return_from_function(rewriter: &mut Rewriter, op: Op, values: &[Value]) -> Outcome {
    match *values {
        [] => _ = ops::Return::create(rewriter),
        [value] => _ = ops::ReturnValue::create(rewriter, value),
        _ => {
            let function = op.parent(rewriter).and_then(|parent| parent.get::<ops::Func>(rewriter));
            let function = function.ok_or("is in a function that isn't lowered")?.as_function();
            let ty = function.signature(rewriter).results[0];
            let all = ops::CompositeConstruct::build(rewriter, values, ty);
            ops::ReturnValue::create(rewriter, all);
        }
    }
    rewriter.erase_on_commit(op);
    Ok(())
}
