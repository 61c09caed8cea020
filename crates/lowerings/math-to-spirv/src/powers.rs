//! Powers.

use gyre_elementary_functions::{self as elementary, power_by_squaring};
use gyre_ir_core::{Float, Int, Op, Value};
use gyre_math as math;
use gyre_number_patterns::{elementwise, on_floats, source_type};
use gyre_rewrite_driver::lanes;
use gyre_spirv_conversion::integers::{Extension, extend, to_register};
use gyre_spirv_conversion::{Outcome, Patterns, Rewriter};
use gyre_spirv_formulas::{Num, formula, formula_of};

pub(super) fn populate(patterns: &mut Patterns) {
    patterns
        .insert(on_floats(&[math::PowF::KIND], float_to_float))
        .insert(on_floats(&[math::FPowI::KIND], float_to_integer))
        .insert(elementwise(&[math::IPowI::KIND], integer_to_integer));
}

fn power<'e>(base: Num<'e>, exponent: Num<'e>, one: Num<'e>) -> Num<'e> {
    power_by_squaring::<1, 3>([base], exponent, [one], |[a], [b]| [a * b])[0]
}

/// A power whose exponent is known, without a loop.
fn unrolled_power(base: Num, exponent: u64) -> Num {
    match exponent {
        0 => base.constant(1.0),
        1 => base,
        _ if exponent.is_multiple_of(2) => unrolled_power(base * base, exponent / 2),
        _ => unrolled_power(base, exponent - 1) * base,
    }
}

fn float_to_float(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    // So few multiplications are both faster and more accurate.
    let known = lanes::uniform::<Float>(rewriter, op.operands(rewriter)[1]).map(Float::to_f64);
    let small = (0..=4).find(|&exponent| known == Some(exponent as f64));
    Ok(formula_of(rewriter, op, new, |[x, y]| {
        let power = match small {
            Some(exponent) => unrolled_power(x.widened(), exponent),
            None => elementary::pow(x.widened(), y.widened()),
        };
        power.to_float(x.scalar).value
    }))
}

fn float_to_integer(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let source = op.operands(rewriter)[1];
    let known = lanes::uniform::<Int>(rewriter, source).map(Int::signed);
    let source = source.ty(rewriter);
    let exponent = extend(rewriter, new[1], source, Extension::Sign);
    Ok(formula(rewriter, &[new[0], exponent], |[x, exponent]| {
        let base = x.widened();
        let power = match known {
            Some(known @ 0..) => unrolled_power(base, known.unsigned_abs()),
            Some(known) => 1.0 / unrolled_power(base, known.unsigned_abs()),
            None => {
                let power = power(base, exponent, base.constant(1.0));
                power.unless(exponent.lt(0), 1.0 / power)
            }
        };
        power.to_float(x.scalar).value
    }))
}

/// A negative power is rounded toward zero, which only those of 1 and -1 survive.
fn integer_to_integer(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let source = source_type(rewriter, op);
    let operands = [0, 1].map(|side| extend(rewriter, new[side], source, Extension::Sign));
    let number = formula(rewriter, &operands, |[base, exponent]| {
        power(base, exponent, base.constant(1)).unless(exponent.lt(0) & base.abs().ne(1), 0).value
    });
    Ok(to_register(rewriter, number, source))
}
