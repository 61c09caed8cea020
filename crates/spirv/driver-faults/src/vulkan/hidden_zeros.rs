//! Hiding constant zeros from float arithmetic.
//!
//! Where Mesa's CPU driver sees +0, it takes `x * 0` and `0 / x` for 0, `x + 0` for `x`, and
//! `x / 0` for any number, whatever the module declares. So such a constant is selected by an
//! [opaque predicate](crate::opaque).

use gyre_ir_core::{Builder, Float, Function, Ir, Op, PagedMap, Value};
use gyre_rewrite_driver::lanes;
use gyre_spirv_dialect::enums::ExecutionMode::SignedZeroInfNanPreserve;
use gyre_spirv_dialect::enums::{ClientApi, LoopControl};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types;

use crate::driver::Driver;
use crate::fault::{Fault, Workaround};
use crate::opaque::{disguise_result, is_exact_arithmetic, rewrite_with_predicate};

pub(crate) static FAULT: Fault = Fault {
    name: "arithmetic with a constant zero",
    drivers: &[Driver::Lavapipe],
    workaround: Workaround::AfterLowering(hide),
};

/// Hides each zero that exact arithmetic uses, unless the module has given up exact zeros.
fn hide(ir: &mut Ir, module: Module) {
    // WebGPU has no way to declare it.
    let is_webgpu = module.client_api(ir) == ClientApi::WebGpu;
    if !is_webgpu && !module.declares(ir, SignedZeroInfNanPreserve) {
        return;
    }
    let mut is_known = PagedMap::default();
    let choose = |ir: &Ir, function| possible_zeros(ir, function, &mut is_known);
    rewrite_with_predicate(ir, module, choose, |b, always, zeros| {
        let select = |b: &mut Builder, zero: Value| {
            let ty = zero.ty(b);
            // Drivers know a selection of 0 and 1 as a conversion, and simplify products with it.
            let never = Constant::float(b, ty, 3.0);
            Select::lane_by_lane(b, always, zero, never)
        };
        for op in zeros {
            disguise_result(b, op, |ir, operand| computes(ir, operand.user(ir)), select);
        }
    });
}

/// The ops that give arithmetic a zero, or a float that a driver can work out and may find to be 0.
fn possible_zeros(ir: &Ir, function: Function, is_known: &mut PagedMap<Value, bool>) -> Vec<Op> {
    let mut zeros = Vec::new();
    for op in function.walk(ir) {
        let is_constant = op.is::<Constant>(ir);
        let operands = op.operands(ir);
        let is_foldable = !operands.is_empty() && operands.iter().all(|&it| is_known[it]);
        if !is_constant && !is_foldable || op.results(ir).len() != 1 {
            continue;
        }
        let value = op.result(ir);
        is_known[value] = true;
        let may_be_zero = types::is_float(ir, value.ty(ir).scalar(ir))
            && !lanes::all(ir, value, |lane: Float| !lane.is_zero());
        if may_be_zero && value.users(ir).any(|user| computes(ir, user)) {
            zeros.push(op);
        }
    }
    zeros
}

/// Whether an op is exact arithmetic, or starts a loop that the driver will unroll into some.
fn computes(ir: &Ir, op: Op) -> bool {
    if is_exact_arithmetic(ir, op) {
        return true;
    }
    let construct = op.block(ir).and_then(|block| block.parent(ir)?.get::<Loop>(ir));
    op.is::<Branch>(ir) && construct.is_some_and(|it| it.control(ir).contains(LoopControl::UNROLL))
}

#[test]
fn only_exact_arithmetic_gets_the_hidden_zero() {
    let ops = r#"
        spirv.func @f(%x: f32) -> f32 "None" {
          %zero = spirv.Constant 0.0 : f32
          %loose = spirv.FAdd %x, %zero : f32
          %r = spirv.FMul %loose, %zero {no_contraction} : f32
          spirv.ReturnValue %r : f32
        }
        spirv.ExecutionMode @f "SignedZeroInfNanPreserve", 32
    "#;
    insta::assert_snapshot!(crate::testing::avoid(&FAULT, ops));
}
