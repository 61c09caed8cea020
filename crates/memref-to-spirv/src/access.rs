//! Reading and writing elements.

use gyre_ir_core::Value;
use gyre_memref::{Load, LoadOperands, Store, StoreOperands};
use gyre_spirv_conversion::{Buffer, Outcome, Rewriter};
use gyre_spirv_dialect::ops;

pub(crate) fn load(rewriter: &mut Rewriter, op: Load, new: LoadOperands) -> Outcome<Value> {
    let buffer = Buffer::of(rewriter, op.memref(rewriter))?;
    let pointer = buffer.element_pointer(rewriter, new.memref, new.indices)?;
    Ok(ops::Load::build(rewriter, pointer))
}

pub(crate) fn store(rewriter: &mut Rewriter, op: Store, new: StoreOperands) -> Outcome<[Value; 0]> {
    let buffer = Buffer::of(rewriter, op.memref(rewriter))?;
    let pointer = buffer.element_pointer(rewriter, new.memref, new.indices)?;
    ops::Store::create(rewriter, pointer, new.value);
    Ok([])
}
