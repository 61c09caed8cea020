//! Reading and writing elements.

use gyre_arith::AtomicKind;
use gyre_ir_core::types::constraints::{MEMREF, element_of, is_float, is_signless};
use gyre_ir_core::{Attr, Ir, Op, Result, Type, Value, attr_codec, ensure, ops};

use crate::layout::memref_type;

ops! {
    /// Reads an element.
    Load = "memref.load"(memref: MEMREF, indices = [Type::INDEX]) -> (result = element_of(memref))
        attrs(nontemporal: Option<bool>, alignment: Option<Alignment>)
        .reads().format("$memref[$indices] attr-dict : type($memref)")
        .verify(|ir, op: Load| verify_indices(ir, *op, op.memref(ir), op.indices(ir)));

    /// Writes an element.
    Store = "memref.store"(value = element_of(memref), memref: MEMREF, indices = [Type::INDEX])
        attrs(nontemporal: Option<bool>, alignment: Option<Alignment>)
        .format("$value, $memref[$indices] attr-dict : type($memref)")
        .verify(|ir, op: Store| verify_indices(ir, *op, op.memref(ir), op.indices(ir)));

    /// Combines an element with a value in one indivisible step, and gives the old element.
    AtomicRmw = "memref.atomic_rmw"(
        value = element_of(memref), memref: MEMREF, indices = [Type::INDEX]
    ) -> (result = value)
        attrs(operation as "kind": AtomicKind)
        .format("$operation $value, $memref[$indices] attr-dict \
            : (type($value), type($memref)) -> type($result)")
        .verify(verify_atomic);
}

/// A number of bytes that an address is a multiple of.
pub struct Alignment;

attr_codec! {
    Alignment => u64, "an i64 that is a power of two",
    decode: |cx, attr| {
        let bytes = u64::try_from(attr.as_int_of(cx, Type::I64)?.signed()).ok();
        bytes.filter(|bytes| bytes.is_power_of_two())
    },
    encode: |cx, bytes| Attr::integer(cx, Type::I64, bytes as i64),
}

/// Checks that an op has one index for each dimension of a ranked memref.
#[inline]
pub fn verify_indices(ir: &Ir, op: Op, memref: Value, indices: &[Value]) -> Result {
    let (rank, count) = (memref_type(ir, memref).shape.len(), indices.len());
    ensure!(ir, op, count == rank, "needs {rank} indices, one for each dimension, not {count}");
    Ok(())
}

fn verify_atomic(ir: &Ir, op: AtomicRmw) -> Result {
    let ty = op.value(ir).ty(ir);
    let fits = match op.operation(ir) {
        AtomicKind::Assign => is_float(ir, ty) || is_signless(ir, ty),
        operation if operation.is_float() => is_float(ir, ty),
        _ => is_signless(ir, ty),
    };
    ensure!(ir, op, fits, "can't make this kind of update to {}", ty.display(ir));
    verify_indices(ir, *op, op.memref(ir), op.indices(ir))
}
