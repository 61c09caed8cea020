//! Converting floats to 64-bit integers in two halves.
//!
//! NVIDIA's driver saturates the low half of such a conversion if nothing uses the high one. And in
//! a shader that has one, it gets other 64-bit arithmetic wrong, such as a test of the lowest bit.

use gyre_ir_core::{Builder, Ir, Op, Type, Value};
use gyre_spirv_dialect::ops::*;

use crate::driver::Driver;
use crate::fault::{Fault, Workaround};

pub(crate) static FAULT: Fault = Fault {
    name: "conversions to 64-bit integers",
    drivers: &[Driver::Nvidia],
    workaround: Workaround::EachOp {
        kinds: &[&[ConvertFToU::KIND, ConvertFToS::KIND]],
        is_affected,
        apply: expand,
    },
};

const HALF_RANGE: f64 = (1_u64 << 32) as f64;

fn is_affected(ir: &Ir, op: Op) -> bool {
    op.result(ir).ty(ir).scalar(ir) == Type::I64
}

fn expand(ir: &mut Ir, op: Op) {
    let mut float = op.operands(ir)[0];
    let ty = op.result(ir).ty(ir);
    let b = &mut ir.builder_before(op);
    if float.ty(b).scalar(b).bit_width(b) < Some(32) {
        let singles = ty.with_scalar(b, Type::F32);
        float = FConvert::build(b, float, singles);
    }
    let result = if op.is::<ConvertFToU>(b) {
        to_unsigned(b, float, ty)
    } else {
        let size = gl::FAbs::build(b, float);
        let magnitude = to_unsigned(b, size, ty);
        let floats = float.ty(b);
        let zero = Constant::float(b, floats, 0.0);
        let is_negative = FOrdLessThan::build(b, float, zero);
        let negated = SNegate::build(b, magnitude);
        Select::build(b, is_negative, negated, magnitude)
    };
    ir.replace_op(op, &[result]);
}

/// No step rounds, so it doesn't matter which of them a driver fuses.
fn to_unsigned(b: &mut Builder, float: Value, ty: Type) -> Value {
    let floats = float.ty(b);
    let words = ty.with_scalar(b, Type::I32);
    let [down, up] = [1.0 / HALF_RANGE, HALF_RANGE].map(|it| Constant::float(b, floats, it));
    let scaled = FMul::build(b, float, down);
    let high = ConvertFToU::build(b, scaled, words);
    let whole = ConvertUToF::build(b, high, floats);
    let taken = FMul::build(b, whole, up);
    let rest = FSub::build(b, float, taken);
    let low = ConvertFToU::build(b, rest, words);

    let [high, low] = [high, low].map(|half| UConvert::build(b, half, ty));
    let distance = Constant::integer(b, ty, 32);
    let high = ShiftLeftLogical::build(b, high, distance);
    BitwiseOr::build(b, high, low)
}

#[test]
fn each_half_is_converted_on_its_own() {
    let ops = r#"
        spirv.func @f(%x: f32) -> i64 "None" {
          %r = spirv.ConvertFToU %x : f32 to i64
          spirv.ReturnValue %r : i64
        }
    "#;
    insta::assert_snapshot!(crate::testing::avoid(&FAULT, ops));
}
