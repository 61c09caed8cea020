//! `memref.copy` as a parallel loop.

use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{InsertPoint, Ir, Op, Type, Value};
use gyre_memref::layout::strides;
use gyre_memref::{CopyElements, Dim, Load, Store};
use gyre_scf::{Parallel, Reduce};
use gyre_shapes::Mixed::{Dynamic, Static};

use crate::index::{ONE, ZERO};

/// Whether an op copies between ranked memrefs, of which one may have gaps.
pub(crate) fn is_strided_copy(ir: &Ir, op: Op) -> bool {
    let types = op.get::<CopyElements>(ir).and_then(|copy| ranked_types(ir, copy));
    types.is_some_and(|types| !types.into_iter().all(|ty| is_contiguous(ir, ty)))
}

fn ranked_types(ir: &Ir, op: CopyElements) -> Option<[&MemRefType; 2]> {
    Some([op.source(ir).ty(ir).get(ir)?, op.target(ir).ty(ir).get(ir)?])
}

fn is_contiguous(ir: &Ir, ty: &MemRefType) -> bool {
    let Some(layout) = strides(ir, ty).filter(|_| ty.layout.is_some()) else {
        return ty.layout.is_none();
    };
    let mut dense = Extent::Static(1);
    for (&size, &stride) in ty.shape.iter().zip(&layout.strides).rev() {
        if size != Extent::Static(1) && (stride == Extent::Dynamic || stride != dense) {
            return false;
        }
        dense = gyre_shapes::product(dense, size);
    }
    true
}

/// Replaces a copy between ranked memrefs.
pub(crate) fn expand(ir: &mut Ir, op: CopyElements) {
    let Some([from, to]) = ranked_types(ir, op) else { return };
    let extents = Vec::from_iter(from.shape.iter().copied().zip(to.shape.iter().copied()));
    let (source, target) = (op.source(ir), op.target(ir));
    let b = &mut ir.builder_before(*op);
    let mut sizes = Vec::new();
    for (dim, both) in (0..).zip(extents) {
        let size = match both {
            (Extent::Static(size), _) | (_, Extent::Static(size)) => Static(size),
            _ => {
                let dim = Static(dim).to_value(b);
                Dynamic(Dim::build(b, source, dim))
            }
        };
        sizes.push(size.to_value(b));
    }
    let mut indices: Vec<Value> = Vec::new();
    if !sizes.is_empty() {
        let [zeros, ones] = [ZERO, ONE].map(|number| vec![number.to_value(b); sizes.len()]);
        let region = Parallel::create(b, &zeros, &sizes, &ones, &[], &[]).body(b);
        let body = b.append_block(region, &vec![Type::INDEX; sizes.len()]);
        indices = body.args(b).to_vec();
        b.at = InsertPoint::End(body);
        b.at = InsertPoint::Before(*Reduce::create(b, &[], 0));
    }
    let element = Load::build(b, source, &indices);
    Store::create(b, element, target, &indices);
    ir.erase_op(*op);
}
