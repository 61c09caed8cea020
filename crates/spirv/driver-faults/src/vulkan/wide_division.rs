//! Dividing 64-bit integers without their instructions.
//!
//! NVIDIA's driver divides with [the conversion that it gets wrong](super::wide_conversion).
//!
//! Each round of the replacement estimates the quotient in `f32`, a little too low, and takes that
//! multiple from the remainder. Vulkan bounds the error of an estimate by 9 units of 2⁻²³. So a
//! margin of 12 keeps it low, and a round finds at least 18 bits. After four, at most 1 is missing.

use gyre_ir_core::{Builder, DeclaredOp, Ir, Op, Type, Value};
use gyre_spirv_dialect::ops::*;

use crate::driver::Driver;
use crate::fault::{Fault, Workaround};

pub(crate) static FAULT: Fault = Fault {
    name: "divisions of 64-bit integers",
    drivers: &[Driver::Nvidia],
    workaround: Workaround::EachOp {
        kinds: &[&[SDiv::KIND, UDiv::KIND], IntegerRemainder::KINDS],
        is_affected,
        apply: expand,
    },
};

const ROUNDS: usize = 4;
const JUST_BELOW_ONE: f64 = 1.0 - 12.0 * f32::EPSILON as f64;

fn is_affected(ir: &Ir, op: Op) -> bool {
    op.result(ir).ty(ir).scalar(ir) == Type::I64
}

fn expand(ir: &mut Ir, op: Op) {
    let lhs = op.operands(ir)[0];
    let rhs = op.operands(ir)[1];
    let b = &mut ir.builder_before(op);
    let result = if op.is::<SDiv>(b) {
        signed_quotient(b, lhs, rhs)
    } else {
        // Vulkan defines the signed remainders only where they equal the unsigned one.
        let (quotient, remainder) = divide(b, lhs, rhs);
        if op.is::<UDiv>(b) { quotient } else { remainder }
    };
    ir.replace_op(op, &[result]);
}

fn signed_quotient(b: &mut Builder, lhs: Value, rhs: Value) -> Value {
    let ty = lhs.ty(b);
    let [dividend, divisor] = [lhs, rhs].map(|operand| gl::SAbs::build(b, operand));
    let (magnitude, _) = divide(b, dividend, divisor);
    let signs = BitwiseXor::build(b, lhs, rhs);
    let zero = Constant::integer(b, ty, 0);
    let is_negative = SLessThan::build(b, signs, zero);
    let negated = SNegate::build(b, magnitude);
    Select::build(b, is_negative, negated, magnitude)
}

/// The unsigned quotient and remainder.
fn divide(b: &mut Builder, dividend: Value, divisor: Value) -> (Value, Value) {
    let ty = dividend.ty(b);
    let floats = ty.with_scalar(b, Type::F32);
    let scale = Constant::float(b, floats, JUST_BELOW_ONE);
    let float_divisor = ConvertUToF::build(b, divisor, floats);
    // A division of floats would set the fault off as well.
    let root = gl::InverseSqrt::build(b, float_divisor);
    let scaled_root = FMul::build(b, root, scale);
    let reciprocal = FMul::build(b, scaled_root, root);

    let mut quotient = Constant::integer(b, ty, 0);
    let mut remainder = dividend;
    for round in 0..ROUNDS {
        let float_remainder = ConvertUToF::build(b, remainder, floats);
        let estimate = FMul::build(b, float_remainder, reciprocal);
        let part = ConvertFToU::build(b, estimate, ty);
        let multiple = IMul::build(b, part, divisor);
        remainder = ISub::build(b, remainder, multiple);
        quotient = if round == 0 { part } else { IAdd::build(b, quotient, part) };
    }
    let is_short = UGreaterThanEqual::build(b, remainder, divisor);
    let one = Constant::integer(b, ty, 1);
    let greater = IAdd::build(b, quotient, one);
    let less = ISub::build(b, remainder, divisor);
    (Select::build(b, is_short, greater, quotient), Select::build(b, is_short, less, remainder))
}

#[test]
fn the_quotient_is_estimated_and_corrected() {
    let ops = r#"
        spirv.func @f(%x: i64, %y: i64) -> i64 "None" {
          %r = spirv.UDiv %x, %y : i64
          spirv.ReturnValue %r : i64
        }
    "#;
    insta::assert_snapshot!(crate::testing::avoid(&FAULT, ops));
}
