//! Every dialect and every pass of gyre.

use gyre_ir_core::Registry;
use gyre_passes::PassDef;

use crate::passes::{kernels, program, spirv};

/// A registry of every dialect, with all folds and canonicalization patterns.
pub fn registry() -> Registry {
    Registry::new().with(register)
}

pub(crate) fn register(registry: &mut Registry) {
    gyre_arith::register(registry);
    gyre_math::register(registry);
    gyre_index::register(registry);
    gyre_complex::register(registry);
    gyre_func::register(registry);
    gyre_scf::register(registry);
    gyre_memref::register(registry);
    gyre_affine::register(registry);
    gyre_tensor::register(registry);
    gyre_linalg::register(registry);
    gyre_bufferization::register(registry);
    gyre_vector::register(registry);
    gyre_gpu::register(registry);
    gyre_spirv_canonicalize::register(registry);
    registry.attach::<gyre_spirv_dialect::ops::Module>(gyre_gpu::DeviceModule);
    registry.set_advice(crate::absent::ADVICE);
}

/// Every pass, sorted by name.
pub fn passes() -> Vec<&'static PassDef> {
    let mut passes =
        [gyre_passes::PASSES, gyre_spirv_canonicalize::PASSES, gyre_spirv_passes::PASSES].concat();
    passes.extend(gyre_spirv_optimize::PASSES);
    passes.extend(gyre_convert_to_spirv::PASSES);
    passes.extend(gyre_legalize::PASSES);
    passes.extend([program::PASSES, kernels::PASSES, spirv::PASSES].concat());
    passes.extend([
        &gyre_structurize::LIFT_CF_TO_SCF,
        &gyre_arith_to_spirv::PASS,
        &gyre_complex_to_spirv::PASS,
        &gyre_index_to_spirv::PASS,
        &gyre_math_to_spirv::PASS,
        &gyre_ub_to_spirv::PASS,
        &gyre_func_to_spirv::cf::PASS,
        &gyre_func_to_spirv::PASS,
        &gyre_memref_to_spirv::PASS,
        &gyre_memref_to_spirv::MAP_STORAGE_CLASS,
        &gyre_gpu_to_spirv::ATTACH_TARGET,
        &gyre_gpu_to_spirv::TO_BINARY,
    ]);
    let offload = crate::stages::offload_passes(&crate::CompileOptions::default());
    passes.extend(offload.into_iter().map(|(pass, _)| pass));
    passes.sort_by_key(|pass| pass.name);
    passes
}
