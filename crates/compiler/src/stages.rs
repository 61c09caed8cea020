//! The order of all passes, and the way of one module through them.
//!
//! The pipeline is cut where reflection reads the IR, and where lowered and authored modules part
//! or meet.

use gyre_ir_core::{Ir, Op, OpKind, OpView, Registry, Result};
use gyre_legalize::vector::UNROLL_VECTORS;
use gyre_legalize::{HOIST_ALLOCATIONS, INLINE_FUNCTIONS, LOWER_AFFINE, SEQUENCE_LOOPS};
use gyre_passes::{Anchor, Observer, PassDef, Pipeline, PipelineError};
use gyre_spirv_dialect::ops;
use gyre_spirv_optimize::OPTIMIZE;
use gyre_spirv_passes::VariableNames;
use gyre_structurize::LIFT_CF_TO_SCF;

use crate::binary::Origin;
use crate::extensions::{Extensions, Stage};
use crate::options::{Keyword, written_workgroup_size};
use crate::passes::{kernels, program, spirv};
use crate::reflection::{Signatures, declared_entry_points};
use crate::{CompileOptions, Optimization};

/// What leaves a `gpu.module` with only ops that have a lowering. Most modules need none of it.
static LEGALIZE: &[&PassDef] = &[
    &kernels::REFUSE_UNKNOWN,
    &kernels::DROP_ASSERTIONS,
    &kernels::DROP_PREFETCHES,
    #[cfg(feature = "offload")]
    &gyre_schedule_kernels::SCHEDULE_KERNELS,
    &HOIST_ALLOCATIONS,
    &LIFT_CF_TO_SCF,
    &LOWER_AFFINE,
    &SEQUENCE_LOOPS,
    &INLINE_FUNCTIONS,
    // A function that never returns splits the block of its caller.
    &LIFT_CF_TO_SCF,
    &kernels::EXPAND_ALL_REDUCES,
    &UNROLL_VECTORS,
    &kernels::EMULATE_FLOATS,
    &kernels::FLATTEN_BUFFERS,
    &kernels::KEEP_IN_WORDS,
];

/// The parts of the pipeline, in their order.
pub(crate) struct Stages {
    pub(crate) program: Pipeline,
    /// Only for a program without kernels of its own.
    pub(crate) offload: Pipeline,
    /// Only for a program with launches, since it must see all units at once.
    pub(crate) resolve_launches: Pipeline,
    pub(crate) erase_launches: Pipeline,
    pub(crate) target: Pipeline,
    kernels: Pipeline,
    lower: Pipeline,
    bind: Pipeline,
    /// In place of the last three, for a `spirv.module` in the source.
    authored: Pipeline,
    optimize: Pipeline,
    /// Not for an authored module. It follows the optimizer, which leaves `Coherent` buffers alone.
    protect: Pipeline,
    finish: Pipeline,
    /// Only for the binary, and not for the module's text.
    pub(crate) strip: Pipeline,
}

