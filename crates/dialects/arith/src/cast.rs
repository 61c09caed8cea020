//! Conversions between types.

use gyre_ir_core::types::MemRefType;
use gyre_ir_core::types::constraints::{ANY, FLOAT_LIKE, SIGNLESS_LIKE, is_float, is_signless};
use gyre_ir_core::{Builder, Ir, Op, Result, Type, Value, ensure, ops};

use crate::{FastMath, Overflow, RoundingMode};

ops! {
    /// A conversion without flags.
    family Cast(input: ANY) -> (result: ANY)
        .pure().elementwise().format("$input attr-dict : type($input) to type($result)")
    {
        /// Widens an integer with zeros.
        ExtUI = "arith.extui".verify(verify_int_extension);
        /// Widens an integer with its sign.
        ExtSI = "arith.extsi".verify(verify_int_extension);
        /// The float nearest to an unsigned integer.
        UIToFP = "arith.uitofp".verify(verify_int_to_float);
        /// The float nearest to a signed integer.
        SIToFP = "arith.sitofp".verify(verify_int_to_float);
        /// Rounds a float toward zero, to an unsigned integer. Out of range, it is poison.
        FPToUI = "arith.fptoui".verify(verify_float_to_int);
        /// Rounds a float toward zero, to a signed integer. Out of range, it is poison.
        FPToSI = "arith.fptosi".verify(verify_float_to_int);
        /// Converts to or from `index`, by truncating or by widening with the sign.
        IndexCast = "arith.index_cast".verify(verify_index_cast);
        /// Converts to or from `index`, by truncating or by widening with zeros.
        IndexCastUI = "arith.index_castui".verify(verify_index_cast);
        /// The same bits as another type of the same width.
        Bitcast = "arith.bitcast".verify(verify_bitcast);
    }

    /// The low bits of an integer.
    TruncI = "arith.trunci"(input: SIGNLESS_LIKE) -> (result: SIGNLESS_LIKE)
        attrs(overflow as "overflowFlags": Overflow = Overflow::NONE)
        .pure().elementwise().verify(verify_narrower)
        .format("$input (overflow<$overflow>)? attr-dict : type($input) to type($result)");

    /// Widens a float.
    ExtF = "arith.extf"(input: FLOAT_LIKE) -> (result: FLOAT_LIKE)
        attrs(fastmath: Option<FastMath>)
        .pure().elementwise().verify(verify_wider)
        .format("$input (fastmath<$fastmath>)? attr-dict : type($input) to type($result)");

    /// Rounds a float to a narrower type.
    TruncF = "arith.truncf"(input: FLOAT_LIKE) -> (result: FLOAT_LIKE)
        attrs(rounding as "roundingmode": Option<RoundingMode>, fastmath: Option<FastMath>)
        .pure().elementwise().verify(verify_narrower)
        .format("$input ($rounding)? (fastmath<$fastmath>)? attr-dict \
            : type($input) to type($result)");

    /// Widens a float, and multiplies it by the power of two in `scale`.
    ScalingExtF = "arith.scaling_extf"(input: FLOAT_LIKE, scale: FLOAT_LIKE)
        -> (result: FLOAT_LIKE)
        attrs(fastmath: Option<FastMath>)
        .pure().elementwise().verify(verify_wider)
        .format("$input, $scale (fastmath<$fastmath>)? attr-dict \
            : type($input), type($scale) to type($result)");

    /// Divides a float by the power of two in `scale`, and rounds it to a narrower type.
    ScalingTruncF = "arith.scaling_truncf"(input: FLOAT_LIKE, scale: FLOAT_LIKE)
        -> (result: FLOAT_LIKE)
        attrs(rounding as "roundingmode": Option<RoundingMode>, fastmath: Option<FastMath>)
        .pure().elementwise().verify(verify_narrower)
        .format("$input, $scale ($rounding)? (fastmath<$fastmath>)? attr-dict \
            : type($input), type($scale) to type($result)");
}

/// The scalar types that a conversion is from and to.
fn scalars(ir: &Ir, op: Op) -> (Type, Type) {
    (op.operands(ir)[0].ty(ir).scalar(ir), op.result(ir).ty(ir).scalar(ir))
}

/// As [`scalars`], for a conversion that also applies to memrefs of one shape.
fn scalars_or_elements(ir: &Ir, op: Op) -> (Type, Type) {
    let (from, to) = scalars(ir, op);
    match (from.get::<MemRefType>(ir), to.get::<MemRefType>(ir)) {
        (Some(from), Some(to)) if from.shape == to.shape => (from.element, to.element),
        _ => (from, to),
    }
}

fn require(ir: &Ir, op: Op, is_allowed: bool, purpose: &str) -> Result {
    let (from, to) = (op.operands(ir)[0].ty(ir), op.result(ir).ty(ir));
    ensure!(ir, op, is_allowed, "{purpose}, not {} to {}", from.display(ir), to.display(ir));
    Ok(())
}

fn verify_wider(ir: &Ir, op: Op) -> Result {
    let (from, to) = scalars(ir, op);
    require(ir, op, from.bit_width(ir) < to.bit_width(ir), "converts to a wider type")
}

fn verify_narrower(ir: &Ir, op: Op) -> Result {
    let (from, to) = scalars(ir, op);
    require(ir, op, from.bit_width(ir) > to.bit_width(ir), "converts to a narrower type")
}

fn verify_int_extension(ir: &Ir, op: Op) -> Result {
    let (from, to) = scalars(ir, op);
    require(ir, op, is_signless(ir, from) && is_signless(ir, to), "converts signless integers")?;
    verify_wider(ir, op)
}

fn verify_int_to_float(ir: &Ir, op: Op) -> Result {
    let (from, to) = scalars(ir, op);
    require(ir, op, is_signless(ir, from) && is_float(ir, to), "converts an integer to a float")
}

fn verify_float_to_int(ir: &Ir, op: Op) -> Result {
    let (from, to) = scalars(ir, op);
    require(ir, op, is_float(ir, from) && is_signless(ir, to), "converts a float to an integer")
}

fn verify_index_cast(ir: &Ir, op: Op) -> Result {
    let is_allowed = match scalars_or_elements(ir, op) {
        (Type::INDEX, other) | (other, Type::INDEX) => is_signless(ir, other),
        _ => false,
    };
    require(ir, op, is_allowed, "converts between index and a signless integer")
}

fn verify_bitcast(ir: &Ir, op: Op) -> Result {
    let (from, to) = scalars_or_elements(ir, op);
    let is_number = |ty| is_signless(ir, ty) || is_float(ir, ty);
    let is_allowed = is_number(from) && is_number(to) && from.bit_width(ir) == to.bit_width(ir);
    require(ir, op, is_allowed, "converts between signless integers and floats of one width")
}

/// Builds a cast to lanes of another type, unless a value has those already.
pub fn cast_lanes(
    b: &mut Builder,
    cast: fn(&mut Builder, Value, Type) -> Value,
    value: Value,
    lane: Type,
) -> Value {
    let ty = value.ty(b).with_scalar(b, lane);
    if value.ty(b) == ty { value } else { cast(b, value, ty) }
}
