//! Lowers MLIR's `func` dialect to SPIR-V.

use gyre_func::{Call, CallOperands, Func, Return};
use gyre_ir_core::{BlockPoint, Function, Op, OpView, Value};
use gyre_passes::PassDef;
use gyre_spirv_conversion::{Lowering, Outcome, PASS_OPTIONS, Pattern, Patterns, Rewriter};
use gyre_spirv_conversion::{decline, require};
use gyre_spirv_dialect::enums::FunctionControl;
use gyre_spirv_dialect::ops;

/// `--convert-func-to-spirv`.
pub static PASS: PassDef =
    PassDef::new("convert-func-to-spirv", "Lower func to SPIR-V", |registry, options| {
        Ok(Box::new(Lowering::for_pass(registry, options, Patterns::new().with(populate))?))
    })
    .with_options(PASS_OPTIONS);

/// Adds the patterns for functions, calls and returns.
pub fn populate(patterns: &mut Patterns) {
    patterns.insert(Pattern::raw(Some(&[Func::KIND]), function));
    patterns.insert(Pattern::for_kinds(&[Return::KIND], return_from_function)).add(call);
}

fn function(rewriter: &mut Rewriter, op: Op) -> Outcome {
    let lowered = lower_function(rewriter, Function::assume(op))?;
    let body = lowered.body(rewriter);
    rewriter.convert_region(body)
}

/// Replaces a function of any dialect by a `spirv.func` with its signature converted, its body and
/// its attributes. The arguments of the body's blocks are left to the caller.
pub fn lower_function(rewriter: &mut Rewriter, op: Function) -> Outcome<ops::Func> {
    let (name, signature) = (op.sym_name(rewriter), op.signature(rewriter).clone());
    require!(signature.results.len() <= 1, "has several results");
    let lowered = ops::Func::create(rewriter, name, signature, FunctionControl::NONE);
    for slot in [Function::ARG_ATTRS, Function::RESULT_ATTRS] {
        let attrs = op.attr(rewriter, slot);
        rewriter.set_attr(*lowered, slot, attrs);
    }
    let (attrs, from, to) = (op.discardable(rewriter), op.body(rewriter), lowered.body(rewriter));
    rewriter.set_discardable(*lowered, attrs);
    gyre_dialect_conversion::convert_signature(rewriter, lowered.as_function())?;
    rewriter.move_blocks(from, BlockPoint::End(to));
    rewriter.erase_op(*op);
    Ok(lowered)
}

/// The pattern for the return op of any dialect.
pub fn return_from_function(rewriter: &mut Rewriter, op: Op, values: &[Value]) -> Outcome {
    match *values {
        [] => _ = ops::Return::create(rewriter),
        [value] => _ = ops::ReturnValue::create(rewriter, value),
        _ => decline!("returns several values"),
    }
    rewriter.erase_op(op);
    Ok(())
}

fn call(rewriter: &mut Rewriter, op: Call, new: CallOperands) -> Outcome<Vec<Value>> {
    let (callee, mut results) = (op.callee(rewriter), op.outputs(rewriter));
    require!(results.len() <= 1, "has several results");
    let ty = results.next().map(|result| rewriter.converted_type_of(result)).transpose()?;
    Ok(ops::FunctionCall::create(rewriter, new.args, callee, ty).results(rewriter).collect())
}
