//! What the verifiers of ops on arrays share.

use gyre_ir_core::types::{MemRefType, TensorType, TypeKind};
use gyre_ir_core::{Ir, Op, Result, Value, ensure};

use crate::extents::may_all_agree;

/// Checks that an op has one index for each dimension of a ranked memref or tensor.
///
/// # Errors
/// If it has another number, or the array has no rank.
#[inline]
pub fn verify_indices(ir: &Ir, op: Op, array: Value, indices: &[Value]) -> Result {
    let rank = match array.ty(ir).kind(ir) {
        TypeKind::MemRef(MemRefType { shape, .. }) | TypeKind::Tensor(TensorType { shape, .. }) => {
            shape.len()
        }
        _ => return Err(op.error(ir, "needs a ranked memref or tensor")),
    };
    let count = indices.len();
    ensure!(ir, op, count == rank, "needs {rank} indices, one for each dimension, not {count}");
    Ok(())
}

/// Checks that two memrefs or tensors have one element type, and can have one shape.
///
/// # Errors
/// If they differ in either.
pub fn verify_alike(ir: &Ir, op: Op, source: Value, target: Value) -> Result {
    let (from, to) = (source.ty(ir), target.ty(ir));
    let may_fit = from.shape(ir).zip(to.shape(ir)).is_none_or(|(a, b)| may_all_agree(&a, &b));
    let is_allowed = may_fit && from.element(ir) == to.element(ir);
    ensure!(ir, op, is_allowed, "needs one shape and one element type on both sides");
    Ok(())
}

/// Checks that the first operand of an op has a dimension whose size can be asked for.
///
/// # Errors
/// If its rank is 0.
pub fn verify_dim(ir: &Ir, op: Op) -> Result {
    let is_scalar = op.operands(ir)[0].ty(ir).shape(ir).is_some_and(|shape| shape.is_empty());
    ensure!(ir, op, !is_scalar, "needs an operand with at least one dimension");
    Ok(())
}
