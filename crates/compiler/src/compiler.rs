//! The way from source text to binaries.

use std::sync::Arc;

use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::{
    Context, Diagnostic, Diagnostics, Ir, Loc, Op, Program, Registry, Result, Source, Unit,
};
use gyre_passes::{Canonicalize, Pass, eliminate_common_subexpressions};
use gyre_rewrite_driver::{GreedyConfig, RegionSimplification};
use gyre_spirv_binary::{WriteOptions, serialize};
use gyre_spirv_conversion::{Api, Converter, Lowering, Options, Patterns};
use gyre_spirv_dialect::attrs::TARGET_ENV;
use gyre_spirv_dialect::enums::ClientApi;
use gyre_spirv_dialect::{TargetEnv, ops};
use rayon::prelude::*;

use crate::prepare::{Steps, prepare};
use crate::{
    CompileOptions, aliasing, bindings, float_controls, interface, launches, memory_model, target,
    webgpu,
};

/// In a unit of more ops than this, each of several modules is worth an IR and a thread of its own.
const LARGE_UNIT: usize = 8_000;

/// The SPIR-V for one `gpu.module` or `spirv.module`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binary {
    /// The module's name. A `spirv.module` may have none.
    pub name: Option<String>,
    /// Where the module starts, as a byte offset into the source text.
    pub offset: usize,
    /// The words.
    pub words: Vec<u32>,
}

impl Binary {
    /// The contents of a `.spv` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }
}

/// Compiles MLIR to SPIR-V.
///
/// It holds only tables of dialects and patterns. Threads can share it, and a compilation leaves
/// nothing behind in it.
pub struct Compiler {
    registry: Arc<Registry>,
    lowering: Lowering,
    canonicalize: Canonicalize,
    options: CompileOptions,
}

impl Default for Compiler {
    fn default() -> Self {
        Self::new()
    }
}

impl Compiler {
    /// A compiler for every dialect of gyre.
    pub fn new() -> Self {
        Self::with_options(CompileOptions::default())
    }

    /// As [`Compiler::new`], with other choices than the default ones.
    pub fn with_options(options: CompileOptions) -> Self {
        let registry = Arc::new(crate::registry());
        let patterns = Patterns::new().with(gyre_gpu_to_spirv::populate_all);
        let choices = Options { fast_math: options.floats.flags(), ..Options::complete() };
        let lowering = Lowering::new(&registry, patterns, choices);

        // The worklist reaches nearly all in one sweep, and the writer merges constants anyway.
        let config = GreedyConfig {
            max_iterations: 1,
            hoist_constants: false,
            regions: RegionSimplification::Disabled,
            ..GreedyConfig::default()
        };
        let mut canonicalize = Canonicalize { config, ..Canonicalize::new(&registry) };
        gyre_spirv_canonicalize::add_unused_memory(&mut canonicalize.patterns);
        gyre_spirv_canonicalize::add_proven_clamps(&mut canonicalize.patterns);
        Self { registry, lowering, canonicalize, options }
    }

    /// One binary for each `gpu.module` and `spirv.module` in a source, in order.
    ///
    /// Modules are compiled in parallel, on the current `rayon` pool. The result is the same for
    /// any number of threads. For input that nests hundreds of levels deep, those threads and the
    /// caller's need a [large stack](gyre_ir_core::STACK_SIZE).
    pub fn compile(&self, source: &Source) -> Result<Vec<Binary>, Diagnostics> {
        let cx = Context::new(Arc::clone(&self.registry));
        let mut program = Program::read(&cx, source, ParseOptions::default())?;
        program.write_out_resources();
        launches::resolve(&mut program)?;
        aliasing::mark_shared_buffers(&mut program);
        let binaries =
            Diagnostics::collect(program.map_units(|unit| self.unit(unit)).into_iter().flatten())?;
        if binaries.is_empty() {
            let error = Diagnostic::new(
                &cx,
                Loc::at(0),
                "there is no gpu.module and no spirv.module to compile",
            );
            return Err(error.into());
        }
        Ok(binaries)
    }

    fn unit(&self, Unit { mut ir, root }: Unit) -> Vec<Result<Binary>> {
        let modules = modules(&ir, root);
        if modules.len() > 1 && ir.live_ops() > LARGE_UNIT {
            let compile_copy = |&module| {
                let mut copy = Unit::copy_of(&ir, module);
                self.module(&mut copy.ir, copy.root, target::of(&ir, module, self.options.target))
            };
            return modules.par_iter().map(compile_copy).collect();
        }
        let compile = |module| {
            let target = target::of(&ir, module, self.options.target);
            self.module(&mut ir, module, target)
        };
        modules.into_iter().map(compile).collect()
    }

    fn module(&self, ir: &mut Ir, source: Op, target: TargetEnv) -> Result<Binary> {
        let name = source.symbol_name(ir).map(|name| name.as_str(ir).to_owned());
        let offset = source.loc(ir).offset(ir).unwrap_or(0);
        ir.set_attr_named(source, TARGET_ENV, Some(ir.attr(target.attr().clone())));
        let options = target::options_for(&target, self.lowering.options);
        let converter = Converter::new(target, options);
        let module = match source.get::<ops::Module>(ir) {
            Some(module) => gyre_spirv_passes::lower_abi(ir, module).map(|()| module)?,
            None => self.lower(ir, gyre_ir_core::OpView::assume(source), &converter)?,
        };
        self.canonicalize.run(ir, *module)?;
        if converter.target().attr().client_api == ClientApi::WebGpu {
            gyre_spirv_passes::prepare_for_webgpu(ir, *module);
            self.canonicalize.run(ir, *module)?;
            webgpu::adapt_to_wgsl(ir, module)?;
        }
        eliminate_common_subexpressions(ir, *module);
        // What a module's author declared is checked, and stays.
        let declared = module.vce(ir);
        gyre_spirv_passes::update_vce(ir, module, converter.target())?;
        if declared.is_some() {
            module.set_vce(ir, declared);
        }
        Ok(Binary { name, offset, words: serialize(ir, module, WriteOptions::default())? })
    }

    fn lower(
        &self,
        ir: &mut Ir,
        source: gyre_gpu::Module,
        converter: &Converter,
    ) -> Result<ops::Module> {
        interface::mark_arguments(ir, source, &self.options, converter.api())?;
        let steps = prepare(ir, source, converter)?;
        let module = gyre_gpu_to_spirv::lower_module(ir, source, &self.lowering, converter)?;
        gyre_spirv_passes::lower_abi(ir, module)?;
        if converter.api() == Api::Vulkan {
            bindings::check(ir, module)?;
        }
        if steps.contains(Steps::USE_VULKAN_MEMORY_MODEL) && converter.api() == Api::Vulkan {
            memory_model::use_vulkan_model(ir, module);
        }
        if self.options.floats != crate::Floats::Fast {
            float_controls::preserve_special_values(ir, module, converter.target());
        }
        Ok(module)
    }
}

/// The outermost modules that become binaries. All else, such as the host's code, is left out.
fn modules(ir: &Ir, root: Op) -> Vec<Op> {
    let is_module = |op: &Op| op.is::<gyre_gpu::Module>(ir) || op.is::<ops::Module>(ir);
    launches::host_ops(ir, root).filter(is_module).collect()
}
