//! Memory as larger or smaller vectors.

use gyre_ir_core::interfaces::ViewKind;
use gyre_ir_core::types::constraints::MEMREF;
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Ir, Result, ensure, ops};
use gyre_memref::layout::{memref_type, strides};

use crate::types::dims_of;

ops! {
    /// The same numbers, with some dimensions moved between the memref and its elements.
    TypeCast = "vector.type_cast"(memref: MEMREF) -> (result: MEMREF)
        .view_of("memref", ViewKind::Opaque)
        .pure().format("$memref attr-dict : type($memref) to type($result)").verify(verify);
}

/// The sizes of a memref, followed by those of its elements.
fn whole_shape(ir: &Ir, ty: &MemRefType) -> Vec<Extent> {
    let inner = dims_of(ir, ty.element).iter().map(|dim| Extent::Static(dim.size.cast_signed()));
    ty.shape.iter().copied().chain(inner).collect()
}

fn is_dense(ir: &Ir, ty: &MemRefType) -> bool {
    strides(ir, ty) == strides(ir, &MemRefType { layout: None, ..ty.clone() })
}

fn verify(ir: &Ir, op: TypeCast) -> Result {
    let [from, to] = [op.memref(ir), op.result(ir)].map(|memref| memref_type(ir, memref));
    ensure!(ir, op, !from.shape.contains(&Extent::Dynamic), "needs a static shape");
    ensure!(ir, op, is_dense(ir, from) && is_dense(ir, to), "needs the identity layout");
    ensure!(ir, op, from.memory_space == to.memory_space, "can't change the memory space");
    let keeps_numbers = from.element.scalar(ir) == to.element.scalar(ir);
    ensure!(ir, op, keeps_numbers, "can't change the type of the numbers");
    let keeps_shape = whole_shape(ir, from) == whole_shape(ir, to);
    ensure!(ir, op, keeps_shape, "must keep the sizes of the memref and its elements together");
    Ok(())
}
