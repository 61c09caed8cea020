//! The ops on single elements that the bodies of named ops are made of.

use gyre_arith as arith;
use gyre_complex as complex;
use gyre_ir_core::types::constraints::{is_float, is_signless};
use gyre_ir_core::{Builder, Ir, OpKind, Type, Value};
use gyre_math as math;

use crate::{CastKind, ElementwiseKind};

/// The types that have ops of their own.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Bool,
    Integer,
    Index,
    Float,
    Complex,
}

fn class_of(ir: &Ir, ty: Type) -> Option<Class> {
    match ty {
        Type::I1 => Some(Class::Bool),
        Type::INDEX => Some(Class::Index),
        _ if is_signless(ir, ty) => Some(Class::Integer),
        _ if is_float(ir, ty) => Some(Class::Float),
        _ => complex::part_of(ir, ty).map(|_| Class::Complex),
    }
}

/// The op that computes a function on a class of types.
fn op_for(function: ElementwiseKind, class: Class) -> Option<OpKind> {
    use Class::*;
    use ElementwiseKind::*;
    Some(match (function, class) {
        (Exp, Float) => math::Exp::KIND,
        (Log, Float) => math::Log::KIND,
        (Abs, Float) => math::AbsF::KIND,
        (Ceil, Float) => math::Ceil::KIND,
        (Floor, Float) => math::Floor::KIND,
        (NegF, Float) => arith::NegF::KIND,
        (Round, Float) => math::Round::KIND,
        (Sqrt, Float) => math::Sqrt::KIND,
        (Rsqrt, Float) => math::Rsqrt::KIND,
        (Tanh, Float) => math::Tanh::KIND,
        (Erf, Float) => math::Erf::KIND,
        (PowF, Float) => math::PowF::KIND,
        (Add, Bool) => arith::OrI::KIND,
        (Add, Integer) => arith::AddI::KIND,
        (Add, Float) => arith::AddF::KIND,
        (Add, Complex) => complex::Add::KIND,
        (Sub, Integer) => arith::SubI::KIND,
        (Sub, Float) => arith::SubF::KIND,
        (Sub, Complex) => complex::Sub::KIND,
        (Mul, Bool) => arith::AndI::KIND,
        (Mul, Integer) => arith::MulI::KIND,
        (Mul | Square, Float) => arith::MulF::KIND,
        (Mul, Complex) => complex::Mul::KIND,
        (Div, Integer) => arith::DivSI::KIND,
        (Div | Reciprocal, Float) => arith::DivF::KIND,
        (Div, Complex) => complex::Div::KIND,
        (DivUnsigned, Integer) => arith::DivUI::KIND,
        (MaxSigned, Bool | Integer) => arith::MaxSI::KIND,
        (MaxSigned, Float) => arith::MaximumF::KIND,
        (MinSigned, Bool | Integer) => arith::MinSI::KIND,
        (MinSigned, Float) => arith::MinimumF::KIND,
        (MaxUnsigned, Bool | Integer) => arith::MaxUI::KIND,
        (MinUnsigned, Bool | Integer) => arith::MinUI::KIND,
        (Select, _) => arith::Select::KIND,
        _ => return None,
    })
}

/// Computes a function of as many operands as it takes, or says why it can't.
pub(crate) fn apply(
    b: &mut Builder,
    function: ElementwiseKind,
    operands: &[Value],
) -> Result<Value, String> {
    let last = operands[operands.len() - 1];
    let ty = last.ty(b);
    let Some(kind) = class_of(b, ty).and_then(|class| op_for(function, class)) else {
        return Err(format!("can't compute with {}", ty.display(b)));
    };
    let operands = match function {
        ElementwiseKind::Square => &[last, last],
        ElementwiseKind::Reciprocal => &[arith::Constant::float(b, ty, 1.0), last],
        _ => operands,
    };
    let alike = &operands[usize::from(function == ElementwiseKind::Select)..];
    if let Some(other) = alike.iter().map(|operand| operand.ty(b)).find(|&other| other != ty) {
        return Err(format!("can't combine {} with {}", other.display(b), ty.display(b)));
    }
    Ok(b.build(kind, operands, ty))
}

/// Converts a number to another type, or says why it can't.
pub(crate) fn convert(
    b: &mut Builder,
    value: Value,
    to: Type,
    cast: CastKind,
) -> Result<Value, String> {
    use Class::*;
    let from = value.ty(b);
    if from == to {
        return Ok(value);
    }
    let by_sign = |signed, unsigned| if cast == CastKind::Signed { signed } else { unsigned };
    let (from_width, to_width) = (from.bit_width(b), to.bit_width(b));
    let kind = match class_of(b, from).zip(class_of(b, to)) {
        Some((Bool | Integer, Bool | Integer)) if from_width > to_width => arith::TruncI::KIND,
        Some((Bool | Integer, Integer)) => by_sign(arith::ExtSI::KIND, arith::ExtUI::KIND),
        Some((Bool | Integer, Float)) => by_sign(arith::SIToFP::KIND, arith::UIToFP::KIND),
        Some((Float, Bool | Integer)) => by_sign(arith::FPToSI::KIND, arith::FPToUI::KIND),
        Some((Float, Float)) if from_width > to_width => arith::TruncF::KIND,
        Some((Float, Float)) if from_width < to_width => arith::ExtF::KIND,
        Some((Index, Bool | Integer)) => arith::IndexCast::KIND,
        Some((_, Complex)) => return convert_to_complex(b, value, to, cast),
        _ => return Err(format!("can't convert {} to {}", from.display(b), to.display(b))),
    };
    Ok(b.build(kind, &[value], to))
}

fn convert_to_complex(
    b: &mut Builder,
    value: Value,
    to: Type,
    cast: CastKind,
) -> Result<Value, String> {
    let Some(part) = complex::part_of(b, to).filter(|&part| is_float(b, part)) else {
        return Err(format!("can't convert to {}", to.display(b)));
    };
    if complex::part_of(b, value.ty(b)).is_none() {
        let real = convert(b, value, part, cast)?;
        let zero = arith::Constant::float(b, part, 0.0);
        return Ok(complex::Create::build(b, real, zero, to));
    }
    let (real, imaginary) = (complex::Re::build(b, value), complex::Im::build(b, value));
    let (real, imaginary) = (convert(b, real, part, cast)?, convert(b, imaginary, part, cast)?);
    Ok(complex::Create::build(b, real, imaginary, to))
}
