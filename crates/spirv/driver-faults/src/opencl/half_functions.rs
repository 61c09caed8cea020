//! Computing the functions and the tests of `f16` in `f32`.
//!
//! They become calls, and the library of a device without `cl_khr_fp16` lacks `f16`.

use gyre_ir_core::{Builder, DeclaredOp, Ir, Op, Type, Value};
use gyre_spirv_dialect::ops::*;

use super::lanes::{apply, has_halves};
use crate::driver::Driver;
use crate::fault::{Fault, Workaround};

pub(crate) static FAULT: Fault = Fault {
    name: "functions of f16",
    drivers: &[Driver::Pocl],
    workaround: Workaround::EachOp {
        kinds: &[
            cl::FloatUnary::KINDS,
            cl::FloatBinary::KINDS,
            cl::FloatTernary::KINDS,
            &[IsFinite::KIND, IsInf::KIND, IsNan::KIND, Ordered::KIND, Unordered::KIND],
        ],
        is_affected: has_halves,
        apply: widen,
    },
};

fn widen(ir: &mut Ir, op: Op) {
    let result = compute_in_f32(&mut ir.builder_before(op), op);
    ir.replace_op(op, &[result]);
}

fn compute_in_f32(b: &mut Builder, op: Op) -> Value {
    let mut operands = op.operands(b).to_vec();
    for operand in &mut operands {
        *operand = apply(b, FConvert::KIND, *operand, Type::F32);
    }
    let kind = op.kind(b);
    let ty = op.result(b).ty(b);
    if ty.scalar(b) != Type::F16 {
        return b.build(kind, &operands, ty);
    }
    let wide_type = ty.with_scalar(b, Type::F32);
    let wide = b.build(kind, &operands, wide_type);
    apply(b, FConvert::KIND, wide, Type::F16)
}

#[test]
fn the_function_gets_singles() {
    let ops = r#"
        spirv.func @f(%x: f16) -> f16 "None" {
          %r = spirv.CL.sqrt %x : f16
          spirv.ReturnValue %r : f16
        }
    "#;
    insta::assert_snapshot!(crate::testing::avoid(&FAULT, ops));
}
