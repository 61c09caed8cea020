//! The meaning of all source dialects together.

use gyre_interpreter::{Semantics, Sharing};
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::{Attr, Context, Type, builtin};
use gyre_spirv_conversion::{Api, storage_class_for};
use gyre_spirv_dialect::enums::StorageClass;

use crate::externals;

/// Every op of the source dialects, and the functions of MLIR's runtime. More can be added to it.
pub fn semantics() -> Semantics {
    let mut semantics = Semantics::new();
    semantics.include::<builtin::Module>().define_memory_spaces(sharing);
    semantics.define_externals(externals::link);
    semantics
        .with(gyre_arith::interpret::define)
        .with(gyre_math::interpret::define)
        .with(gyre_index::interpret::define)
        .with(gyre_complex::interpret::define)
        .with(gyre_ub::interpret::define)
        .with(gyre_func::interpret::define)
        .with(gyre_cf::interpret::define)
        .with(gyre_scf::interpret::define)
        .with(gyre_affine::interpret::define)
        .with(gyre_memref::interpret::define)
        .with(gyre_tensor::interpret::define)
        .with(gyre_linalg::interpret::define)
        .with(gyre_bufferization::interpret::define)
        .with(gyre_vector::interpret::define)
        .with(gyre_gpu::interpret::define)
}

/// A memory space that is a number or a storage class means what it means to the compiler.
fn sharing(cx: &Context, space: Attr) -> Option<Sharing> {
    Some(match storage_class_for(cx, Some(space), Api::Vulkan)? {
        StorageClass::Workgroup => Sharing::Block,
        StorageClass::Private | StorageClass::Function => Sharing::Thread,
        _ => Sharing::Program,
    })
}

/// Whether a memref is in memory that the host and all threads share.
pub(crate) fn is_seen_by_host(cx: &Context, memref: Type) -> bool {
    let space = memref.get::<MemRefType>(cx).and_then(|memref| memref.memory_space);
    space.is_none_or(|space| sharing(cx, space) == Some(Sharing::Program))
}
