//! Doing some ops on vectors of integers lane by lane, as a GPU does anyway.
//!
//! Where a divisor is selected from two vectors and one has a zero in any lane, NVIDIA's driver
//! takes the other in every lane. With lanes of 64 bits, it also fuses a conversion wrongly with
//! the op before it.

use gyre_ir_core::{Ir, NewOp, Op, Type};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types;

pub(super) fn is_affected(ir: &Ir, op: Op) -> bool {
    let is_division = super::is_division(ir, op);
    let is_conversion = op.is::<IntegerToFloat>(ir) || op.is::<FloatToInteger>(ir);
    let is_suspect = is_division || is_conversion || op.is::<gl::SAbs>(ir);
    if !is_suspect || !types::is_vector(ir, op.result(ir).ty(ir)) {
        return false;
    }
    let mut types = op.operand_types(ir).chain(op.results(ir).types(ir));
    types.any(|ty| ty.scalar(ir) == Type::I64)
        || is_division && op.operands(ir)[1].defined_by::<Constant>(ir).is_none()
}

pub(super) fn scalarize(ir: &mut Ir, op: Op) {
    let (kind, discardable, vectors) = (op.kind(ir), op.discardable(ir), op.operands(ir).to_vec());
    let ty = op.result(ir).ty(ir);
    let scalar = [ty.scalar(ir)];
    let b = &mut ir.builder_before(op);
    let mut lanes = Vec::new();
    for lane in 0..types::lanes(b, ty) as i32 {
        let operands =
            Vec::from_iter(vectors.iter().map(|&it| CompositeExtract::at(b, it, &[lane])));
        let new = b.create(NewOp { discardable, ..NewOp::new(kind, &operands, &scalar) });
        lanes.push(new.result(b));
    }
    let result = CompositeConstruct::build(b, &lanes, ty);
    ir.replace_op(op, &[result]);
}
