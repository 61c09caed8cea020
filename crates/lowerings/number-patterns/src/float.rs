//! Arithmetic on floats.

use gyre_arith::FastMath;
use gyre_ir_core::{Float, Op, OpKind, Type, Value};
use gyre_rewrite_driver::{Replacement, lanes};
use gyre_spirv_conversion::floats::one_instruction;
use gyre_spirv_conversion::{Api, Outcome, Pattern, Rewriter, require};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_formulas::{Num, formula};

use crate::elementwise::{elementwise, source_type};

/// Checks that SPIR-V computes with a converted type. Others can only be stored or converted.
#[inline]
fn check_computable(rewriter: &Rewriter, converted: Type, source: Type) -> Outcome {
    let is_float = |ty| matches!(ty, Type::F32 | Type::F16 | Type::F64);
    require!(
        is_float(converted) || is_float(converted.scalar(rewriter)),
        "uses {}, which SPIR-V has no arithmetic for",
        source.display(rewriter)
    );
    Ok(())
}

/// A pattern for ops whose first operand is a float or a vector of floats.
pub fn on_floats<R: Replacement>(
    kinds: &[OpKind],
    convert: impl Fn(&mut Rewriter, Op, &[Value]) -> Outcome<R> + Send + Sync + 'static,
) -> Pattern {
    elementwise(kinds, move |rewriter, op, new| {
        check_computable(rewriter, new[0].ty(rewriter), source_type(rewriter, op))?;
        convert(rewriter, op, new)
    })
}

/// The pattern for an op that is one instruction: the first for Vulkan, the second for OpenCL.
pub fn float_arithmetic(from: OpKind, [vulkan, opencl]: [OpKind; 2]) -> Pattern {
    on_floats(&[from], move |rewriter, op, new| {
        let is_vulkan = vulkan == opencl || rewriter.converter().api() == Api::Vulkan;
        Ok(one_instruction(rewriter, op, if is_vulkan { vulkan } else { opencl }, new))
    })
}

/// The greater or the smaller of two floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extremum {
    /// NaN wins, and +0 is greater than -0.
    Maximum,
    /// NaN wins, and -0 is less than +0.
    Minimum,
    /// NaN loses, and either zero may win.
    MaxNumber,
    /// NaN loses, and either zero may win.
    MinNumber,
}

impl Extremum {
    /// Builds it of two converted operands. `source_rhs` is the second before its conversion.
    ///
    /// GLSL's `FMax` and `FMin` promise nothing for NaN or for zeros, so they are rarely enough.
    pub fn build(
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
                    let plain = plain();
                    let lhs_is_nan = lhs.is_nan();
                    let rhs_is_nan = rhs.is_nan();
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
