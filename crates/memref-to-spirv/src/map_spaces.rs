//! `--map-memref-spirv-storage-class`.

use gyre_ir_core::types::{FunctionType, MemRefType, TypeKind, UnrankedMemRefType};
use gyre_ir_core::{Context, Function, Ir, Op, Result, Type};
use gyre_memref::Global;
use gyre_passes::{OptionDef, PassDef, pass};
use gyre_spirv_conversion::{Api, storage_class_for};
use gyre_spirv_dialect::TargetEnv;
use gyre_spirv_dialect::attrs::TargetEnvAttr;
use gyre_spirv_dialect::enums::{Capability, Enum};

/// `--map-memref-spirv-storage-class`.
pub static MAP_STORAGE_CLASS: PassDef = PassDef::new(
    "map-memref-spirv-storage-class",
    "Replace the memory spaces of memrefs by SPIR-V's storage classes",
    |_, options| {
        let choices = [("vulkan", Api::Vulkan), ("opencl", Api::OpenCl)];
        let api = options.choice("client-api", Api::Vulkan, &choices)?;
        pass(move |ir, root| {
            let target = TargetEnvAttr::find(ir, root).cloned().map(TargetEnv::new);
            let api = match target {
                Some(target) if target.has(Capability::Kernel) => Api::OpenCl,
                Some(target) if target.has(Capability::Shader) => Api::Vulkan,
                _ => api,
            };
            map_memory_spaces(ir, root, api)
        })
    },
)
.with_options(&[OptionDef(
    "client-api",
    "Whose numbers to use where no target says: vulkan (default) or opencl",
)])
.on_whole_module();

/// Gives each memref in `root` the storage class that its memory space stands for.
pub fn map_memory_spaces(ir: &mut Ir, root: Op, api: Api) -> Result {
    for op in Vec::from_iter(root.walk(ir)) {
        let map = |ir: &Ir, ty: Type| {
            let message = || format!("uses {}, whose memory space has no class", ty.display(ir));
            mapped(ir, ty, api).ok_or_else(|| op.error(ir, message()))
        };
        let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
        let args = blocks.flat_map(|block| block.args(ir)).copied();
        for value in Vec::from_iter(op.results(ir).chain(args)) {
            let ty = map(ir, value.ty(ir))?;
            ir.set_type(value, ty);
        }
        if let Some(function) = op.get::<Function>(ir) {
            let ty = map(ir, ir.ty(function.signature(ir).clone()))?;
            let signature = ty.get::<FunctionType>(ir).expect("it stays a function").clone();
            function.set_signature(ir, signature);
        } else if let Some(global) = op.get::<Global>(ir) {
            let ty = map(ir, global.ty(ir))?;
            global.set_ty(ir, ty);
        }
    }
    Ok(())
}

fn mapped(cx: &Context, ty: Type, api: Api) -> Option<Type> {
    let class = |space| Some(Some(storage_class_for(cx, space, api)?.attr(cx)));
    let all = |types: &[Type]| types.iter().map(|&ty| mapped(cx, ty, api)).collect::<Option<_>>();
    Some(match ty.kind(cx) {
        TypeKind::MemRef(memref) => {
            cx.ty(MemRefType { memory_space: class(memref.memory_space)?, ..memref.clone() })
        }
        &TypeKind::UnrankedMemRef(UnrankedMemRefType { element, memory_space }) => {
            cx.ty(UnrankedMemRefType { element, memory_space: class(memory_space)? })
        }
        TypeKind::Function(FunctionType { inputs, results }) => {
            cx.ty(FunctionType { inputs: all(inputs)?, results: all(results)? })
        }
        _ => ty,
    })
}
