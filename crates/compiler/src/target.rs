//! Which target a module is compiled for.

use std::fmt;
use std::str::FromStr;

use gyre_driver_faults::{Driver, Faults, NARROW_INTEGERS};
use gyre_ir_core::{Ir, Op, UnknownKeyword};
use gyre_spirv_conversion::{Converter, IndexWidth, LoweringOptions};
use gyre_spirv_dialect::attrs::{TargetEnvAttr, Vce};
use gyre_spirv_dialect::enums::Capability::{self, *};
use gyre_spirv_dialect::enums::Extension::{self, *};
use gyre_spirv_dialect::enums::{ClientApi, Version};
use gyre_spirv_dialect::{TargetEnv, ops};

use crate::Floats;

/// An API with the optional features that kernels use. A binary declares only those that it needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    /// Vulkan 1.0, with SPIR-V 1.0. It has no subgroups.
    Vulkan1_0,
    /// Vulkan 1.1, with SPIR-V up to 1.3.
    #[default]
    Vulkan1_1,
    /// Vulkan 1.2, with SPIR-V up to 1.5.
    Vulkan1_2,
    /// Vulkan 1.3, with SPIR-V up to 1.6.
    Vulkan1_3,
    /// OpenCL 2.2, with 64-bit addresses.
    OpenCl,
    /// The part of Vulkan's SPIR-V that translates to WGSL: 32-bit numbers and no extras.
    WebGpu,
}

const NUMBERS: &[Capability] = &[Int8, Int16, Int64, Int64Atomics, Float16, Float64];

const VULKAN: &[Capability] = &[
    Shader,
    StorageBuffer8BitAccess,
    StorageBuffer16BitAccess,
    VariablePointers,
    SignedZeroInfNanPreserve,
    RoundingModeRTE,
];

const VULKAN_EXTENSIONS: &[Extension] = &[
    KHR_storage_buffer_storage_class,
    KHR_8bit_storage,
    KHR_16bit_storage,
    KHR_variable_pointers,
    KHR_float_controls,
    KHR_non_semantic_info,
];

const SUBGROUPS: &[Capability] = &[
    GroupNonUniformArithmetic,
    GroupNonUniformBallot,
    GroupNonUniformClustered,
    GroupNonUniformShuffle,
    GroupNonUniformShuffleRelative,
    GroupNonUniformVote,
];

const MATRICES: &[Capability] = &[CooperativeMatrixKHR, VulkanMemoryModel];

impl Target {
    /// Every target.
    pub const ALL: [Self; 6] = [
        Self::Vulkan1_0,
        Self::Vulkan1_1,
        Self::Vulkan1_2,
        Self::Vulkan1_3,
        Self::OpenCl,
        Self::WebGpu,
    ];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        ["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "opencl", "webgpu"][self as usize]
    }

    /// The target with a [name](Target::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|target| target.name() == name)
    }

    fn attr(self) -> TargetEnvAttr {
        let env = |client_api, version, capabilities: &[&[_]], extensions: &[&[_]]| {
            let (capabilities, extensions) = (capabilities.concat(), extensions.concat());
            TargetEnvAttr { client_api, ..Vce { version, capabilities, extensions }.into() }
        };
        let vulkan_with_subgroups = |version| {
            let extensions =
                [VULKAN_EXTENSIONS, &[KHR_cooperative_matrix, KHR_vulkan_memory_model]];
            env(ClientApi::Vulkan, version, &[VULKAN, NUMBERS, SUBGROUPS, MATRICES], &extensions)
        };
        match self {
            Self::Vulkan1_0 => {
                env(ClientApi::Vulkan, Version::V1_0, &[VULKAN, NUMBERS], &[VULKAN_EXTENSIONS])
            }
            Self::Vulkan1_1 => vulkan_with_subgroups(Version::V1_3),
            Self::Vulkan1_2 => vulkan_with_subgroups(Version::V1_5),
            Self::Vulkan1_3 => vulkan_with_subgroups(Version::V1_6),
            Self::OpenCl => {
                env(ClientApi::OpenCL, Version::V1_2, &[&[Kernel, Addresses, Groups], NUMBERS], &[])
            }
            Self::WebGpu => {
                let extensions = [&[KHR_storage_buffer_storage_class][..]];
                env(ClientApi::WebGpu, Version::V1_3, &[&[Shader]], &extensions)
            }
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Target {
    type Err = UnknownKeyword;

    fn from_str(name: &str) -> Result<Self, UnknownKeyword> {
        Self::named(name)
            .ok_or_else(|| UnknownKeyword::new(name, "target", Self::ALL.map(Self::name)))
    }
}

/// The target of a module. A `spirv.module` that declares what it needs keeps that. Otherwise it
/// is the user's choice, or the module's own, or that of a module around it, or the default.
pub(crate) fn of(ir: &Ir, module: Op, chosen: Option<Target>) -> TargetEnvAttr {
    if let Some(required) = module.get::<ops::Module>(ir).and_then(|module| module.vce(ir)) {
        return required.into();
    }
    let named = gyre_gpu_to_spirv::stated_target(ir, module).filter(|_| chosen.is_none());
    named.cloned().unwrap_or_else(|| chosen.unwrap_or_default().attr())
}

/// The converter for a module's target. On OpenCL, `index` is as wide as an address can be.
pub(crate) fn converter(ir: &Ir, module: Op, floats: Floats) -> Converter {
    let target = TargetEnv::of(ir, module);
    let has_wide_addresses = target.has(Kernel) && target.has(Int64);
    let options = LoweringOptions {
        index_width: if has_wide_addresses { IndexWidth::Bits64 } else { IndexWidth::Bits32 },
        widen_narrow_integers: faults(ir, module, &target).contains(&NARROW_INTEGERS),
        fast_math: floats.flags(),
        ..LoweringOptions::complete()
    };
    Converter::new(target, options)
}

/// The faults of the drivers that a module may run on, before it is lowered.
fn faults(ir: &Ir, module: Op, target: &TargetEnv) -> Faults {
    let api = match target.attr().client_api {
        _ if target.has(Kernel) => ClientApi::OpenCL,
        ClientApi::WebGpu => ClientApi::WebGpu,
        _ => ClientApi::Vulkan,
    };
    Faults::new(api, Driver::of(ir, module))
}
