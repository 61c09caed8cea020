//! `--convert-to-spirv`.

use gyre_gpu_to_spirv::{expand_all_reduces, lower_module};
use gyre_ir_core::{InsertPoint, Ir, Op, Result};
use gyre_passes::{OptionDef, Pass, PassDef};
use gyre_spirv_conversion::{Lowering, LoweringOptions, Patterns};

use crate::gpu::{converter_for, lower_copy, modules_in};

/// `--convert-to-spirv`, which MLIR calls `--test-convert-to-spirv`.
pub static EVERYTHING: PassDef =
    PassDef::new("convert-to-spirv", "Lower every dialect to SPIR-V", |registry, options| {
        let patterns = Patterns::new().with(crate::populate);
        let choices = LoweringOptions { map_memory_spaces: true, ..LoweringOptions::default() };
        Ok(Box::new(ConvertAll {
            lowering: Lowering::new(registry, patterns, choices),
            unroll: options.flag("run-signature-conversion", true)?
                | options.flag("run-vector-unrolling", true)?,
            copy_modules: options.flag("convert-gpu-modules", false)?,
            nest: options.flag("nest-in-gpu-module", false)?,
        }))
    })
    .with_options(&[
        OptionDef("run-vector-unrolling", "Unroll wide vectors first (default: true)"),
        OptionDef("run-signature-conversion", "The same: only both together turn it off"),
        OptionDef("convert-gpu-modules", "Lower only a copy of each gpu.module"),
        OptionDef("nest-in-gpu-module", "Put each such copy inside its gpu.module"),
    ])
    .reading_resources();

struct ConvertAll {
    lowering: Lowering,
    unroll: bool,
    copy_modules: bool,
    nest: bool,
}

impl Pass for ConvertAll {
    fn run(&self, ir: &mut Ir, root: Op) -> Result {
        let Self { lowering, unroll, copy_modules, nest } = self;
        let modules = modules_in(ir, root);
        if *copy_modules {
            return modules.into_iter().try_for_each(|module| {
                let converter = converter_for(ir, module, lowering);
                let lowered = lower_copy(ir, module, lowering, &converter, *unroll)?;
                if *nest {
                    ir.move_op(*lowered, InsertPoint::start(ir, module.body_block(ir)));
                }
                Ok(())
            });
        }
        if *unroll {
            gyre_unroll_vectors::unroll(ir, root)?;
        }
        for module in modules {
            let converter = converter_for(ir, module, lowering);
            expand_all_reduces(ir, *module, &converter)?;
            lower_module(ir, module, lowering, &converter)?;
        }
        lowering.run(ir, root)
    }
}
