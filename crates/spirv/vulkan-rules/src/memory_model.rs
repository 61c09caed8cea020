//! Cooperative matrices need Vulkan's own memory model, in which less goes without saying.

use gyre_ir_core::{Ir, Op, Slot};
use gyre_spirv_dialect::enums::StorageClass::{StorageBuffer, Workgroup};
use gyre_spirv_dialect::enums::{Enum, MemoryAccess, MemoryModel, MemorySemantics, Scope};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types::storage_class;

/// Moves a module from GLSL's memory model to Vulkan's, so that it means the same.
pub fn use_vulkan_model(ir: &mut Ir, module: Module) {
    module.set_memory_model(ir, MemoryModel::Vulkan);
    for op in Vec::from_iter(module.walk(ir)) {
        // A barrier orders only the accesses that say so, and must flush and refresh caches.
        if let Some(slot) = access_slot(ir, op)
            && matches!(
                storage_class(ir, op.operands(ir)[0].ty(ir)),
                Some(StorageBuffer | Workgroup)
            )
        {
            let access = op.attr(ir, slot).and_then(|given| MemoryAccess::from_attr(ir, given));
            let access = access.unwrap_or(MemoryAccess::NONE) | MemoryAccess::NON_PRIVATE_POINTER;
            ir.set_attr(op, slot, Some(access.attr(ir)));
        } else if let Some(barrier) = op.get::<ControlBarrier>(ir)
            && barrier.memory_semantics(ir).contains(MemorySemantics::ACQUIRE_RELEASE)
        {
            let caches = MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE;
            barrier.set_memory_semantics(ir, barrier.memory_semantics(ir) | caches);
        }
        // What GLSL's model calls the device is the queue family here.
        let device = Some(Scope::Device.attr(ir));
        while let Some(slot) = op.attrs(ir).iter().position(|&attr| attr == device) {
            ir.set_attr(op, Slot(slot as _), Some(Scope::QueueFamily.attr(ir)));
        }
    }
}

fn access_slot(ir: &Ir, op: Op) -> Option<Slot> {
    let slots = [
        (Load::KIND, Load::MEMORY_ACCESS),
        (Store::KIND, Store::MEMORY_ACCESS),
        (CooperativeMatrixLoad::KIND, CooperativeMatrixLoad::MEMORY_ACCESS),
        (CooperativeMatrixStore::KIND, CooperativeMatrixStore::MEMORY_ACCESS),
    ];
    slots.into_iter().find(|row| row.0 == op.kind(ir)).map(|row| row.1)
}
