//! Reading and writing elements.

use gyre_ir_core::Value;
use gyre_memref::{Load, LoadOperands, Store, StoreOperands};
use gyre_spirv_conversion::{Element, Outcome, Rewriter};

pub(crate) fn load(rewriter: &mut Rewriter, op: Load, new: LoadOperands) -> Outcome<Value> {
    let mut element = Element::at(rewriter, op.memref(rewriter), new.memref, new.indices)?;
    element.nontemporal = op.nontemporal(rewriter) == Some(true);
    element.alignment = op.alignment(rewriter);
    element.load(rewriter)
}

pub(crate) fn store(rewriter: &mut Rewriter, op: Store, new: StoreOperands) -> Outcome<[Value; 0]> {
    let mut element = Element::at(rewriter, op.memref(rewriter), new.memref, new.indices)?;
    element.nontemporal = op.nontemporal(rewriter) == Some(true);
    element.alignment = op.alignment(rewriter);
    element.store(rewriter, new.value).map(|()| [])
}
