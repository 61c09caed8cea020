//! Lowers MLIR's `complex` dialect to SPIR-V. A complex number is a vector of two floats.
//!
//! The formulas are those for finite numbers, and scale them so that no step overflows unless the
//! result does. They don't recover infinities from NaN, as Annex G of the C standard does.

mod functions;
mod number;

use gyre_complex as complex;
use gyre_ir_core::{Attr, Op, OpKind, Value};
use gyre_number_patterns::{bitcast, on_floats};
use gyre_passes::PassDef;
use gyre_spirv_conversion::integers::{Extension, extend};
use gyre_spirv_conversion::{Outcome, Pattern, Patterns, Rewriter, constants, lowering_pass};
use gyre_spirv_dialect::ops::CompositeConstruct;
use gyre_spirv_formulas::{Num, formula_of};

use self::functions::*;
use self::number::Complex;

/// `--convert-complex-to-spirv`.
pub static PASS: PassDef =
    lowering_pass!("convert-complex-to-spirv", "Lower complex to SPIR-V", populate);

type Unary = for<'e> fn(Complex<'e>) -> Complex<'e>;
type Binary = for<'e> fn(Complex<'e>, Complex<'e>) -> Complex<'e>;

const UNARY: &[(OpKind, Unary)] = &[
    (complex::Neg::KIND, |z| Complex { re: -z.re, im: -z.im }),
    (complex::Conj::KIND, |z| Complex { im: -z.im, ..z }),
    (complex::Sign::KIND, sign),
    (complex::Sqrt::KIND, sqrt),
    (complex::Rsqrt::KIND, |z| z.one().moderate_quotient(sqrt(z))),
    (complex::Exp::KIND, exp),
    (complex::ExpM1::KIND, expm1),
    (complex::Log::KIND, log),
    (complex::Log1p::KIND, log1p),
    (complex::Sin::KIND, sin),
    (complex::Cos::KIND, cos),
    (complex::Tan::KIND, |z| tanh(z.swapped()).swapped()),
    (complex::Tanh::KIND, tanh),
];

const BINARY: &[(OpKind, Binary)] = &[
    (complex::Mul::KIND, |z, w| z * w),
    (complex::Div::KIND, |z, w| z / w),
    (complex::Pow::KIND, pow),
    (complex::Atan2::KIND, atan2),
];

/// The ops on two numbers that need not take them apart first.
const ON_VECTORS: &[(OpKind, gyre_spirv_formulas::Binary)] = &[
    (complex::Add::KIND, |z, w| z + w),
    (complex::Sub::KIND, |z, w| z - w),
    (complex::Equal::KIND, are_equal),
    (complex::NotEqual::KIND, |z, w| !are_equal(z, w)),
];

const TO_REAL: &[(OpKind, gyre_spirv_formulas::Unary)] = &[
    (complex::Re::KIND, |z| z.member(0)),
    (complex::Im::KIND, |z| z.member(1)),
    (complex::Abs::KIND, |z| Complex::of(z).abs().to_float(z.scalar)),
    (complex::Angle::KIND, |z| Complex::of(z).angle().to_float(z.scalar)),
];

/// Adds the patterns for `complex`.
pub fn populate(patterns: &mut Patterns) {
    for &(kind, function) in UNARY {
        patterns.insert(on_floats(&[kind], move |rewriter, op, new| {
            Ok(formula_of(rewriter, op, new, |[z]| function(Complex::of(z)).to_vector(z)))
        }));
    }
    for &(kind, function) in BINARY {
        patterns.insert(on_floats(&[kind], move |rewriter, op, new| {
            Ok(formula_of(rewriter, op, new, |[z, w]| {
                function(Complex::of(z), Complex::of(w)).to_vector(z)
            }))
        }));
    }
    for &(kind, function) in ON_VECTORS {
        patterns.insert(on_floats(&[kind], move |rewriter, op, new| {
            Ok(formula_of(rewriter, op, new, |[z, w]| function(z, w).value))
        }));
    }
    for &(kind, function) in TO_REAL {
        patterns.insert(on_floats(&[kind], move |rewriter, op, new| {
            Ok(formula_of(rewriter, op, new, |[z]| function(z).value))
        }));
    }
    patterns
        .add(constant)
        .insert(Pattern::for_kinds(&[complex::Create::KIND], create))
        .insert(Pattern::for_kinds(&[complex::Bitcast::KIND], bitcast))
        .insert(on_floats(&[complex::PowI::KIND], power_of_integer));
}

fn are_equal<'e>(z: Num<'e>, w: Num<'e>) -> Num<'e> {
    let parts = z.eq(w);
    parts.member(0) & parts.member(1)
}

fn constant(
    rewriter: &mut Rewriter,
    op: complex::Constant,
    _: complex::ConstantOperands,
) -> Outcome<Value> {
    let ty = rewriter.converted_type_of(op.result(rewriter))?;
    let bits = |part: Attr| part.splat_float(rewriter).map(|part| part.bits() as u64);
    let value = Attr::from_bits(rewriter, ty, op.value(rewriter).into_iter().filter_map(bits));
    Ok(constants::constant(rewriter, value.ok_or("has parts that are no floats")?, ty))
}

fn create(rewriter: &mut Rewriter, op: Op, parts: &[Value]) -> Outcome<Value> {
    let ty = rewriter.converted_type_of(op.result(rewriter))?;
    Ok(CompositeConstruct::build(rewriter, parts, ty))
}

fn power_of_integer(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let source = op.operands(rewriter)[1].ty(rewriter);
    let exponent = extend(rewriter, new[1], source, Extension::Sign);
    Ok(formula_of(rewriter, op, &[new[0], exponent], |[vector, exponent]| {
        integer_power(Complex::of(vector), exponent).to_vector(vector)
    }))
}
