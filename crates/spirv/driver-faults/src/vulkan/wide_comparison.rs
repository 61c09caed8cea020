//! Comparing signed 64-bit integers as unsigned ones, with the sign bits flipped.
//!
//! Mesa 22.3 miscompares a constant with an `i32` that was extended. It may see such a constant or
//! extension where gyre doesn't. Other drivers turn the flipped form back.

use gyre_ir_core::{Ir, Op, OpKind, Type};
use gyre_spirv_dialect::ops::*;

use crate::driver::Driver;
use crate::fault::{Fault, Workaround};

pub(crate) static FAULT: Fault = Fault {
    name: "signed comparisons of 64 bits",
    drivers: &[Driver::Lavapipe],
    workaround: Workaround::EachOp {
        kinds: &[&[
            SLessThan::KIND,
            SLessThanEqual::KIND,
            SGreaterThan::KIND,
            SGreaterThanEqual::KIND,
        ]],
        is_affected,
        apply: flip_signs,
    },
};

const UNSIGNED: [(OpKind, OpKind); 4] = [
    (SLessThan::KIND, ULessThan::KIND),
    (SLessThanEqual::KIND, ULessThanEqual::KIND),
    (SGreaterThan::KIND, UGreaterThan::KIND),
    (SGreaterThanEqual::KIND, UGreaterThanEqual::KIND),
];

fn unsigned_twin(ir: &Ir, op: Op) -> Option<OpKind> {
    UNSIGNED.iter().find(|row| row.0 == op.kind(ir)).map(|row| row.1)
}

fn is_affected(ir: &Ir, op: Op) -> bool {
    op.operands(ir)[0].ty(ir).scalar(ir) == Type::I64
}

fn flip_signs(ir: &mut Ir, op: Op) {
    let kind = unsigned_twin(ir, op).expect("the op is affected");
    let operands = [op.operands(ir)[0], op.operands(ir)[1]];
    let ty = operands[0].ty(ir);
    let result_type = op.result(ir).ty(ir);
    let b = &mut ir.builder_before(op);
    let sign = Constant::integer(b, ty, i64::MIN);
    let flipped = operands.map(|operand| BitwiseXor::build(b, operand, sign));
    let result = b.build(kind, &flipped, result_type);
    ir.replace_op(op, &[result]);
}

#[test]
fn the_comparison_is_unsigned() {
    let ops = r#"
        spirv.func @f(%x: i64, %y: i64) -> i1 "None" {
          %r = spirv.SLessThan %x, %y : i64
          spirv.ReturnValue %r : i1
        }
    "#;
    insta::assert_snapshot!(crate::testing::avoid(&FAULT, ops));
}
