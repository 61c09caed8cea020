//! The passes over a `gpu.module` that depend on its target.

use gyre_cf::Assert;
use gyre_gpu::{AllReduce, Module};
use gyre_ir_core::builtin::Unregistered;
use gyre_ir_core::{Ir, Op, OpKind, Registry, Result};
use gyre_memref::{AtomicRmw, GenericAtomicRmw, Prefetch};
use gyre_passes::{OptionDef, Pass, PassDef, PassResult, PipelineError, pass, pass_on};
use gyre_spirv_conversion::{Converter, Lowering, LoweringOptions, Patterns, TypeRule};

use super::{ALIASING, FLOATS};
use crate::options::{Keyword, WORKGROUP_SIZE, read_workgroup_size};
use crate::{Aliasing, CompileOptions, Floats, Scalars, absent, interface, target};

pub(crate) static PASSES: &[&PassDef] = &[
    &MARK_ARGUMENTS,
    &REFUSE_UNKNOWN,
    &DROP_ASSERTIONS,
    &DROP_PREFETCHES,
    &EXPAND_ALL_REDUCES,
    &EMULATE_FLOATS,
    &FLATTEN_BUFFERS,
    &KEEP_IN_WORDS,
    &LOWER,
];

pub(crate) static MARK_ARGUMENTS: PassDef = PassDef::new(
    "gpu-mark-arguments",
    "Say on each argument how the host passes it",
    |_, given| {
        let mut options = CompileOptions {
            aliasing: Aliasing::read(given)?,
            scalars: Scalars::read(given)?,
            workgroup_size: read_workgroup_size(given)?,
            ..CompileOptions::default()
        };
        for text in given.list("spec-constants") {
            let position = text.parse().map_err(|_| given.invalid("spec-constants", "numbers"))?;
            options.spec_constants.push(position);
        }
        with_converter(move |ir, module, converter| {
            interface::mark_arguments(ir, module, &options, converter)
        })
    },
)
.within(Module::KIND)
.with_options(&[
    ALIASING,
    OptionDef("scalars", "How scalars are passed: buffers (default) or push-constants"),
    OptionDef("spec-constants", "The positions of the arguments to specialize"),
    WORKGROUP_SIZE,
]);

pub(crate) static REFUSE_UNKNOWN: PassDef =
    PassDef::new("gpu-refuse-unknown", "Fail at an op or a memory space of no dialect", |_, _| {
        pass(|ir, module| absent::refuse_unknown(ir, module))
    })
    .within(Module::KIND)
    .only_if(|ir, census| {
        census.has(&[Unregistered::KIND])
            || census.has_type(|ty| absent::is_in_unknown_space(ir, ty))
    });

/// An invocation has no way to stop the program.
pub(crate) static DROP_ASSERTIONS: PassDef =
    PassDef::new("gpu-drop-assertions", "Erase each cf.assert", |_, _| {
        pass(|ir, module| erase_all(ir, module, Assert::KIND))
    })
    .within(Module::KIND)
    .only_if(|_, census| census.has(&[Assert::KIND]));

pub(crate) static DROP_PREFETCHES: PassDef =
    PassDef::new("gpu-drop-prefetches", "Erase each memref.prefetch", |_, _| {
        pass(|ir, module| erase_all(ir, module, Prefetch::KIND))
    })
    .within(Module::KIND)
    .only_if(|_, census| census.has(&[Prefetch::KIND]));

fn erase_all(ir: &mut Ir, root: Op, kind: OpKind) {
    for op in Vec::from_iter(root.walk(ir).filter(|op| op.kind(ir) == kind)) {
        ir.erase_op(op);
    }
}

pub(crate) static EXPAND_ALL_REDUCES: PassDef = PassDef::new(
    "gpu-expand-all-reduces",
    "Reduce through workgroup memory where needed",
    |_, _| {
        with_converter(|ir, module, converter| {
            gyre_gpu_to_spirv::expand_all_reduces(ir, *module, converter)
        })
    },
)
.within(Module::KIND)
.only_if(|_, census| census.has(&[AllReduce::KIND]));

pub(crate) static EMULATE_FLOATS: PassDef = PassDef::new(
    "gpu-emulate-floats",
    "Keep the floats that the target lacks in integers",
    |_, _| {
        with_converter(|ir, module, converter| {
            gyre_legalize::emulate_floats(ir, *module, &|ir, ty| {
                converter.check_native(ir, ty, None)
            })
        })
    },
)
.within(Module::KIND)
.only_if(|ir, census| census.has_type(|ty| gyre_legalize::narrow_float_in(ir, ty).is_some()));

pub(crate) static FLATTEN_BUFFERS: PassDef = PassDef::new(
    "gpu-flatten-buffers",
    "Make each access name its buffer and one index",
    |_, _| with_converter(interface::flatten_buffers),
)
.within(Module::KIND)
.only_if(gyre_legalize::has_buffers_to_flatten);

const UPDATES: [OpKind; 2] = [AtomicRmw::KIND, GenericAtomicRmw::KIND];

pub(crate) static KEEP_IN_WORDS: PassDef = PassDef::new(
    "gpu-keep-in-words",
    "Hold buffers that need compare-exchange in integers",
    |_, _| {
        with_converter(|ir, module, converter| {
            gyre_memref_to_spirv::keep_in_words(ir, *module, converter);
        })
    },
)
.within(Module::KIND)
.only_if(|_, census| census.has(&UPDATES));

pub(crate) static LOWER: PassDef = PassDef::new(
    "gpu-lower-module",
    "Replace a module's ops by a spirv.module",
    |registry, options| {
        let patterns = Patterns::new().with(gyre_convert_to_spirv::populate);
        lower(registry, patterns, Vec::new(), Floats::read(options)?)
    },
)
.within(Module::KIND)
.with_options(&[FLOATS]);

/// [`LOWER`], with any patterns and type rules.
pub(crate) fn lower(
    registry: &Registry,
    patterns: Patterns,
    type_rules: Vec<TypeRule>,
    floats: Floats,
) -> Result<Box<dyn Pass>, PipelineError> {
    let lowering = Lowering::new(registry, patterns, LoweringOptions::complete());
    pass_on(move |ir, module: Module| {
        let converter = target::converter(ir, *module, floats).with_type_rules(type_rules.clone());
        gyre_gpu_to_spirv::lower_inside(ir, module, &lowering, &converter).map(drop)
    })
}

/// A pass that asks what its module's target has.
fn with_converter<R: PassResult>(
    run: impl Fn(&mut Ir, Module, &Converter) -> R + Send + Sync + 'static,
) -> Result<Box<dyn Pass>, PipelineError> {
    pass_on(move |ir, module: Module| {
        let converter = target::converter(ir, *module, Floats::Exact);
        run(ir, module, &converter)
    })
}
