//! Converting between floats.

use gyre_arith::{ExtF, FastMath, RoundingMode, TruncF};
use gyre_emulate_floats::{may_round_twice, to_odd_f32};
use gyre_ir_core::attrs::DictionaryAttr;
use gyre_ir_core::{Op, OpKind, Type, Value};
use gyre_number_patterns::{elementwise, source_types};
use gyre_spirv_conversion::floats::{fast_math, rounding};
use gyre_spirv_conversion::{Api, Outcome, Patterns, Rewriter, decline, require};
use gyre_spirv_dialect::enums::{Enum, FPRoundingMode};
use gyre_spirv_dialect::ops::{Bitcast, FConvert};
use gyre_spirv_dialect::types;
use gyre_spirv_formulas::{Num, formula};

pub(crate) fn populate(patterns: &mut Patterns) {
    patterns.insert(elementwise(&[ExtF::KIND, TruncF::KIND], resize).with_bounded_recursion());
}

/// The type that stands for some floats, unless they are only bits in an integer.
pub(crate) fn check_convertible(rewriter: &mut Rewriter, source: Type) -> Outcome<Type> {
    let ty = rewriter.convert_type(source)?;
    let is_float = !types::is_integer(rewriter, ty.scalar(rewriter));
    require!(is_float, "uses {}, which SPIR-V can't convert", source.display(rewriter));
    Ok(ty)
}

fn resize(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let (from, to) = source_types(rewriter, op);
    let wide = check_convertible(rewriter, from)?;
    let ty = check_convertible(rewriter, to)?;
    let Some(mode) = op.get::<TruncF>(rewriter).and_then(|op| op.rounding(rewriter)) else {
        return Ok(match op.is::<TruncF>(rewriter) {
            _ if wide == ty => new[0],
            true => round_to_nearest(rewriter, op, FConvert::KIND, new[0], ty),
            false => FConvert::build(rewriter, new[0], ty),
        });
    };
    let narrow = to.scalar(rewriter);
    rewriter.converter().check_native(rewriter, narrow, None)?;
    // PoCL has no conversion to `f16` with a mode.
    let is_expanded = narrow == Type::F16 && rewriter.converter().options().exact_floats;
    if rewriter.converter().api() == Api::OpenCl && !is_expanded {
        return decorated_conversion(rewriter, new[0], ty, mode);
    }
    require!(matches!(narrow, Type::F16 | Type::F32), "has a rounding mode for an unusual float");
    let integer = if narrow == Type::F16 { Type::I16 } else { Type::I32 };
    rewriter.converter().check_native(rewriter, integer, None)?;
    Ok(formula(rewriter, new, |[x]| round(x, narrow, integer, mode).value))
}

/// Builds a conversion to a float that rounds once, to the nearest. `kind` is its instruction, and
/// `value` is the operand of `op` with all its bits right.
pub(crate) fn round_to_nearest(
    rewriter: &mut Rewriter,
    op: Op,
    kind: OpKind,
    value: Value,
    ty: Type,
) -> Value {
    let (from, to) = source_types(rewriter, op);
    let is_exact = rewriter.converter().options().exact_floats
        && !fast_math(rewriter, op).contains(FastMath::APPROXIMATE);
    // Drivers reach a narrow float by way of `f32`.
    if is_exact && may_round_twice(rewriter, from, to) {
        let cast = op.kind(rewriter);
        let source = op.operands(rewriter)[0];
        let single = to_odd_f32(rewriter, cast, source);
        return TruncF::build(rewriter, single, to);
    }
    rounding(rewriter, op, kind, value, ty)
}

fn decorated_conversion(
    rewriter: &mut Rewriter,
    value: Value,
    ty: Type,
    mode: RoundingMode,
) -> Outcome<Value> {
    let mode = match mode {
        RoundingMode::ToNearestEven => FPRoundingMode::RTE,
        RoundingMode::Downward => FPRoundingMode::RTN,
        RoundingMode::Upward => FPRoundingMode::RTP,
        RoundingMode::TowardZero => FPRoundingMode::RTZ,
        RoundingMode::ToNearestAway => decline!("rounds ties away, which OpenCL has no mode for"),
    };
    let mode = Some(mode.attr(rewriter));
    let decorations =
        rewriter.attr(DictionaryAttr::default().with(rewriter, "fp_rounding_mode", mode));
    let conversion = FConvert::create(rewriter, value, ty);
    rewriter.set_discardable(*conversion, Some(decorations));
    Ok(conversion.result(rewriter))
}

/// Vulkan takes a rounding mode only for stores. Its conversion gives one of the two neighbours,
/// and the other one is a step away in the bits.
fn round<'e>(x: Num<'e>, narrow: Type, integer: Type, mode: RoundingMode) -> Num<'e> {
    // Mesa 26 makes NaN of a large `f64` that goes straight to `f16`.
    let size = x.abs();
    let converted = x.to_float(Type::F32).to_float(narrow);
    let size_of = |bits: Num<'e>| bits.convert(Bitcast::KIND, narrow).to_float(x.scalar).abs();
    let bits = converted.convert(Bitcast::KIND, integer);
    let inner = bits.unless(size_of(bits).gt(size), bits - 1);
    let outer = inner + 1;
    let excess = size - size_of(inner);
    let half_step = || {
        let step = size_of(outer) - size_of(inner);
        step.unless(step.is_infinite(), size_of(inner) - size_of(inner - 1)) * 0.5
    };
    let rounded = match mode {
        RoundingMode::TowardZero => inner,
        RoundingMode::Upward => inner.unless(excess.gt(0.0) & x.gt(0.0), outer),
        RoundingMode::Downward => inner.unless(excess.gt(0.0) & x.lt(0.0), outer),
        RoundingMode::ToNearestAway => inner.unless(excess.gt(0.0) & excess.ge(half_step()), outer),
        RoundingMode::ToNearestEven => {
            let half = half_step();
            inner.unless(excess.gt(half) | (excess.eq(half) & (inner & 1).ne(0)), outer)
        }
    };
    rounded.convert(Bitcast::KIND, narrow)
}
