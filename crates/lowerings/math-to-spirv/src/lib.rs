//! Lowers MLIR's `math` dialect to SPIR-V.

mod bits;
mod exact;
mod powers;

use gyre_arith::FastMath;
use gyre_elementary_functions::{self as elementary, has_instructions};
use gyre_ir_core::{Op, OpKind, Value};
use gyre_math as math;
use gyre_number_patterns::{float_arithmetic, on_floats};
use gyre_passes::PassDef;
use gyre_spirv_conversion::floats::fast_math;
use gyre_spirv_conversion::{Api, Outcome, Pattern, Patterns, Rewriter, lowering_pass};
use gyre_spirv_dialect::ops::{cl, gl};
use gyre_spirv_formulas::{Unary, formula_of};

/// `--convert-math-to-spirv`.
pub static PASS: PassDef =
    lowering_pass!("convert-math-to-spirv", "Lower math to SPIR-V", populate);

/// An op, its expansion, GLSL's instruction if the op may be approximate, and OpenCL's.
type Row = (OpKind, Unary, Option<OpKind>, Option<OpKind>);

const ELEMENTARY: &[Row] = {
    use elementary::*;
    &[
        (math::Exp::KIND, exp, None, None),
        (math::Exp2::KIND, exp2, None, None),
        (math::ExpM1::KIND, expm1, None, None),
        (math::Log::KIND, log, None, None),
        (math::Log2::KIND, log2, None, None),
        (math::Log10::KIND, log10, None, None),
        (math::Log1p::KIND, log1p, None, None),
        (math::Cbrt::KIND, cbrt, None, None),
        (math::Sin::KIND, sin, None, None),
        (math::Cos::KIND, cos, None, None),
        (math::Tan::KIND, tan, None, None),
        (math::Asin::KIND, asin, Some(gl::Asin::KIND), Some(cl::Asin::KIND)),
        (math::Acos::KIND, acos, Some(gl::Acos::KIND), Some(cl::Acos::KIND)),
        (math::Atan::KIND, atan, Some(gl::Atan::KIND), Some(cl::Atan::KIND)),
        (math::Sinh::KIND, sinh, Some(gl::Sinh::KIND), Some(cl::Sinh::KIND)),
        (math::Cosh::KIND, cosh, Some(gl::Cosh::KIND), Some(cl::Cosh::KIND)),
        // A driver's `Tanh` may divide infinity by infinity, which is no approximation.
        (math::Tanh::KIND, tanh, None, Some(cl::Tanh::KIND)),
        (math::Asinh::KIND, asinh, Some(gl::Asinh::KIND), Some(cl::Asinh::KIND)),
        (math::Acosh::KIND, acosh, Some(gl::Acosh::KIND), Some(cl::Acosh::KIND)),
        (math::Atanh::KIND, atanh, Some(gl::Atanh::KIND), Some(cl::Atanh::KIND)),
        (math::Erf::KIND, erf, None, Some(cl::Erf::KIND)),
        (math::Erfc::KIND, erfc, None, None),
    ]
};

/// Adds the patterns for `math`.
pub fn populate(patterns: &mut Patterns) {
    for row in ELEMENTARY {
        patterns.insert(elementary_function(row));
    }
    patterns
        .insert(float_arithmetic(math::Fma::KIND, [gl::Fma::KIND, cl::Fma::KIND]))
        .insert(on_floats(&[math::Atan2::KIND], atan2))
        .insert(on_floats(&[math::SinCos::KIND], sin_cos));
    bits::populate(patterns);
    exact::populate(patterns);
    powers::populate(patterns);
}

fn elementary_function(&(kind, expand, approximation, opencl): &Row) -> Pattern {
    on_floats(&[kind], move |rewriter, op, new| {
        let may_approximate = fast_math(rewriter, op).contains(FastMath::APPROXIMATE);
        Ok(formula_of(rewriter, op, new, |[x]| {
            let instruction = match x.api() {
                Api::Vulkan => approximation.filter(|_| may_approximate && has_instructions(x)),
                Api::OpenCl => opencl,
            };
            let expansion = || expand(x.widened()).to_float(x.scalar);
            instruction.map_or_else(expansion, |kind| x.apply(kind)).value
        }))
    })
}

fn atan2(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    Ok(formula_of(rewriter, op, new, |[y, x]| match x.api() {
        Api::Vulkan => elementary::atan2(y.widened(), x.widened()).to_float(x.scalar).value,
        Api::OpenCl => y.combine(cl::Atan2::KIND, x).value,
    }))
}

fn sin_cos(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<[Value; 2]> {
    Ok(formula_of(rewriter, op, new, |[x]| {
        elementary::sin_cos(x.widened()).map(|result| result.to_float(x.scalar).value)
    }))
}
