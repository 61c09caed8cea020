//! Arithmetic on floats.

use gyre_arith::{self as arith, FastMath};
use gyre_ir_core::{Float, Op, OpKind, Type, Value};
use gyre_number_patterns::{Extremum, float_arithmetic, on_floats};
use gyre_rewrite_driver::lanes;
use gyre_spirv_conversion::floats::{fast_math, one_instruction};
use gyre_spirv_conversion::{Api, Outcome, Patterns, Rewriter};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_formulas::{GREATEST_DIVISOR, Num, formula, formula_of, repeat_while};

const ARITHMETIC: &[(OpKind, OpKind)] = &[
    (arith::AddF::KIND, FAdd::KIND),
    (arith::SubF::KIND, FSub::KIND),
    (arith::MulF::KIND, FMul::KIND),
    (arith::NegF::KIND, FNegate::KIND),
];

const EXTREMA: &[(OpKind, Extremum)] = &[
    (arith::MaximumF::KIND, Extremum::Maximum),
    (arith::MinimumF::KIND, Extremum::Minimum),
    (arith::MaxNumF::KIND, Extremum::MaxNumber),
    (arith::MinNumF::KIND, Extremum::MinNumber),
];

pub(crate) fn populate(patterns: &mut Patterns) {
    for &(from, to) in ARITHMETIC {
        patterns.insert(float_arithmetic(from, [to; 2]));
    }
    for &(kind, extremum) in EXTREMA {
        patterns.insert(on_floats(&[kind], move |rewriter, op, new| {
            let source_rhs = op.operands(rewriter)[1];
            let flags = fast_math(rewriter, op);
            Ok(extremum.build(rewriter, [new[0], new[1]], source_rhs, flags))
        }));
    }
    patterns.insert(on_floats(&[arith::DivF::KIND], divide));
    patterns.insert(on_floats(&[arith::RemF::KIND], remainder));
}

/// Vulkan bounds the error of a division only if the reciprocal of the divisor is a normal number.
fn divide(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let is_within = |side: usize, limit: f64| {
        let is_small = |lane: Float| lane.to_f64().abs() <= limit;
        lanes::all(rewriter, op.operands(rewriter)[side], is_small)
    };
    // With a dividend up to 1, the quotients that may be lost are denormals.
    let is_safe = is_within(1, GREATEST_DIVISOR) || is_within(0, 1.0);
    let guarded = formula_of(rewriter, op, new, |[x, y]| match x.scalar {
        _ if x.api() == Api::OpenCl || x.may_approximate() => None,
        _ if x.waives(FastMath::RECIPROCAL) => None,
        Type::F16 => Some((x.widened() / y.widened()).to_float(x.scalar).value),
        Type::F32 if !is_safe => Some(x.divided_by(y).value),
        _ => None,
    });
    Ok(guarded.unwrap_or_else(|| one_instruction(rewriter, op, FDiv::KIND, new)))
}

/// Vulkan's `OpFRem` may be `x - y * trunc(x / y)`, which is far off once the quotient is rounded.
fn remainder(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let may_approximate = fast_math(rewriter, op).contains(FastMath::APPROXIMATE);
    Ok(formula(rewriter, new, |[x, y]| match may_approximate || x.api() == Api::OpenCl {
        true => x.combine(FRem::KIND, y).value,
        false => long_division(x.widened(), y.widened()).to_float(x.scalar).value,
    }))
}

/// One step for each bit of the quotient. Every subtraction is exact.
fn long_division<'e>(x: Num<'e>, y: Num<'e>) -> Num<'e> {
    let dividend = x.abs();
    let divisor = y.abs();
    let is_defined = x.is_finite() & divisor.gt(0.0);
    let aligned = divisor.decompose()[0].scale(dividend.decompose()[1]);
    let [rest, _] = repeat_while(
        [dividend, (is_defined & divisor.le(dividend)).select(aligned, 0.0)],
        |[_, multiple]| multiple.ge(divisor) & multiple.gt(0.0),
        |[rest, multiple]| [rest.unless(rest.ge(multiple), rest - multiple), multiple * 0.5],
    );
    is_defined.select(rest.negated_if(x.has_sign()), f64::NAN)
}
