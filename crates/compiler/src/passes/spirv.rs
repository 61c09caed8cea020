//! The passes over a `spirv.module`. One for an API leaves the modules for other APIs alone.

use gyre_driver_faults::Faults;
use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::{Attr, Function, Ir, Result};
use gyre_passes::{OptionDef, Pass, PassDef, PipelineError, pass_on};
use gyre_spirv_dialect::TargetEnv;
use gyre_spirv_dialect::attrs::{EntryPointAbi, STRIP_NAMES};
use gyre_spirv_dialect::enums::ClientApi::{self, OpenCL, Vulkan, WebGpu};
use gyre_spirv_dialect::ops::Module;
use gyre_spirv_dialect::types::CooperativeMatrixType;
use gyre_spirv_passes::VariableNames;

use super::FLOATS;
use crate::options::Keyword;
use crate::{Floats, UNIFORMS, host, uniforms, workgroup_size};

pub(crate) static PASSES: &[&PassDef] = &[
    &COMPLETE_AUTHORED,
    &BIND_ARGUMENTS,
    &USE_VULKAN_MODEL,
    &DECLARE_FLOATS,
    &PREPARE_WEBGPU,
    &MARK_COHERENT,
    &HIDE_ZEROS,
    &AVOID_FAULTS,
    &ADAPT_TO_WGSL,
    &DECLARE_NEEDS,
    &DROP_NAMES,
];

pub(crate) static COMPLETE_AUTHORED: PassDef = PassDef::new(
    "spirv-complete-authored",
    "Lay out and check a module that was written",
    |_, _| pass_on(gyre_vulkan_rules::complete_authored),
)
.within(Module::KIND);

pub(crate) static BIND_ARGUMENTS: PassDef =
    PassDef::new("spirv-bind-arguments", "Make entry points of lowered kernels", |_, options| {
        let names = VariableNames::read(options)?;
        pass_on(move |ir, module: Module| bind_arguments(ir, module, names))
    })
    .within(Module::KIND)
    .with_options(&[OptionDef(
        "names",
        "What variables are named after: positions (default) or source",
    )]);

pub(crate) static USE_VULKAN_MODEL: PassDef = PassDef::new(
    "spirv-use-vulkan-model",
    "Use Vulkan's memory model if matrices need it",
    |_, _| only_for(Vulkan, gyre_vulkan_rules::use_vulkan_model),
)
.within(Module::KIND)
.only_if(|_, census| census.has_dialect_type::<CooperativeMatrixType>());

pub(crate) static DECLARE_FLOATS: PassDef =
    PassDef::new("spirv-declare-floats", "Ask the driver for IEEE 754's rules", |_, options| {
        let floats = Floats::read(options)?;
        pass_on(move |ir, module: Module| {
            if floats != Floats::Fast {
                let target = TargetEnv::of(ir, *module);
                gyre_vulkan_rules::declare_float_controls(ir, module, &target);
            }
            if floats == Floats::Exact && module.client_api(ir) == OpenCL {
                gyre_opencl_rules::forbid_contraction(ir, module);
            }
        })
    })
    .within(Module::KIND)
    .with_options(&[FLOATS]);

pub(crate) static PREPARE_WEBGPU: PassDef = PassDef::new(
    "webgpu-replace-ops",
    "Replace what WebGPU lacks, before optimizing",
    |_, options| {
        let floats = Floats::read(options)?;
        only_for(WebGpu, move |ir, module| {
            if floats != Floats::Fast {
                gyre_webgpu_rules::compare_bits(ir, module);
            }
            gyre_spirv_passes::prepare_for_webgpu(ir, *module);
        })
    },
)
.within(Module::KIND)
.with_options(&[FLOATS]);

pub(crate) static MARK_COHERENT: PassDef =
    PassDef::new("spirv-mark-coherent", "Decorate the buffers that cross a barrier", |_, _| {
        only_for(Vulkan, gyre_vulkan_rules::mark_coherent_buffers)
    })
    .within(Module::KIND);

