//! The way of one module to its binary.

use gyre_driver_faults as faults;
use gyre_ir_core::{Ir, Op, OpView, Registry, Result, Source};
use gyre_spirv_conversion::{Api, Converter, Lowering, Options, Patterns};
use gyre_spirv_dialect::attrs::TARGET_ENV;
use gyre_spirv_dialect::enums::ExecutionMode;
use gyre_spirv_dialect::{TargetEnv, ops};
use gyre_spirv_optimize::{Buffers, Optimizer};

use crate::binary::Origin;
use crate::prepare::{Steps, prepare};
use crate::reflection::{Signatures, declared_entry_points};
use crate::{Binary, CompileOptions, Floats, Optimization, interface, target, uniforms};

pub(crate) struct Pipeline {
    lowering: Lowering,
    optimizer: Optimizer,
    pub(crate) options: CompileOptions,
}

impl Pipeline {
    pub(crate) fn new(registry: &Registry, options: CompileOptions) -> Self {
        let patterns = Patterns::new().with(gyre_convert_to_spirv::populate);
        let choices = Options { fast_math: options.floats.flags(), ..Options::complete() };
        let lowering = Lowering::new(registry, patterns, choices);
        let optimizer = Optimizer::new(registry);
        Self { lowering, optimizer, options }
    }

    /// The target of a module, which the ops around it may state.
    pub(crate) fn target(&self, ir: &Ir, module: Op) -> TargetEnv {
        target::of(ir, module, self.options.target)
    }

    /// Compiles a `gpu.module` or a `spirv.module`, in place.
    pub(crate) fn run(
        &self,
        ir: &mut Ir,
        source: Op,
        target: TargetEnv,
        text: Option<&Source>,
    ) -> Result<Binary> {
        let name = source.symbol_name(ir).map(|name| name.as_str(ir).to_owned());
        let offset = source.loc(ir).offset(ir).unwrap_or(0);
        let mut origin = Origin { source: text, name, offset, entry_points: Vec::new() };
        ir.set_attr_named(source, TARGET_ENV, Some(ir.attr(target.attr().clone())));
        let options = target::options_for(&target, self.lowering.options);
        let widen_narrow_integers = faults::vulkan::needs_wide_integers(&target);
        let options = Options { widen_narrow_integers, ..options };
        let converter = Converter::new(target, options);
        let is_lowered = !source.is::<ops::Module>(ir);
        let module = match source.get::<ops::Module>(ir) {
            Some(module) => {
                gyre_vulkan_rules::complete_authored(ir, module)?;
                origin.entry_points = declared_entry_points(ir, module);
                module
            }
            None => self.lower(ir, OpView::assume(source), &converter, &mut origin)?,
        };
        if converter.is_webgpu() {
            if self.options.floats != Floats::Fast {
                gyre_webgpu_rules::compare_bits(ir, module);
            }
            gyre_spirv_passes::prepare_for_webgpu(ir, *module);
            // The steps above leave much to fold, and WGSL refuses what overflows unfolded.
            self.optimizer.run(ir, module, Buffers::Keep);
        } else if self.options.optimization == Optimization::On {
            self.optimizer.run(ir, module, Buffers::Adapt);
        }
        // This comes after the optimizer, which leaves a `Coherent` buffer alone.
        if is_lowered && !converter.is_webgpu() {
            gyre_vulkan_rules::mark_coherent_buffers(ir, module);
        }
        if is_lowered
            && (converter.is_webgpu()
                || module.declares(ir, ExecutionMode::SignedZeroInfNanPreserve))
        {
            faults::hidden_zeros::hide(ir, module);
        }
        match converter.api() {
            Api::Vulkan => faults::vulkan::work_around(ir, module),
            Api::OpenCl => faults::opencl::work_around(ir, module),
        }
        if converter.is_webgpu() {
            gyre_webgpu_rules::keep_roundings(ir, module);
            gyre_webgpu_rules::adapt_to_wgsl(ir, module)?;
        }
        // What a module's author declared is checked, and stays.
        match module.vce(ir) {
            Some(declared) => gyre_spirv_passes::check_vce(ir, module, declared)?,
            None => gyre_spirv_passes::update_vce(ir, module, converter.target())?,
        }
        Binary::write(ir, module, origin, &self.options)
    }

    fn lower(
        &self,
        ir: &mut Ir,
        source: gyre_gpu::Module,
        converter: &Converter,
        origin: &mut Origin,
    ) -> Result<ops::Module> {
        let signatures = Signatures::of(ir, source, origin.source, converter);
        interface::mark_arguments(ir, source, &self.options, converter)?;
        let steps = prepare(ir, source, converter)?;
        let module = gyre_gpu_to_spirv::lower_module(ir, source, &self.lowering, converter)?;
        origin.entry_points = signatures.place(ir, module, converter.api());
        if converter.api() == Api::OpenCl {
            gyre_opencl_rules::check_parameters(ir, module)?;
        }
        gyre_spirv_passes::lower_abi(ir, module)?;
        if converter.api() == Api::Vulkan {
            gyre_vulkan_rules::check_bindings(ir, module)?;
        }
        if steps.contains(Steps::USE_VULKAN_MEMORY_MODEL) && converter.api() == Api::Vulkan {
            gyre_vulkan_rules::use_vulkan_model(ir, module);
        }
        if self.options.floats != Floats::Fast {
            gyre_vulkan_rules::declare_float_controls(ir, module, converter.target());
        }
        if converter.api() == Api::OpenCl && self.options.floats == Floats::Exact {
            gyre_opencl_rules::forbid_contraction(ir, module);
        }
        if converter.is_webgpu() {
            uniforms::replace_push_constants(ir, module, &mut origin.entry_points);
        }
        Ok(module)
    }
}
