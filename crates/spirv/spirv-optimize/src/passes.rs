//! Each optimization as a pass.

use gyre_ir_core::{Ir, OpView};
use gyre_passes::{OptionDef, PassDef, pass};
use gyre_rewrite_driver::sweep;
use gyre_spirv_dialect::enums::ClientApi;
use gyre_spirv_dialect::ops::Module;

use crate::{Buffers, Control, Loads, Optimizer, Ranges, Survey};
use crate::{dead_code, decorate, expose_loads, promote, unroll, vectorize};

/// Declares a pass that surveys a module, optimizes it, and erases what that has left unused.
macro_rules! optimization {
    ($name:literal, $summary:literal, $run:expr) => {
        &PassDef::new($name, $summary, |_, _| {
            let run: fn(&mut Ir, Module, &Survey) = $run;
            pass(move |ir, op| {
                let survey = Survey::of(ir, Module::assume(op));
                run(ir, Module::assume(op), &survey);
                dead_code::erase_dead_code(ir, op);
                Ok(())
            })
        })
        .on(Module::KIND)
        .within_own_op()
    };
}

/// `--spirv-optimize`.
pub static OPTIMIZE: PassDef = PassDef::new(
    "spirv-optimize",
    "Run every optimization, as `compile` does",
    |registry, options| {
        let optimizer = Optimizer::new(registry);
        let only_for_webgpu = options.flag("only-for-webgpu", false)?;
        pass(move |ir, op| {
            let module = Module::assume(op);
            if module.client_api(ir) == ClientApi::WebGpu {
                optimizer.run(ir, module, Buffers::Keep);
            } else if !only_for_webgpu {
                optimizer.run(ir, module, Buffers::Adapt);
            }
            Ok(())
        })
    },
)
.with_options(&[OptionDef(
    "only-for-webgpu",
    "Leave other modules alone. WGSL refuses constants that overflow, unless they are folded",
)])
.on(Module::KIND)
.within_own_op();

/// `--spirv-optimize`, and each of its steps.
pub static PASSES: &[&PassDef] = &[
    &OPTIMIZE,
    optimization!(
        "spirv-simplify-integers",
        "Simplify arithmetic and comparisons by the ranges of their operands",
        |ir, module, survey| sweep(ir, *module, Ranges::new(survey))
    ),
    optimization!(
        "spirv-forward-loads",
        "Replace a load by the value that was last loaded or stored there",
        |ir, module, survey| sweep(ir, *module, Loads::new(survey))
    ),
    optimization!(
        "spirv-simplify-control-flow",
        "Remove decided branches and needless phis, and turn small selections into Select",
        |ir, module, _| sweep(ir, *module, Control)
    ),
    optimization!(
        "spirv-promote-variables",
        "Turn variables, and arrays with constant indices, into values",
        |ir, _, survey| _ = promote::promote_variables(ir, survey)
    ),
    optimization!(
        "spirv-expose-loads",
        "Unroll the small loops whose loads from aliased buffers can then be merged",
        |ir, _, survey| _ = expose_loads::unroll_to_merge_loads(ir, survey)
    ),
    optimization!(
        "spirv-merge-accesses",
        "Merge loads and stores of adjacent elements into those of vectors",
        |ir, _, survey| _ = vectorize::merge_accesses(ir, survey)
    ),
    optimization!(
        "spirv-unroll-loops",
        "Ask the driver to unroll small loops with constant bounds",
        |ir, _, survey| unroll::mark_small_loops(ir, survey)
    ),
    optimization!(
        "spirv-decorate-buffers",
        "Decorate the buffers that are only read with NonWritable and Restrict",
        |ir, _, survey| decorate::decorate_buffers(ir, survey)
    ),
    optimization!(
        "spirv-erase-dead-code",
        "Erase unused ops, loads, phis and results of constructs",
        |_, _, _| {}
    ),
];
