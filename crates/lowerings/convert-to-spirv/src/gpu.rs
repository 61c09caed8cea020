//! `--convert-gpu-to-spirv`.

use gyre_gpu::{Func, Module};
use gyre_gpu_to_spirv::{expand_all_reduces, lower_module, stated_target};
use gyre_ir_core::{Attr, Cloner, InsertPoint, Ir, Op, OpView, Result};
use gyre_passes::{PassDef, pass};
use gyre_spirv_conversion::{Api, Converter, Lowering, LoweringOptions, PASS_OPTIONS, Patterns};
use gyre_spirv_dialect::attrs::TargetEnvAttr;
use gyre_spirv_dialect::enums::Extension;
use gyre_spirv_dialect::{TargetEnv, ops};

/// `--convert-gpu-to-spirv`.
pub static GPU: PassDef = PassDef::new(
    "convert-gpu-to-spirv",
    "Add a spirv.module beside each gpu.module",
    |registry, options| {
        let lowering =
            Lowering::for_pass(registry, options, Patterns::new().with(crate::populate))?;
        pass(move |ir, root| {
            modules_in(ir, root).into_iter().try_for_each(|module| {
                let converter = converter_for(ir, module, &lowering);
                let lowered = lower_copy(ir, module, &lowering, &converter, false)?;
                if converter.api() == Api::OpenCl {
                    replace_kernels(ir, module, lowered);
                }
                Ok(())
            })
        })
    },
)
.with_options(PASS_OPTIONS)
.reading_resources()
.on_parts();

pub(crate) fn modules_in(ir: &Ir, root: Op) -> Vec<Module> {
    root.walk(ir).skip(1).filter_map(|op| op.get(ir)).collect()
}

/// Where no target is stated, it is the least one that can pass buffers to a kernel.
pub(crate) fn converter_for(ir: &Ir, module: Module, lowering: &Lowering) -> Converter {
    let target = stated_target(ir, *module).cloned().unwrap_or_else(|| {
        let mut least = TargetEnvAttr::default();
        least.vce.extensions.push(Extension::KHR_storage_buffer_storage_class);
        least
    });
    let options =
        LoweringOptions { map_memory_spaces: true, keep_casts: false, ..lowering.options };
    Converter::new(TargetEnv::new(target), options)
}

/// The host's launches still name the `gpu.module`, so it is a copy that is lowered.
pub(crate) fn lower_copy(
    ir: &mut Ir,
    module: Module,
    lowering: &Lowering,
    converter: &Converter,
    unroll: bool,
) -> Result<ops::Module> {
    let copy = Cloner::within().clone_op(ir, *module, InsertPoint::Before(*module));
    expand_all_reduces(ir, copy, converter)?;
    if unroll {
        gyre_unroll_vectors::unroll(ir, copy)?;
    }
    lower_module(ir, Module::assume(copy), lowering, converter)
}

/// For OpenCL the result goes inside the module, where `--gpu-module-to-binary` looks for it.
fn replace_kernels(ir: &mut Ir, module: Module, lowered: ops::Module) {
    let body = module.body_block(ir);
    let functions = body.ops(ir).filter_map(|op| op.get::<Func>(ir));
    for kernel in Vec::from_iter(functions.filter(|function| function.kernel(ir))) {
        replace_by_stub(ir, kernel);
    }
    ir.move_op(*lowered, InsertPoint::start(ir, body));
}

/// Leaves of a kernel only what a launch needs: its name and its signature.
fn replace_by_stub(ir: &mut Ir, kernel: Func) {
    let name = kernel.sym_name(ir);
    let signature = kernel.as_function().signature(ir).clone();
    let inputs = signature.inputs.clone();
    let b = &mut ir.builder_before(*kernel);
    let stub = gyre_func::Func::create(b, name, signature);
    b.set_attr_named(*stub, gyre_gpu::KERNEL_MARK, Some(Attr::UNIT));
    let body = stub.body(b);
    b.at = InsertPoint::End(b.append_block(body, &inputs));
    gyre_func::Return::create(b, &[]);
    b.erase_op(*kernel);
}
