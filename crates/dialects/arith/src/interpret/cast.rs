//! Conversions.

use std::cmp::Ordering;

use gyre_interpreter::{Format, Lane, Scalar, Semantics, Undefined};
use gyre_ir_core::{Float, FloatFormat, Int, SingleOp};

use crate::rules::operands;
use crate::*;

const OUT_OF_RANGE: Undefined = Undefined::Poison("is outside the range of its integer type");

pub(super) fn define(s: &mut Semantics) {
    resize::<ExtUI>(s, Int::zext);
    resize::<ExtSI>(s, Int::sext);
    resize::<IndexCastUI>(s, Int::zext);
    resize::<IndexCast>(s, Int::sext);
    cast::<Bitcast, _>(s, |x, _| Ok(x.bits));
    cast::<SIToFP, _>(s, |x, to| Ok(Float::from_signed(to.float(), x.int().signed())));
    cast::<UIToFP, _>(s, |x, to| Ok(Float::from_unsigned(to.float(), x.int().unsigned())));
    cast::<FPToSI, _>(s, |x, to| x.float().to_signed(to.width()).ok_or(OUT_OF_RANGE));
    cast::<FPToUI, _>(s, |x, to| x.float().to_unsigned(to.width()).ok_or(OUT_OF_RANGE));
    cast::<ExtF, _>(s, |x, to| Ok(convert(x, to)));
    s.define(|asm, op: TruncI| {
        let flags = if asm.is_checked() { op.overflow(asm) } else { Overflow::NONE };
        asm.lanewise(operands(asm, op), op.result(asm), move |[x], to| {
            truncate(x.int(), to, flags)
        });
        Ok(())
    });
    s.define(|asm, op: TruncF| {
        let mode = op.rounding(asm);
        asm.lanewise(operands(asm, op), op.result(asm), move |[x], to| {
            Ok(round(x.float().to_f64(), to.float(), mode))
        });
        Ok(())
    });
    s.define(|asm, op: ScalingExtF| {
        asm.lanewise(operands(asm, op), op.result(asm), |[x, scale], to| {
            Ok(Float::from_f64(to.float(), x.float().to_f64() * power_of_two(scale)))
        });
        Ok(())
    });
    s.define(|asm, op: ScalingTruncF| {
        let mode = op.rounding(asm);
        asm.lanewise(operands(asm, op), op.result(asm), move |[x, scale], to| {
            Ok(round(x.float().to_f64() / power_of_two(scale), to.float(), mode))
        });
        Ok(())
    });
}

fn cast<V: SingleOp, R: Into<Lane>>(
    semantics: &mut Semantics,
    convert: impl Fn(Scalar, Format) -> Result<R, Undefined> + Copy + Send + Sync + 'static,
) {
    semantics.define(move |asm, op: V| {
        asm.lanewise(operands(asm, op), op.op().result(asm), move |[x], to| convert(x, to));
        Ok(())
    });
}

/// Gives an op the meaning of a change of an integer's width.
pub fn resize<V: SingleOp>(semantics: &mut Semantics, to_width: fn(Int, u32) -> Int) {
    cast::<V, _>(semantics, move |x, to| Ok(to_width(x.int(), to.width())));
}

/// The nearest number of another format of its kind. An integer is signed unless its type says no.
pub fn convert(x: Scalar, to: Format) -> Lane {
    match (x.format, to) {
        (Format::Float(_), Format::Float(format)) => x.float().convert(format).0.into(),
        (from, _) if from.is_unsigned() => x.int().zext(to.width()).into(),
        _ => x.int().sext(to.width()).into(),
    }
}

fn truncate(x: Int, to: Format, flags: Overflow) -> Result<Int, Undefined> {
    let low = x.zext(to.width());
    if flags.contains(Overflow::NO_SIGNED_WRAP) && low.signed() != x.signed() {
        Err(Undefined::Poison("drops bits in spite of 'nsw'"))
    } else if flags.contains(Overflow::NO_UNSIGNED_WRAP) && low.unsigned() != x.unsigned() {
        Err(Undefined::Poison("drops bits in spite of 'nuw'"))
    } else {
        Ok(low)
    }
}

/// Only the exponent of a scale counts.
fn power_of_two(scale: Scalar) -> f64 {
    const EXPONENT: u64 = 0x7FF << 52;
    let scale = scale.float().to_f64();
    if scale.is_nan() { scale } else { f64::from_bits(scale.to_bits() & EXPONENT) }
}

/// The nearest float is one of the two around `x`, and its encoding is next to that of the other.
fn round(x: f64, format: FloatFormat, mode: Option<RoundingMode>) -> Float {
    let nearest = Float::from_f64(format, x);
    let with_bits = |bits| Float::from_bits(format, bits);
    let (inner, outer) = match nearest.to_f64().abs().partial_cmp(&x.abs()) {
        Some(Ordering::Less) => (nearest, with_bits(nearest.bits() + 1)),
        Some(Ordering::Greater) if nearest.abs().bits() > 0 => {
            (with_bits(nearest.bits() - 1), nearest)
        }
        _ => return nearest,
    };
    let goes_outward = match mode {
        None | Some(RoundingMode::ToNearestEven) => return nearest,
        Some(RoundingMode::TowardZero) => false,
        Some(RoundingMode::Upward) => x > 0.0,
        Some(RoundingMode::Downward) => x < 0.0,
        Some(RoundingMode::ToNearestAway) => {
            nearest == outer || x - inner.to_f64() == outer.to_f64() - x
        }
    };
    // A format without infinity ends at its largest number.
    if goes_outward && outer.is_negative() == inner.is_negative() { outer } else { inner }
}
