//! How a kernel uses a pointer to a buffer.

use gyre_ir_core::{Context, Ir, Type, Value};
use gyre_spirv_dialect::enums::{Decoration, StorageClass};
use gyre_spirv_dialect::ops::is_only_read;
use gyre_spirv_dialect::types::{PointerType, StructType};

use super::{Access, BindingKind};

pub(super) fn access_through(ir: &Ir, pointer: Value) -> Access {
    if is_only_read(ir, pointer) { Access::Read } else { Access::ReadWrite }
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
