//! From a `gpu.module` to a `spirv.module`.

use gyre_gpu::Module;
use gyre_ir_core::{Attr, BlockPoint, InsertPoint, Ir, Op, Result, Type};
use gyre_spirv_conversion::{Api, Converter, Lowering};
use gyre_spirv_dialect::attrs::{TARGET_ENV, TargetEnvAttr};
use gyre_spirv_dialect::enums::{AddressingModel, MemoryModel};
use gyre_spirv_dialect::ops;

/// The first SPIR-V target in a `gpu.module`'s list, or else the `spirv.target_env` around an op.
pub fn stated_target(ir: &Ir, op: Op) -> Option<&TargetEnvAttr> {
    listed_target(ir, op).and_then(|own| own.get(ir)).or(TargetEnvAttr::find(ir, op))
}

fn listed_target(ir: &Ir, op: Op) -> Option<Attr> {
    op.get::<Module>(ir)?.targets(ir)?.into_iter().find(|target| target.is::<TargetEnvAttr>(ir))
}

/// Replaces a `gpu.module` by a `spirv.module`, or fails and leaves it as it was.
///
/// Kernels keep their arguments, with the attributes from which their interface is made.
///
/// # Errors
/// As [`Lowering::lower`].
pub fn lower_module(
    ir: &mut Ir,
    module: Module,
    lowering: &Lowering,
    converter: &Converter,
) -> Result<ops::Module> {
    let lowered = lower_inside(ir, module, lowering, converter)?;
    ir.move_op(*lowered, InsertPoint::Before(*module));
    ir.erase_op(*module);
    Ok(lowered)
}

/// As [`lower_module`], but the `gpu.module` stays, with the result as its only op.
///
/// # Errors
/// As [`Lowering::lower`].
pub fn lower_inside(
    ir: &mut Ir,
    module: Module,
    lowering: &Lowering,
    converter: &Converter,
) -> Result<ops::Module> {
    let (addressing, memory) = match converter.api() {
        Api::Vulkan => (AddressingModel::Logical, MemoryModel::GLSL450),
        Api::OpenCl if converter.index_type() == Type::I64 => {
            (AddressingModel::Physical64, MemoryModel::OpenCL)
        }
        Api::OpenCl => (AddressingModel::Physical32, MemoryModel::OpenCL),
    };
    ir.transaction(|ir| {
        let source = module.body_block(ir);
        let body = ir.append_block(module.body(ir), &[]);
        let builder = &mut ir.builder(InsertPoint::End(body), module.loc(ir));
        let lowered = ops::Module::create(builder, addressing, memory);
        let name = ir.name(&format!("__spv__{}", module.sym_name(ir).as_str(ir)));
        lowered.set_sym_name(ir, Some(name));
        ir.set_discardable(*lowered, module.discardable(ir));
        let is_used = |&target: &Attr| target.get(ir) == Some(converter.target().attr());
        if let Some(target) = listed_target(ir, *module).filter(is_used) {
            ir.set_attr_named(*lowered, TARGET_ENV, Some(target));
        }
        ir.move_block(source, BlockPoint::End(lowered.body(ir)));
        lowering.lower(ir, *lowered, converter).map(|()| lowered)
    })
}
