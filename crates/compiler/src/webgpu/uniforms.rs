//! WebGPU has no push constants, so a kernel's block of them becomes a uniform buffer.

use std::mem::take;

use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::{Ir, Op, Type};
use gyre_spirv_dialect::enums::StorageClass::{PushConstant, Uniform};
use gyre_spirv_dialect::ops::{AddressOf, GlobalVariable, Module};
use gyre_spirv_dialect::types::{self, PointerType};

use crate::reflection::{EntryPoint, Uniforms};

/// WGSL rounds the size of a uniform buffer up to this many bytes.
const ALIGNMENT: u32 = 16;

pub(crate) fn replace_push_constants(ir: &mut Ir, module: Module, entry_points: &mut [EntryPoint]) {
    let symbols = SymbolTable::new(ir, *module);
    for entry in entry_points.iter_mut().filter(|entry| !entry.push_constants.is_empty()) {
        let uniforms = Uniforms {
            set: 0,
            binding: free_binding(entry),
            bytes: entry.push_constant_bytes().next_multiple_of(ALIGNMENT),
            members: take(&mut entry.push_constants),
        };
        let kernel = symbols.get(ir.name(&entry.name)).expect("an entry point has a function");
        bind(ir, &symbols, kernel, &uniforms);
        entry.uniforms = Some(uniforms);
    }
}

/// The first binding of set 0 that follows those of the arguments, and that none has chosen.
fn free_binding(entry: &EntryPoint) -> u32 {
    let taken = entry.bindings.iter().filter(|it| it.set == 0).map(|it| it.binding + 1);
    taken.fold(entry.arguments.len() as u32, u32::max)
}

fn bind(ir: &mut Ir, symbols: &SymbolTable, kernel: Op, uniforms: &Uniforms) {
    for op in Vec::from_iter(kernel.walk(ir)) {
        let Some(pointer) = op.results(ir).next() else { continue };
        let Some(ty) = in_uniform_memory(ir, pointer.ty(ir)) else { continue };
        ir.set_type(pointer, ty);
        let block = op.get::<AddressOf>(ir).and_then(|op| symbols.get(op.variable(ir)));
        if let Some(block) = block.and_then(|block| block.get::<GlobalVariable>(ir)) {
            block.set_ty(ir, ty);
            block.set_descriptor_set(ir, Some(uniforms.set as i32));
            block.set_binding(ir, Some(uniforms.binding as i32));
        }
    }
}

fn in_uniform_memory(ir: &Ir, ty: Type) -> Option<Type> {
    let pointer = ty.get::<PointerType>(ir).filter(|it| it.storage_class == PushConstant)?;
    Some(types::pointer(ir, pointer.pointee, Uniform))
}
