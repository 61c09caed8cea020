//! Arithmetic on floats.

use gyre_arith::{self as arith, FastMath};
use gyre_ir_core::{Float, Op, OpKind, Type, Value};
use gyre_rewrite_driver::{Replacement, lanes};
use gyre_spirv_conversion::floats::{fast_math, one_instruction};
use gyre_spirv_conversion::{Api, Outcome, Pattern, Patterns, Rewriter, require};
use gyre_spirv_dialect::ops::*;

use crate::elementwise;
use crate::formula::{GREATEST_DIVISOR, Num, formula, formula_of, repeat_while, source_type};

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
            let (source_rhs, flags) = (op.operands(rewriter)[1], fast_math(rewriter, op));
            Ok(extremum.build(rewriter, [new[0], new[1]], source_rhs, flags))
        }));
    }
    patterns.insert(on_floats(&[arith::DivF::KIND], divide));
    patterns.insert(on_floats(&[arith::RemF::KIND], remainder));
}

/// Checks that SPIR-V computes with a converted type. Others can only be stored or converted.
#[inline]
pub(crate) fn check_computable(rewriter: &Rewriter, converted: Type, source: Type) -> Outcome {
    let is_float = |ty| matches!(ty, Type::F32 | Type::F16 | Type::F64);
    require!(
        is_float(converted) || is_float(converted.scalar(rewriter)),
        "uses {}, which SPIR-V has no arithmetic for",
        source.display(rewriter)
    );
    Ok(())
}

/// A pattern for ops whose first operand is a float or a vector of floats.
pub(crate) fn on_floats<R: Replacement>(
    kinds: &[OpKind],
    convert: impl Fn(&mut Rewriter, Op, &[Value]) -> Outcome<R> + Send + Sync + 'static,
) -> Pattern {
    elementwise(kinds, move |rewriter, op, new| {
        check_computable(rewriter, new[0].ty(rewriter), source_type(rewriter, op))?;
        convert(rewriter, op, new)
    })
}

pub(crate) fn float_arithmetic(from: OpKind, [vulkan, opencl]: [OpKind; 2]) -> Pattern {
    on_floats(&[from], move |rewriter, op, new| {
        let is_vulkan = vulkan == opencl || rewriter.converter().api() == Api::Vulkan;
        Ok(one_instruction(rewriter, op, if is_vulkan { vulkan } else { opencl }, new))
    })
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

/// The greater or the smaller of two floats.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extremum {
    /// NaN wins, and +0 is greater than -0.
    Maximum,
    Minimum,
    /// NaN loses, and either zero may win.
    MaxNumber,
    MinNumber,
}

impl Extremum {
    /// GLSL's `FMax` and `FMin` promise nothing for NaN or for zeros.
    pub(crate) fn build(
        self,
        rewriter: &mut Rewriter,
        operands: [Value; 2],
        source_rhs: Value,
        flags: FastMath,
    ) -> Value {
        let is_max = matches!(self, Self::Maximum | Self::MaxNumber);
        let wins_ties =
            |lane: Float| !lane.is_nan() && (!lane.is_zero() || lane.is_negative() != is_max);
        let rhs_wins_ties = lanes::all(rewriter, source_rhs, wins_ties);
        formula(rewriter, &operands, |[lhs, rhs]| {
            let instruction = match is_max {
                true => lhs.extended(gl::FMax::KIND, cl::FMax::KIND),
                false => lhs.extended(gl::FMin::KIND, cl::FMin::KIND),
            };
            let plain = || lhs.combine(instruction, rhs);
            let result = match self {
                _ if flags.contains(FastMath::NO_NANS | FastMath::NO_SIGNED_ZEROS) => plain(),
                Self::Maximum | Self::Minimum => propagating(lhs, rhs, is_max, rhs_wins_ties),
                _ if flags.contains(FastMath::NO_NANS) || lhs.api() == Api::OpenCl => plain(),
                _ => {
                    let (plain, lhs_is_nan, rhs_is_nan) = (plain(), lhs.is_nan(), rhs.is_nan());
                    plain.unless(lhs_is_nan, rhs).unless(rhs_is_nan, lhs)
                }
            };
            result.value
        })
    }
}

/// `rhs_wins_ties` says that the right side is never NaN and may win every tie, as the 0 of a
/// ReLU does.
fn propagating<'e>(lhs: Num<'e>, rhs: Num<'e>, is_max: bool, rhs_wins_ties: bool) -> Num<'e> {
    if rhs_wins_ties {
        let beats_or_is_nan = if is_max { FUnordGreaterThan::KIND } else { FUnordLessThan::KIND };
        return lhs.compare(beats_or_is_nan, rhs).select(lhs, rhs);
    }
    let beats = if is_max { lhs.gt(rhs) } else { lhs.lt(rhs) };
    // The signs order two zeros. Drivers' rewrites of arithmetic would lose them.
    let wins_tie = if is_max { rhs.has_sign() } else { lhs.has_sign() };
    (beats | lhs.is_nan() | (lhs.eq(rhs) & wins_tie)).select(lhs, rhs)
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
    let (dividend, divisor) = (x.abs(), y.abs());
    let is_defined = x.is_finite() & divisor.gt(0.0);
    let aligned = divisor.decompose()[0].scale(dividend.decompose()[1]);
    let [rest, _] = repeat_while(
        [dividend, (is_defined & divisor.le(dividend)).select(aligned, 0.0)],
        |[_, multiple]| multiple.ge(divisor) & multiple.gt(0.0),
        |[rest, multiple]| [rest.unless(rest.ge(multiple), rest - multiple), multiple * 0.5],
    );
    is_defined.select(rest.negated_if(x.has_sign()), f64::NAN)
}
