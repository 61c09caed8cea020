//! The passes for one dialect that lower the dialects which it builds on as well.

use gyre_ir_core::Dialect;
use gyre_passes::{Pass, PassDef, pass};
use gyre_scf_to_spirv::structure_regions;
use gyre_spirv_conversion::{Lowering, PASS_OPTIONS, Patterns};

/// `--convert-scf-to-spirv`.
pub static SCF: PassDef = PassDef::new(
    "convert-scf-to-spirv",
    "Lower scf to SPIR-V, and func, arith, index and memref with it",
    |registry, options| {
        let patterns = Patterns::new()
            .with(gyre_scf_to_spirv::populate)
            .with(gyre_func_to_spirv::populate)
            .with(gyre_arith_to_spirv::populate)
            .with(gyre_index_to_spirv::populate)
            .with(gyre_memref_to_spirv::populate);
        let lowering = Lowering::for_pass(registry, options, patterns)?;
        pass(move |ir, op| structure_regions(ir, op).and_then(|()| lowering.run(ir, op)))
    },
)
.with_options(PASS_OPTIONS)
.on_parts_unless(gyre_memref_to_spirv::adds_global);

/// `--convert-vector-to-spirv`.
pub static VECTOR: PassDef =
    PassDef::new("convert-vector-to-spirv", "Lower vector to SPIR-V", |registry, options| {
        static HELPERS: [&Dialect; 3] =
            [&gyre_arith::DIALECT, &gyre_math::DIALECT, &gyre_memref::DIALECT];
        let patterns = Patterns::new()
            .with(gyre_vector_to_spirv::populate)
            .with(gyre_arith_to_spirv::populate)
            .with(gyre_math_to_spirv::populate)
            .with(gyre_ub_to_spirv::populate)
            .with(gyre_memref_to_spirv::populate);
        let lowering = Lowering::for_pass(registry, options, patterns)?;
        Ok(Box::new(Lowering { helpers: &HELPERS, ..lowering }))
    })
    .with_options(PASS_OPTIONS)
    .on_parts();

/// `--convert-tensor-to-spirv`, which also lowers `arith` and `func`, where tensors come from.
pub static TENSOR: PassDef =
    PassDef::new("convert-tensor-to-spirv", "Lower tensor to SPIR-V", |registry, options| {
        let patterns = Patterns::new()
            .with(gyre_arith_to_spirv::populate)
            .with(gyre_func_to_spirv::populate)
            .with(gyre_tensor_to_spirv::populate);
        Ok(Box::new(Lowering::for_pass(registry, options, patterns)?))
    })
    .with_options(PASS_OPTIONS)
    .reading_resources()
    .on_parts();
