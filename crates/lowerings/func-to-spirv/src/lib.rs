//! Lowers MLIR's `func` and [`cf`] dialects to SPIR-V.
//!
//! A function with several results returns them in one struct.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source};
//! use gyre_passes::Pass;
//! use gyre_spirv_conversion::{Lowering, LoweringOptions, Patterns};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let registry = Registry::new().with(gyre_func::register).with(gyre_spirv_dialect::register);
//! let patterns = Patterns::new().with(gyre_func_to_spirv::populate);
//! let lowering = Lowering::new(&registry, patterns, LoweringOptions::default());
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
use gyre_ir_core::{Function, Op, OpView, Value};
use gyre_passes::PassDef;
use gyre_spirv_conversion::functions::{lower_function, result_type, return_from_function};
use gyre_spirv_conversion::{Outcome, Pattern, Patterns, Rewriter, lowering_pass};
use gyre_spirv_dialect::ops;

/// `--convert-func-to-spirv`.
pub static PASS: PassDef =
    lowering_pass!("convert-func-to-spirv", "Lower func to SPIR-V", populate);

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

fn call(rewriter: &mut Rewriter, op: Call, new: CallOperands) -> Outcome<Vec<Value>> {
    let callee = op.callee(rewriter);
    let types = Vec::from_iter(op.outputs(rewriter).types(rewriter));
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
