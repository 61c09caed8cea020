//! Instructions with one operand, on each lane of a vector.

use gyre_ir_core::{Builder, Ir, Op, OpKind, Type, Value};
use gyre_spirv_dialect::ops::{CompositeConstruct, CompositeExtract};
use gyre_spirv_dialect::types;

/// Whether an op gives a vector, and has no decoration that its lanes would lose.
pub(super) fn is_plain_on_vectors(ir: &Ir, op: Op) -> bool {
    types::is_vector(ir, op.result(ir).ty(ir)) && op.discardable(ir).is_none()
}

/// Whether an op takes or gives `f16`.
pub(super) fn has_halves(ir: &Ir, op: Op) -> bool {
    op.operand_types(ir).chain(op.results(ir).types(ir)).any(|ty| ty.scalar(ir) == Type::F16)
}

/// Replaces an op with one operand by one for each lane.
pub(super) fn scalarize(ir: &mut Ir, op: Op) {
    let kind = op.kind(ir);
    let input = op.operands(ir)[0];
    let lane_type = op.result(ir).ty(ir).scalar(ir);
    let result = apply(&mut ir.builder_before(op), kind, input, lane_type);
    ir.replace_op(op, &[result]);
}

/// An instruction with one operand, on a scalar or on each lane of a vector.
pub(super) fn apply(b: &mut Builder, kind: OpKind, input: Value, lane_type: Type) -> Value {
    let ty = input.ty(b).with_scalar(b, lane_type);
    if ty == lane_type {
        return b.build(kind, &[input], ty);
    }
    let mut lanes = Vec::new();
    for index in 0..types::lanes(b, ty) {
        let lane = CompositeExtract::at(b, input, &[index as i32]);
        lanes.push(b.build(kind, &[lane], lane_type));
    }
    CompositeConstruct::build(b, &lanes, ty)
}
