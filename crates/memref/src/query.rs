//! Asking about a buffer.

use gyre_ir_core::def::mnemonic_as_name;
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::types::constraints::ANY_MEMREF;
use gyre_ir_core::{Ir, Result, Type, ensure, ops};

ops! {
    /// The size of one dimension. It is undefined for one that the memref doesn't have.
    Dim = "memref.dim"(memref: ANY_MEMREF, index = Type::INDEX) -> (result = Type::INDEX)
        .partial().format("attr-dict $memref, $index : type($memref)")
        .name_results(mnemonic_as_name).verify(verify_dim);

    /// The number of dimensions.
    Rank = "memref.rank"(memref: ANY_MEMREF) -> (result = Type::INDEX)
        .pure().format("$memref attr-dict : type($memref)");
}

fn verify_dim(ir: &Ir, op: Dim) -> Result {
    let is_scalar = op.memref(ir).ty(ir).get(ir).is_some_and(|ty: &MemRefType| ty.shape.is_empty());
    ensure!(ir, op, !is_scalar, "needs a memref with at least one dimension");
    Ok(())
}
