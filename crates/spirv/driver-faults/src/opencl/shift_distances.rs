//! Giving the distance of a shift the width of the shifted number.
//!
//! LLVM's shifts have operands of one type, and the translator doesn't convert the distance.

use gyre_ir_core::{DeclaredOp, Ir, Op, OpView};
use gyre_spirv_dialect::ops::{Shift, UConvert};

use crate::driver::Driver;
use crate::fault::{Fault, Workaround};

pub(crate) static FAULT: Fault = Fault {
    name: "shifts by a distance of another width",
    drivers: &[Driver::Pocl],
    workaround: Workaround::EachOp { kinds: &[Shift::KINDS], is_affected, apply: convert_distance },
};

fn is_affected(ir: &Ir, op: Op) -> bool {
    let shift = Shift::assume(op);
    let [number, distance] = [shift.lhs(ir), shift.rhs(ir)].map(|it| it.ty(ir).scalar(ir));
    number.bit_width(ir) != distance.bit_width(ir)
}

fn convert_distance(ir: &mut Ir, op: Op) {
    let shift = Shift::assume(op);
    let distance = shift.rhs(ir);
    let ty = shift.lhs(ir).ty(ir);
    let converted = UConvert::build(&mut ir.builder_before(op), distance, ty);
    ir.set_operand(op, 1, converted);
}

#[test]
fn the_distance_is_converted() {
    let ops = r#"
        spirv.func @f(%x: i64, %distance: i32) -> i64 "None" {
          %r = spirv.ShiftLeftLogical %x, %distance : i64, i32
          spirv.ReturnValue %r : i64
        }
    "#;
    insta::assert_snapshot!(crate::testing::avoid(&FAULT, ops));
}
