//! Which target a module is compiled for.

use gyre_ir_core::{Ir, Op};
use gyre_spirv_dialect::attrs::{TargetEnvAttr, Vce};
use gyre_spirv_dialect::enums::{Capability, Extension, Version};
use gyre_spirv_dialect::{TargetEnv, ops};

/// The target of a `gpu.module` or a `spirv.module`: its own, or that of a module around it, or
/// else [the default](vulkan_1_1).
pub(crate) fn of(ir: &Ir, module: Op) -> TargetEnv {
    let listed = module.get::<gyre_gpu::Module>(ir).and_then(|module| module.targets(ir));
    let own = listed.into_iter().flatten().find_map(|target| target.get::<TargetEnvAttr>(ir));
    match (
        module.get::<ops::Module>(ir).and_then(|module| module.vce(ir)),
        own.or(TargetEnvAttr::find(ir, module)),
    ) {
        (Some(required), _) => TargetEnv::new(required),
        (None, Some(target)) => TargetEnv::new(target.clone()),
        (None, None) => TargetEnv::new(vulkan_1_1()),
    }
}

/// Vulkan 1.1 with the optional features that kernels use. A binary declares those that it needs.
fn vulkan_1_1() -> Vce {
    use Capability::*;
    let capabilities = vec![
        Shader,
        Int8,
        Int16,
        Int64,
        Int64Atomics,
        Float16,
        Float64,
        StorageBuffer8BitAccess,
        StorageBuffer16BitAccess,
        VariablePointers,
        SignedZeroInfNanPreserve,
        GroupNonUniformArithmetic,
        GroupNonUniformBallot,
        GroupNonUniformClustered,
        GroupNonUniformShuffle,
        GroupNonUniformShuffleRelative,
        GroupNonUniformVote,
    ];
    let extensions = vec![Extension::KHR_8bit_storage, Extension::KHR_float_controls];
    Vce { version: Version::V1_3, capabilities, extensions }
}
