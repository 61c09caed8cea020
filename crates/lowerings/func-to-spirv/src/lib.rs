//! Lowers MLIR's `func` and [`cf`] dialects to SPIR-V.
//!
//! A function with several results returns them in one struct.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source};
//! use gyre_passes::Pass;
//! use gyre_spirv_conversion::{Lowering, Options, Patterns};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let registry = Registry::new().with(gyre_func::register).with(gyre_spirv_dialect::register);
//! let patterns = Patterns::new().with(gyre_func_to_spirv::populate);
//! let lowering = Lowering::new(&registry, patterns, Options::default());
//!
//! let text = "func.func @swap(%a: index, %b: f32) -> (f32, index) { return %b, %a : f32, index }";
//! let source = Source::new("swap.mlir", text);
//! let mut unit = Program::read(&Context::new(registry), &source, Default::default())?.into_unit();
//! lowering.run(&mut unit.ir, unit.root)?;
//! assert!(Program::from(unit).to_string().contains("-> !spirv.struct<(f32, i32)>"));
//! # Ok(())
//! # }
//! ```

pub mod cf;

use gyre_func::{Call, CallOperands, Func, Return};
use gyre_ir_core::{BlockPoint, Function, Op, OpView, Type, Value};
use gyre_passes::PassDef;
use gyre_spirv_conversion::require;
use gyre_spirv_conversion::{Lowering, Outcome, PASS_OPTIONS, Pattern, Patterns, Rewriter};
use gyre_spirv_dialect::enums::FunctionControl;
use gyre_spirv_dialect::ops;
use gyre_spirv_dialect::types::{PointerType, StructType};

/// `--convert-func-to-spirv`.
pub static PASS: PassDef =
    PassDef::new("convert-func-to-spirv", "Lower func to SPIR-V", |registry, options| {
        Ok(Box::new(Lowering::for_pass(registry, options, Patterns::new().with(populate))?))
    })
    .with_options(PASS_OPTIONS)
    .on_parts();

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

/// The one converted type, if any, in which values of some types are returned.
fn result_type(rewriter: &mut Rewriter, results: &[Type]) -> Outcome<Option<Type>> {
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
pub fn lower_function(rewriter: &mut Rewriter, op: Function) -> Outcome<ops::Func> {
    let (name, mut signature) = (op.sym_name(rewriter), op.signature(rewriter).clone());
    let result_attrs =
        op.attr(rewriter, Function::RESULT_ATTRS).filter(|_| signature.results.len() == 1);
    signature.results = Vec::from_iter(result_type(rewriter, &signature.results)?);
    let lowered = ops::Func::create(rewriter, name, signature, FunctionControl::NONE);
    let arg_attrs = op.attr(rewriter, Function::ARG_ATTRS);
    rewriter.set_attr(*lowered, Function::ARG_ATTRS, arg_attrs);
    rewriter.set_attr(*lowered, Function::RESULT_ATTRS, result_attrs);
    let (attrs, from, to) = (op.discardable(rewriter), op.body(rewriter), lowered.body(rewriter));
    rewriter.set_discardable(*lowered, attrs);
    gyre_dialect_conversion::convert_signature(rewriter, lowered.as_function())?;
    rewriter.move_blocks(from, BlockPoint::End(to));
    rewriter.erase_on_commit(*op);
    Ok(lowered)
}

/// The pattern for the return op of any dialect.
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

fn call(rewriter: &mut Rewriter, op: Call, new: CallOperands) -> Outcome<Vec<Value>> {
    let (callee, types) =
        (op.callee(rewriter), Vec::from_iter(op.outputs(rewriter).types(rewriter)));
    let ty = result_type(rewriter, &types)?;
    let returned =
        ops::FunctionCall::create(rewriter, new.args, callee, ty).results(rewriter).next();
    let Some(all) = returned.filter(|_| types.len() > 1) else {
        return Ok(Vec::from_iter(returned));
    };
    let member = |(index, ty)| {
        let ty = rewriter.convert_type(ty)?;
        Ok(ops::CompositeExtract::build(rewriter, all, [index][..].into(), ty))
    };
    (0..).zip(types).map(member).collect()
}
