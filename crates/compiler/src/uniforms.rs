//! Choosing the uniform buffer that takes the place of a kernel's push constants for WebGPU.

use std::mem::take;

use gyre_ir_core::Ir;
use gyre_ir_core::analysis::SymbolTable;
use gyre_spirv_dialect::ops::Module;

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
        gyre_webgpu_rules::bind_push_constants(
            ir,
            &symbols,
            kernel,
            uniforms.set,
            uniforms.binding,
        );
        entry.uniforms = Some(uniforms);
    }
}

/// The first binding of set 0 that follows those of the arguments, and that none has chosen.
fn free_binding(entry: &EntryPoint) -> u32 {
    let taken = entry.bindings.iter().filter(|it| it.set == 0).map(|it| it.binding + 1);
    taken.fold(entry.arguments.len() as u32, u32::max)
}
