//! `--gpu-module-to-binary`.

use gyre_gpu::{Binary, Module, Object};
use gyre_ir_core::attrs::BytesAttr;
use gyre_ir_core::{Ir, Result, ensure};
use gyre_passes::{PassDef, pass};
use gyre_spirv_binary::{WriteOptions, serialize};
use gyre_spirv_dialect::attrs::TargetEnvAttr;
use gyre_spirv_dialect::ops;

/// `--gpu-module-to-binary`.
pub static TO_BINARY: PassDef = PassDef::new(
    "gpu-module-to-binary",
    "Replace each gpu.module by the binary of the spirv.module inside it",
    |_, _| {
        pass(|ir, root| {
            let children = root.regions(ir).iter().flat_map(|region| region.ops(ir));
            let modules = Vec::from_iter(children.filter_map(|op| op.get(ir)));
            modules.into_iter().try_for_each(|module| to_binary(ir, module))
        })
    },
)
.on_parts();

fn to_binary(ir: &mut Ir, module: Module) -> Result {
    let targets = module.targets(ir).ok_or_else(|| module.error(ir, "has no targets"))?;
    let are_spirv = targets.iter().all(|target| target.is::<TargetEnvAttr>(ir));
    ensure!(ir, module, are_spirv, "has a target that is no #spirv.target_env");
    let inner = module.body_block(ir).ops(ir).filter_map(|op| op.get::<ops::Module>(ir));
    let [lowered] = Vec::from_iter(inner)[..] else {
        return Err(module.error(ir, "must hold exactly one spirv.module"));
    };
    let words = serialize(ir, lowered, WriteOptions::default())?;
    let code = ir.attr(BytesAttr(words.into_iter().flat_map(u32::to_le_bytes).collect()));
    let objects = targets.into_iter().map(|target| ir.attr(Object { target, code })).collect();
    let name = module.sym_name(ir);
    let handler = module.offloading_handler(ir);
    let binary = Binary::create(&mut ir.builder_before(*module), name, objects);
    binary.set_offloading_handler(ir, handler);
    ir.erase_op(*module);
    Ok(())
}
