//! Rounding, signs, roots and classes of floats: what needs no series.

use gyre_elementary_functions as elementary;
use gyre_ir_core::{Op, OpKind, Type, Value};
use gyre_math as math;
use gyre_number_patterns::{Extremum, on_floats};
use gyre_spirv_conversion::floats::fast_math;
use gyre_spirv_conversion::{Api, Outcome, Patterns, Rewriter, constants};
use gyre_spirv_dialect::ops::{Bitcast, cl, gl};
use gyre_spirv_formulas::{Num, Unary, formula, formula_of};

const UNARY: &[(OpKind, Unary)] = &[
    (math::AbsF::KIND, |x| x.abs()),
    (math::Ceil::KIND, |x| x.ceil()),
    (math::Floor::KIND, |x| x.floor()),
    (math::RoundEven::KIND, |x| x.round_even()),
    (math::Trunc::KIND, |x| x.trunc()),
    (math::Round::KIND, round),
    (math::Sqrt::KIND, elementary::sqrt),
    (math::Rsqrt::KIND, elementary::rsqrt),
    (math::IsNaN::KIND, |x| x.is_nan()),
    (math::IsInf::KIND, |x| x.is_infinite()),
    (math::IsFinite::KIND, |x| x.is_finite()),
    (math::IsNormal::KIND, is_normal),
];

pub(super) fn populate(patterns: &mut Patterns) {
    for &(kind, function) in UNARY {
        patterns.insert(on_floats(&[kind], move |rewriter, op, new| {
            Ok(formula_of(rewriter, op, new, |[x]| function(x).value))
        }));
    }
    patterns
        .insert(on_floats(&[math::CopySign::KIND], copy_sign))
        .insert(on_floats(&[math::ClampF::KIND], clamp));
}

/// Halves go away from zero. GLSL's `Round` leaves that to the driver.
fn round(x: Num) -> Num {
    if x.api() == Api::OpenCl {
        return x.apply(cl::Round::KIND);
    }
    let whole = x.trunc();
    whole.unless((x - whole).abs().ge(0.5), whole + x.apply(gl::FSign::KIND))
}

fn is_normal(x: Num) -> Num {
    let least = match x.scalar {
        Type::F16 => 2f64.powi(-14),
        _ => x.by_precision(f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE),
    };
    x.abs().ge(least) & x.is_finite()
}

fn copy_sign(rewriter: &mut Rewriter, _: Op, new: &[Value]) -> Outcome<Value> {
    let width = new[0].ty(rewriter).scalar(rewriter).bit_width(rewriter).expect("it is a float");
    let integer = Type::integer(rewriter, width);
    let has_integer = rewriter.converter().check_native(rewriter, integer, None).is_ok();
    Ok(formula(rewriter, new, |[size, sign]| {
        if !has_integer {
            return size.abs().negated_if(sign.has_sign()).value;
        }
        let [sign_bit, other_bits] = [1 << (width - 1), (1 << (width - 1)) - 1]
            .map(|mask| size.emit(|rewriter| constants::splat(rewriter, integer, mask)))
            .map(|mask| mask.broadcast(size));
        let [size_bits, sign_bits] = [size, sign].map(|x| x.convert(Bitcast::KIND, integer));
        let bits = (size_bits & other_bits) | (sign_bits & sign_bit);
        bits.convert(Bitcast::KIND, size.scalar).value
    }))
}

fn clamp(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let flags = fast_math(rewriter, op);
    let [min, max] = [1, 2].map(|i| op.operands(rewriter)[i]);
    let capped = Extremum::Minimum.build(rewriter, [new[0], new[2]], max, flags);
    Ok(Extremum::Maximum.build(rewriter, [capped, new[1]], min, flags))
}
