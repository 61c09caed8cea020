//! WebGPU has no push constants, so a kernel's block of them becomes a uniform buffer.

use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::{Ir, Op, Type};
use gyre_spirv_dialect::enums::StorageClass::{PushConstant, Uniform};
use gyre_spirv_dialect::ops::{AddressOf, GlobalVariable};
use gyre_spirv_dialect::types::{self, PointerType};

/// Moves the push constants that a kernel uses to a binding. `symbols` are those of its module.
pub fn bind_push_constants(ir: &mut Ir, symbols: &SymbolTable, kernel: Op, set: u32, binding: u32) {
    for op in Vec::from_iter(kernel.walk(ir)) {
        let Some(pointer) = op.results(ir).next() else { continue };
        let Some(ty) = in_uniform_memory(ir, pointer.ty(ir)) else { continue };
        ir.set_type(pointer, ty);
        let block = op.get::<AddressOf>(ir).and_then(|op| symbols.get(op.variable(ir)));
        if let Some(block) = block.and_then(|block| block.get::<GlobalVariable>(ir)) {
            block.set_ty(ir, ty);
            block.set_descriptor_set(ir, Some(set as i32));
            block.set_binding(ir, Some(binding as i32));
        }
    }
}

fn in_uniform_memory(ir: &Ir, ty: Type) -> Option<Type> {
    let pointer = ty.get::<PointerType>(ir).filter(|it| it.storage_class == PushConstant)?;
    Some(types::pointer(ir, pointer.pointee, Uniform))
}
