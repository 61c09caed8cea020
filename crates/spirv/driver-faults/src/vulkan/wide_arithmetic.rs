//! Keeping NVIDIA's driver from simplifying 64-bit arithmetic.
//!
//! A division of floats that must round exactly has the effect of
//! [the conversion that it gets wrong](super::wide_conversion), and can't be avoided. In such a
//! shader the driver combines neighbouring ops on `i64` wrongly. So each result is mixed with a
//! zero that the driver doesn't know, which leaves it nothing to combine.

use gyre_ir_core::{Builder, Effects, Function, Ir, Op, Type, Value};
use gyre_spirv_dialect::enums::ExecutionMode::RoundingModeRTE;
use gyre_spirv_dialect::ops::*;

use super::lowest_bit;
use crate::driver::Driver;
use crate::fault::{Fault, Workaround};
use crate::opaque::{broadcast, disguise_result, rewrite_with_predicate};

pub(crate) static FAULT: Fault = Fault {
    name: "64-bit arithmetic beside exact divisions of floats",
    drivers: &[Driver::Nvidia],
    workaround: Workaround::WholeModule {
        kinds: &[&[FDiv::KIND, FRem::KIND, FMod::KIND, gl::Sqrt::KIND, gl::InverseSqrt::KIND]],
        apply: work_around,
    },
};

/// What the driver takes the zero's other value for. Its bits have no pattern to exploit.
const NOISE: i64 = 0x1E37_79B9_7F4A_7C15;

fn work_around(ir: &mut Ir, module: Module, divisions_and_roots: &[Op]) {
    let has_rounding_mode = module.declares(ir, RoundingModeRTE);
    let rounds_exactly = |op: &Op| {
        let is_division = op.operands(ir).len() == 2;
        is_division && has_rounding_mode || op.result(ir).ty(ir).scalar(ir) == Type::F64
    };
    if divisions_and_roots.iter().any(rounds_exactly) {
        lowest_bit::extract_as_fields(ir, module);
        hide_results(ir, module);
    }
}

fn hide_results(ir: &mut Ir, module: Module) {
    let choose = |ir: &Ir, function: Function| {
        function.walk(ir).filter(|&op| is_wide_arithmetic(ir, op)).collect()
    };
    rewrite_with_predicate(ir, module, choose, |b, always, ops| {
        let [zero, noise] = [0, NOISE].map(|number| Constant::integer(b, Type::I64, number));
        let unknown_zero = Select::build(b, always, zero, noise);
        let mix = |b: &mut Builder, result: Value| {
            let ty = result.ty(b);
            let zeros = broadcast(b, unknown_zero, ty);
            BitwiseXor::build(b, result, zeros)
        };
        for op in ops {
            disguise_result(b, op, |_, _| true, mix);
        }
    });
}

fn is_wide_arithmetic(ir: &Ir, op: Op) -> bool {
    let only_moves = op.is::<Bitcast>(ir)
        || op.is::<CompositeConstruct>(ir)
        || op.is::<CompositeExtract>(ir)
        || op.is::<CompositeInsert>(ir);
    let computes = op.own_effects(ir) < Effects::Reads && !op.operands(ir).is_empty();
    let is_wide = op.results(ir).len() == 1 && op.result(ir).ty(ir).scalar(ir) == Type::I64;
    is_wide && computes && !only_moves
}

#[test]
fn a_division_of_doubles_hides_wide_results() {
    let ops = r#"
        spirv.func @f(%d: f64, %x: i64) -> i64 "None" {
          %quotient = spirv.FDiv %d, %d : f64
          %one = spirv.Constant 1 : i64
          %r = spirv.BitwiseAnd %x, %one : i64
          spirv.ReturnValue %r : i64
        }
    "#;
    insta::assert_snapshot!(crate::testing::avoid(&FAULT, ops));
}
