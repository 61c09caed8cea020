//! How a kernel uses a pointer to a buffer.

use gyre_ir_core::{Context, Ir, Op, Type, Value};
use gyre_spirv_dialect::enums::{Decoration, StorageClass};
use gyre_spirv_dialect::ops::{AccessChain, ArrayLength, CooperativeMatrixLoad, Load};
use gyre_spirv_dialect::types::{PointerType, StructType};

use super::{Access, BindingKind};

/// A pointer that goes anywhere but into a load may be written through.
pub(super) fn access_through(ir: &Ir, pointer: Value) -> Access {
    let reads = |op: Op| {
        op.is::<Load>(ir) || op.is::<CooperativeMatrixLoad>(ir) || op.is::<ArrayLength>(ir)
    };
    let mut pending = vec![pointer];
    while let Some(pointer) = pending.pop() {
        for user in pointer.users(ir).filter(|&user| !reads(user)) {
            let Some(chain) = user.get::<AccessChain>(ir) else { return Access::ReadWrite };
            pending.push(chain.result(ir));
        }
    }
    Access::Read
}

pub(super) fn binding_kind(cx: &Context, pointer: PointerType) -> BindingKind {
    match (pointer.storage_class, pointer.pointee.get::<StructType>(cx)) {
        (StorageClass::StorageBuffer, Some(_)) => BindingKind::StorageBuffer,
        (StorageClass::Uniform, Some(block)) if block.has(Decoration::BufferBlock) => {
            BindingKind::StorageBuffer
        }
        (StorageClass::Uniform, Some(_)) => BindingKind::UniformBuffer,
        _ => BindingKind::Other,
    }
}

/// The bytes that a value takes in a buffer.
pub(super) fn bytes(cx: &Context, ty: Type) -> u32 {
    gyre_spirv_passes::laid_out(cx, ty).map_or(0, |(_, bytes)| bytes)
}

/// The type and the offset of each member of a block of push constants.
pub(super) fn members(cx: &Context, block: Type) -> impl Iterator<Item = (Type, u32)> {
    let block = gyre_spirv_passes::laid_out(cx, block).and_then(|(ty, _)| ty.get::<StructType>(cx));
    let members = block.into_iter().flat_map(StructType::members);
    members.map(|member| (member.ty, member.offset.unwrap_or(0)))
}