pub(crate) static HIDE_ZEROS: PassDef =
    PassDef::new("spirv-hide-zeros", "Keep drivers from simplifying with float zeros", |_, _| {
        pass_on(|ir, module: Module| Faults::of(ir, module).protect_lowered(ir, module))
    })
    .within(Module::KIND);

pub(crate) static AVOID_FAULTS: PassDef =
    PassDef::new("spirv-avoid-faults", "Replace the ops that drivers get wrong", |_, _| {
        pass_on(|ir, module: Module| Faults::of(ir, module).avoid(ir, module))
    })
    .within(Module::KIND);

pub(crate) static ADAPT_TO_WGSL: PassDef =
    PassDef::new("webgpu-adapt-to-wgsl", "Make a module mean the same in WGSL", |_, _| {
        pass_on(|ir, module: Module| {
            if module.client_api(ir) != WebGpu {
                return Ok(());
            }
            gyre_webgpu_rules::keep_roundings(ir, module);
            gyre_webgpu_rules::adapt_to_wgsl(ir, module)
        })
    })
    .within(Module::KIND);

pub(crate) static DECLARE_NEEDS: PassDef =
    PassDef::new("spirv-declare-needs", "Declare or check the version and capabilities", |_, _| {
        pass_on(|ir, module: Module| match module.vce(ir) {
            Some(declared) => gyre_spirv_passes::check_vce(ir, module, declared),
            None => {
                let target = TargetEnv::of(ir, *module);
                gyre_spirv_passes::update_vce(ir, module, &target)
            }
        })
    })
    .within(Module::KIND);

pub(crate) static DROP_NAMES: PassDef =
    PassDef::new("spirv-strip-names", "Mark a module, so that its binary has no names", |_, _| {
        pass_on(|ir, module: Module| ir.set_attr_named(*module, STRIP_NAMES, Some(Attr::UNIT)))
    })
    .within(Module::KIND);

fn bind_arguments(ir: &mut Ir, module: Module, names: VariableNames) -> Result {
    let functions = module.body_block(ir).ops(ir).filter_map(|op| op.get::<Function>(ir));
    let kernels = Vec::from_iter(functions.filter(|it| EntryPointAbi::find(ir, **it).is_some()));
    let api = module.client_api(ir);
    let mut with_uniforms = Vec::new();
    for kernel in kernels {
        if uniforms::are_used(ir, kernel, api) {
            with_uniforms.push(kernel);
        }
        ir.set_attr_named(*kernel, host::GRID, None);
        ir.set_attr_named(*kernel, UNIFORMS, None);
    }
    workgroup_size::leave_to_host(ir, module)?;
    if api == OpenCL {
        gyre_opencl_rules::check_parameters(ir, module)?;
        return gyre_spirv_passes::lower_abi_with(ir, module, names);
    }
    let mut uniform_bindings = Vec::new();
    for kernel in with_uniforms {
        uniform_bindings.push((kernel.sym_name(ir), uniforms::free_binding(ir, kernel)));
    }
    gyre_spirv_passes::lower_abi_with(ir, module, names)?;
    gyre_vulkan_rules::check_bindings(ir, module)?;
    if !uniform_bindings.is_empty() {
        let symbols = SymbolTable::new(ir, *module);
        for (name, binding) in uniform_bindings {
            let kernel = symbols.get(name).expect("an entry point has a function");
            gyre_webgpu_rules::bind_push_constants(ir, &symbols, kernel, uniforms::SET, binding);
        }
    }
    Ok(())
}

/// A pass that leaves the modules for other APIs alone.
fn only_for(
    api: ClientApi,
    run: impl Fn(&mut Ir, Module) + Send + Sync + 'static,
) -> Result<Box<dyn Pass>, PipelineError> {
    pass_on(move |ir, module: Module| {
        if module.client_api(ir) == api {
            run(ir, module);
        }
    })
}
