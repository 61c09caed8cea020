//! What is first rewritten into allocations, loads and stores.

use gyre_arith::Constant;
use gyre_gpu::AddressSpace;
use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Builder, Function, InsertPoint, Ir, Op, Result, Type, Value};
use gyre_memref::layout::memref_type;
use gyre_memref::{Alloc, AllocaScope, CopyElements, Dim, Load, Store};
use gyre_scf::{For, Yield, check_nesting};

use crate::target::TargetMemory;

/// Turns the attributions of a `gpu.func` into allocations in their memory spaces.
pub(crate) fn attributions(ir: &mut Ir, function: Function, memory: &TargetMemory) {
    let Some((kernel, entry)) = function.get::<gyre_gpu::Func>(ir).zip(function.entry(ir)) else {
        return;
    };
    let shared = AddressSpace::encode(ir, AddressSpace::Workgroup);
    let shared = kernel.workgroup_attributions(ir).iter().map(move |&buffer| (buffer, shared));
    let own = kernel.private_attributions(ir).iter().map(|&buffer| (buffer, memory.local_space));
    let all = Vec::from_iter(shared.chain(own));
    let start = InsertPoint::start(ir, entry);
    for (buffer, space) in all {
        let ty = ir.ty(MemRefType { memory_space: Some(space), ..memref_type(ir, buffer).clone() });
        let allocated = Alloc::build(&mut ir.builder(start, function.loc(ir)), &[], &[], ty);
        ir.replace_uses(buffer, allocated);
    }
    let declared = function.signature(ir).inputs.len();
    ir.retain_args(entry, |index| index < declared);
    kernel.set_workgroup_count(ir, 0);
    kernel.set_workgroup_attrs(ir, None);
    kernel.set_private_attrs(ir, None);
}

/// Turns each `memref.copy` into loops, and leaves only the body of each `memref.alloca_scope`.
pub(crate) fn copies_and_scopes(ir: &mut Ir, function: Function) -> Result {
    let is_expanded = |op: &Op| op.is::<CopyElements>(ir) || op.is::<AllocaScope>(ir);
    for op in Vec::from_iter(function.walk(ir).filter(is_expanded)) {
        let results = match op.get::<CopyElements>(ir) {
            Some(op) => copy(&mut ir.builder_before(*op), op).map(|()| Vec::new())?,
            None => {
                let body = op.regions(ir)[0].entry(ir).expect("a scope has a block");
                let end = body.last(ir).expect("the block has a terminator");
                let results = end.operands(ir).to_vec();
                ir.erase_op(end);
                ir.move_ops(body, InsertPoint::Before(op));
                results
            }
        };
        ir.replace_op(op, &results);
    }
    Ok(())
}

fn copy(b: &mut Builder, op: CopyElements) -> Result {
    let source = op.source(b);
    let target = op.target(b);
    let Some((shape, other)) = source.ty(b).shape(b).zip(target.ty(b).shape(b)) else {
        return Err(op.error(b, "needs memrefs with a rank"));
    };
    check_nesting(b, *op, shape.len())?;
    let [zero, one] = [0, 1].map(|number| Constant::index(b, number));
    let mut indices: Vec<Value> = Vec::new();
    for (dim, sizes) in (0..).zip(shape.into_iter().zip(other)) {
        let size = match sizes {
            (Extent::Static(size), _) | (_, Extent::Static(size)) => Constant::index(b, size),
            _ => {
                let dim = Constant::index(b, dim);
                Dim::build(b, source, dim)
            }
        };
        let each = For::create(b, zero, size, one, &[], &[]).body(b);
        let body = b.append_block(each, &[Type::INDEX]);
        indices.push(body.args(b)[0]);
        b.at = InsertPoint::End(body);
        b.at = InsertPoint::Before(*Yield::create(b, &[]));
    }
    let element = Load::build(b, source, &indices);
    Store::create(b, element, target, &indices);
    Ok(())
}
