//! Choosing the minimum or the maximum of integers with a comparison.
//!
//! NVIDIA's driver fuses two of their instructions into one. It then loses the negation of an
//! operand, and confuses an unsigned bound with a signed one. It also takes an unsigned maximum
//! for a bound on the signed value.

use gyre_ir_core::{Ir, Op};
use gyre_spirv_dialect::ops::gl::{SMax, SMin, UMax, UMin};
use gyre_spirv_dialect::ops::{Constant, SLessThan, Select, ULessThan};
use gyre_spirv_dialect::types;

use crate::driver::Driver;
use crate::fault::{Fault, Workaround};

pub(crate) static FAULT: Fault = Fault {
    name: "fused minima and maxima",
    drivers: &[Driver::Nvidia],
    workaround: Workaround::EachOp {
        kinds: &[&[SMin::KIND, SMax::KIND, UMin::KIND, UMax::KIND]],
        is_affected,
        apply: select,
    },
};

fn is_signed(ir: &Ir, op: Op) -> bool {
    op.is::<SMin>(ir) || op.is::<SMax>(ir)
}

fn is_unsigned(ir: &Ir, op: Op) -> bool {
    op.is::<UMin>(ir) || op.is::<UMax>(ir)
}

/// Bounding a scalar by a constant is common and mostly safe, so it keeps its instruction.
fn is_affected(ir: &Ir, op: Op) -> bool {
    let has_constant = op.operands(ir).iter().any(|it| it.defined_by::<Constant>(ir).is_some());
    let is_safe_alone = op.is::<UMin>(ir) || is_signed(ir, op) && has_constant;
    let has_other_sign = if is_signed(ir, op) { is_unsigned } else { is_signed };
    let result = op.result(ir);
    !is_safe_alone
        || types::is_vector(ir, result.ty(ir))
        || result.users(ir).any(|user| has_other_sign(ir, user))
}

fn select(ir: &mut Ir, op: Op) {
    let lhs = op.operands(ir)[0];
    let rhs = op.operands(ir)[1];
    let less = if is_signed(ir, op) { SLessThan::build } else { ULessThan::build };
    let is_minimum = op.is::<SMin>(ir) || op.is::<UMin>(ir);
    let b = &mut ir.builder_before(op);
    let is_less = less(b, lhs, rhs);
    let (if_less, otherwise) = if is_minimum { (lhs, rhs) } else { (rhs, lhs) };
    let result = Select::build(b, is_less, if_less, otherwise);
    ir.replace_op(op, &[result]);
}

#[test]
fn only_a_bound_that_is_safe_keeps_its_instruction() {
    let ops = r#"
        spirv.func @f(%x: i32, %y: i32) -> i32 "None" {
          %limit = spirv.Constant 9 : i32
          %greater = spirv.GL.SMax %x, %y : i32
          %r = spirv.GL.SMin %greater, %limit : i32
          spirv.ReturnValue %r : i32
        }
    "#;
    insta::assert_snapshot!(crate::testing::avoid(&FAULT, ops));
}
