//! Taking the magnitude of an integer with a comparison.
//!
//! The library's `abs` is poison for the least integer.

use gyre_ir_core::{Ir, Op};
use gyre_spirv_dialect::ops::{Constant, ISub, SLessThan, Select, cl};

use crate::driver::Driver;
use crate::fault::{Fault, Workaround};

pub(crate) static FAULT: Fault = Fault {
    name: "the magnitude of the least integer",
    drivers: &[Driver::Pocl],
    workaround: Workaround::EachOp {
        kinds: &[&[cl::SAbs::KIND]],
        is_affected: |_, _| true,
        apply: select,
    },
};

fn select(ir: &mut Ir, op: Op) {
    let x = op.operands(ir)[0];
    let ty = x.ty(ir);
    let b = &mut ir.builder_before(op);
    let zero = Constant::integer(b, ty, 0);
    let is_negative = SLessThan::build(b, x, zero);
    let negated = ISub::build(b, zero, x);
    let magnitude = Select::build(b, is_negative, negated, x);
    ir.replace_op(op, &[magnitude]);
}

#[test]
fn the_library_is_not_called() {
    let ops = r#"
        spirv.func @f(%x: i32) -> i32 "None" {
          %r = spirv.CL.s_abs %x : i32
          spirv.ReturnValue %r : i32
        }
    "#;
    insta::assert_snapshot!(crate::testing::avoid(&FAULT, ops));
}
