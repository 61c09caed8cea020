//! Masks that are true in a box at the start of a vector.

use gyre_ir_core::attrs::DenseArray;
use gyre_ir_core::{Ir, Result, Type, ensure, ops};

use crate::types::*;

ops! {
    /// The mask for a box whose sizes are known when compiling.
    ConstantMask = "vector.constant_mask"() -> (result: MASK)
        attrs(sizes as "mask_dim_sizes": DenseArray<i64>)
        .pure().format("$sizes attr-dict : type($result)").verify(verify_constant);

    /// The mask for a box whose sizes are signed numbers, cut to fit the vector.
    CreateMask = "vector.create_mask"(sizes = [Type::INDEX]) -> (result: MASK)
        .pure().format("$sizes attr-dict : type($result)").verify(verify_create);
}

fn verify_constant(ir: &Ir, op: ConstantMask) -> Result {
    let (sizes, dims) = (op.sizes(ir), &vector_type(ir, op.result(ir)).dims);
    let dims = if dims.is_empty() { &[fixed(1)] } else { &dims[..] };
    ensure!(ir, op, sizes.len() == dims.len(), "needs {} sizes", dims.len());
    for (&size, dim) in sizes.iter().zip(dims) {
        let limit = dim.size as i64;
        ensure!(ir, op, (0..=limit).contains(&size), "needs a size from 0 to {limit}, not {size}");
        let is_known = !dim.scalable || size == 0 || size == limit;
        ensure!(ir, op, is_known, "needs all or none of a scalable dimension");
    }
    let is_canonical = !sizes.contains(&0) || sizes.iter().all(|&size| size == 0);
    ensure!(ir, op, is_canonical, "needs every size to be zero if one is");
    Ok(())
}

fn verify_create(ir: &Ir, op: CreateMask) -> Result {
    let wanted = vector_type(ir, op.result(ir)).dims.len().max(1);
    ensure!(ir, op, op.sizes(ir).len() == wanted, "needs {wanted} sizes");
    Ok(())
}