impl Stages {
    pub(crate) fn new(
        registry: &Registry,
        options: &CompileOptions,
        extensions: &Extensions,
    ) -> Result<Self, PipelineError> {
        let pipeline = |passes: &[(&'static PassDef, &str)]| {
            let mut pipeline = Pipeline::new(Anchor::Any);
            for &(def, options) in passes {
                pipeline.create(registry, def, options)?;
            }
            Ok::<_, PipelineError>(pipeline)
        };
        let floats = options.floats.written();
        let for_launches =
            options.aliasing.written() + &written_workgroup_size(options.workgroup_size);

        let mut lower = pipeline(&[(&kernels::MARK_ARGUMENTS, &argument_options(options))])?;
        for def in LEGALIZE {
            lower.create(registry, def, "")?;
        }
        let patterns = extensions.patterns();
        let lowering =
            kernels::lower(registry, patterns, extensions.type_rules.clone(), options.floats)?;
        lower.add_made_with(&kernels::LOWER, &floats, lowering);

        let level = match options.optimization {
            Optimization::On => "",
            Optimization::Off => "only-for-webgpu",
        };
        let optimize = [
            extensions.passes(Stage::Lowered),
            vec![(&spirv::PREPARE_WEBGPU, &*floats), (&OPTIMIZE, level)],
            extensions.passes(Stage::Optimized),
        ];
        let names = options.debug_info.then(|| VariableNames::Source.written());
        let strip = Some((&spirv::DROP_NAMES, "")).filter(|_| !options.debug_info);
        let offload = offload_passes(options);
        let offload = Vec::from_iter(offload.iter().map(|(def, options)| (*def, &**options)));
        Ok(Self {
            program: pipeline(&extensions.passes(Stage::Program))?,
            offload: pipeline(&offload)?,
            resolve_launches: pipeline(&[(&program::RESOLVE_LAUNCHES, &for_launches)])?,
            erase_launches: pipeline(&[(&program::ERASE_LAUNCHES, "")])?,
            target: pipeline(&[(&program::CHOOSE_TARGET, &target_options(options))])?,
            kernels: pipeline(&extensions.passes(Stage::Kernels))?,
            lower,
            bind: pipeline(&[
                (&spirv::BIND_ARGUMENTS, &names.unwrap_or_default()),
                (&spirv::USE_VULKAN_MODEL, ""),
                (&spirv::DECLARE_FLOATS, &floats),
            ])?,
            authored: pipeline(&[(&spirv::COMPLETE_AUTHORED, "")])?,
            optimize: pipeline(&optimize.concat())?,
            protect: pipeline(&[(&spirv::MARK_COHERENT, ""), (&spirv::HIDE_ZEROS, "")])?,
            finish: pipeline(&[
                (&spirv::AVOID_FAULTS, ""),
                (&spirv::ADAPT_TO_WGSL, ""),
                (&spirv::DECLARE_NEEDS, ""),
            ])?,
            strip: pipeline(strip.as_slice())?,
        })
    }

    /// Takes a `gpu.module` or a `spirv.module` that has its target as far as [`Stages::strip`].
    pub(crate) fn run(
        &self,
        ir: &mut Ir,
        source: Op,
        observer: &dyn Observer,
    ) -> Result<(ops::Module, Origin)> {
        let name = source.symbol_name(ir).map(|name| name.as_str(ir).to_owned());
        let offset = source.loc(ir).offset(ir).unwrap_or(0);
        if let Some(module) = source.get::<ops::Module>(ir) {
            self.authored.run_on(ir, source, observer)?;
            let entry_points = declared_entry_points(ir, module);
            for stage in self.after_authored() {
                stage.run_on(ir, source, observer)?;
            }
            return Ok((module, Origin { name, offset, entry_points }));
        }
        let kernels = gyre_gpu::Module::assume(source);
        self.kernels.run_on(ir, source, observer)?;
        let signatures = Signatures::of(ir, kernels);
        self.lower.run_on(ir, source, observer)?;
        let module = ops::Module::assume(source.first_nested(ir).expect("it has been lowered"));
        let entry_points = signatures.place(ir, module);
        for stage in self.after_lowering() {
            stage.run_on(ir, *module, observer)?;
        }
        Ok((module, Origin { name, offset, entry_points }))
    }

    fn after_authored(&self) -> [&Pipeline; 2] {
        [&self.optimize, &self.finish]
    }

    fn after_lowering(&self) -> [&Pipeline; 4] {
        [&self.bind, &self.optimize, &self.protect, &self.finish]
    }

    /// The passes over a `gpu.module`, up to its conversion.
    pub(crate) fn kernel_passes(&self) -> Vec<&'static PassDef> {
        [self.kernels.passes(), self.lower.passes()].concat()
    }

    /// All that happens to a `gpu.module` or a `spirv.module` that has its target.
    pub(crate) fn for_module(&self, module: OpKind) -> Pipeline {
        let joined = |anchor, stages: &[&[&Pipeline]]| {
            let mut pipeline = Pipeline::new(Anchor::Kind(anchor));
            stages.concat().into_iter().for_each(|stage| pipeline.append(stage));
            pipeline
        };
        if module == ops::Module::KIND {
            return joined(module, &[&[&self.authored], &self.after_authored(), &[&self.strip]]);
        }
        let mut pipeline = joined(module, &[&[&self.kernels, &self.lower]]);
        pipeline.nest(joined(ops::Module::KIND, &[&self.after_lowering(), &[&self.strip]]));
        pipeline
    }
}

/// The passes that make launches of the host's bulk work, with their options for any device.
#[cfg_attr(not(feature = "offload"), expect(unused_variables))]
pub(crate) fn offload_passes(options: &CompileOptions) -> Vec<(&'static PassDef, String)> {
    #[cfg(feature = "offload")]
    return crate::offload::passes(options, &Default::default());
    #[cfg(not(feature = "offload"))]
    Vec::new()
}

fn target_options(options: &CompileOptions) -> String {
    let target = options.target.map(|target| format!("target={}", target.name()));
    let driver = options.driver.map(|driver| format!("driver={driver}"));
    Vec::from_iter(target.into_iter().chain(driver)).join(" ")
}

fn argument_options(options: &CompileOptions) -> String {
    let mut text = format!("{} {}", options.aliasing.written(), options.scalars.written());
    if !options.spec_constants.is_empty() {
        let positions = Vec::from_iter(options.spec_constants.iter().map(usize::to_string));
        text += &format!(" spec-constants={}", positions.join(","));
    }
    text + &written_workgroup_size(options.workgroup_size)
}
