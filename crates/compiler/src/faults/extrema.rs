//! Choosing the minimum or the maximum of integers with a comparison.
//!
//! NVIDIA's driver fuses two of their instructions into one. It then loses the negation of an
//! operand, and in vectors it confuses an unsigned bound of zero with a signed one.

use gyre_ir_core::{Ir, Op};
use gyre_spirv_dialect::ops::gl::{SMax, SMin, UMax, UMin};
use gyre_spirv_dialect::ops::{Constant, SLessThan, Select, ULessThan};
use gyre_spirv_dialect::types;

fn is_signed(ir: &Ir, op: Op) -> bool {
    op.is::<SMin>(ir) || op.is::<SMax>(ir)
}

/// Bounding a scalar by a constant is common and safe, so it keeps its instruction.
pub(super) fn is_affected(ir: &Ir, op: Op) -> bool {
    if !is_signed(ir, op) && !op.is::<UMin>(ir) && !op.is::<UMax>(ir) {
        return false;
    }
    let has_constant = op.operands(ir).iter().any(|it| it.defined_by::<Constant>(ir).is_some());
    types::is_vector(ir, op.result(ir).ty(ir)) || is_signed(ir, op) && !has_constant
}

pub(super) fn select(ir: &mut Ir, op: Op) {
    let (lhs, rhs) = (op.operands(ir)[0], op.operands(ir)[1]);
    let less = if is_signed(ir, op) { SLessThan::build } else { ULessThan::build };
    let is_minimum = op.is::<SMin>(ir) || op.is::<UMin>(ir);
    let b = &mut ir.builder_before(op);
    let is_less = less(b, lhs, rhs);
    let (if_less, otherwise) = if is_minimum { (lhs, rhs) } else { (rhs, lhs) };
    let result = Select::build(b, is_less, if_less, otherwise);
    ir.replace_op(op, &[result]);
}
