//! Dividing integers lane by lane.
//!
//! Where a divisor is selected from two vectors and one has a zero in any lane, NVIDIA's driver
//! takes the other in every lane. GPUs divide scalars anyway.

use gyre_ir_core::{Ir, Op};
use gyre_spirv_dialect::ops::{CompositeConstruct, CompositeExtract, Constant};
use gyre_spirv_dialect::types;

pub(super) fn is_affected(ir: &Ir, op: Op) -> bool {
    super::is_division(ir, op)
        && types::is_vector(ir, op.result(ir).ty(ir))
        && op.operands(ir)[1].defined_by::<Constant>(ir).is_none()
}

pub(super) fn scalarize(ir: &mut Ir, op: Op) {
    let (kind, ty) = (op.kind(ir), op.result(ir).ty(ir));
    let (operands, scalar) = ([op.operands(ir)[0], op.operands(ir)[1]], ty.scalar(ir));
    let b = &mut ir.builder_before(op);
    let mut lanes = Vec::new();
    for lane in 0..types::lanes(b, ty) as i32 {
        let operands = operands.map(|vector| CompositeExtract::at(b, vector, &[lane]));
        lanes.push(b.build(kind, &operands, scalar));
    }
    let result = CompositeConstruct::build(b, &lanes, ty);
    ir.replace_op(op, &[result]);
}
