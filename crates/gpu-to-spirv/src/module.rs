//! From a `gpu.module` to a `spirv.module`.

use gyre_gpu::Module;
use gyre_ir_core::{BlockPoint, Cloner, InsertPoint, Ir, Op, OpView, Result, Type};
use gyre_passes::{PassDef, pass};
use gyre_spirv_conversion::{Api, Converter, Lowering, Options, PASS_OPTIONS, Patterns};
use gyre_spirv_dialect::enums::{AddressingModel, MemoryModel};
use gyre_spirv_dialect::{TargetEnv, ops};

/// `--convert-gpu-to-spirv`.
pub static PASS: PassDef = PassDef::new(
    "convert-gpu-to-spirv",
    "Add a spirv.module beside each gpu.module",
    |registry, options| {
        let lowering =
            Lowering::for_pass(registry, options, Patterns::new().with(crate::populate_all))?;
        let options = Options { map_memory_spaces: true, keep_casts: false, ..lowering.options };
        pass(move |ir, root| {
            // The host's launches still name the gpu.module, so it is a copy that is lowered.
            for module in Vec::from_iter(root.walk(ir).skip(1).filter(|op| op.is::<Module>(ir))) {
                let converter = Converter::new(TargetEnv::of(ir, module), options);
                let copy: Op = Cloner::within().clone_op(ir, module, InsertPoint::Before(module));
                lower_module(ir, Module::assume(copy), &lowering, &converter)?;
            }
            Ok(())
        })
    },
)
.with_options(PASS_OPTIONS);

/// Replaces a `gpu.module` by a `spirv.module`, or fails and leaves it as it was.
///
/// Kernels keep their arguments, with the attributes from which their interface is made.
pub fn lower_module(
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
        let lowered = ops::Module::create(&mut ir.builder_before(*module), addressing, memory);
        let name = ir.name(&format!("__spv__{}", module.sym_name(ir).as_str(ir)));
        lowered.set_sym_name(ir, Some(name));
        ir.set_discardable(*lowered, module.discardable(ir));
        ir.move_blocks(module.body(ir), BlockPoint::End(lowered.body(ir)));
        ir.erase_op(*module);
        lowering.lower(ir, *lowered, converter).map(|()| lowered)
    })
}
