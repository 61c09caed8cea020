//! Loads and stores, lane by lane: a vector may start at any element, and Vulkan can't cast
//! pointers.

use gyre_ir_core::Value;
use gyre_spirv_conversion::{Outcome, Rewriter, require};
use gyre_unroll_vectors::{self as vector, is_wide};
use gyre_vector::{Load, LoadOperands, Store, StoreOperands};

pub(crate) fn load(rewriter: &mut Rewriter, op: Load, _: LoadOperands) -> Outcome<Vec<Value>> {
    let memref = op.memref(rewriter);
    let indices = op.indices(rewriter).to_vec();
    let ty = op.result(rewriter).ty(rewriter);
    require!(!is_wide(rewriter, ty), "must be unrolled");
    vector::load(rewriter, memref, &indices, ty)
}

pub(crate) fn store(rewriter: &mut Rewriter, op: Store, _: StoreOperands) -> Outcome<[Value; 0]> {
    let memref = op.memref(rewriter);
    let indices = op.indices(rewriter).to_vec();
    let value = op.value(rewriter);
    let ty = op.value(rewriter).ty(rewriter);
    require!(!is_wide(rewriter, ty), "must be unrolled");
    vector::store(rewriter, memref, &indices, ty, &[value]).map(|()| [])
}
