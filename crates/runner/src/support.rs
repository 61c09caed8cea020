//! Whether a device can run a kernel.

use ash::vk;
use gyre_vulkan_features::{Feature, required_features};
use rspirv::spirv::{Capability, ExecutionMode};

use crate::adapter::Adapter;
use crate::error::{Error, Limit, Result};
use crate::interface::Interface;
use crate::module::Module;

/// What an open device has. Anything else is refused, since a driver may crash on it.
#[derive(Default)]
pub(crate) struct Support {
    /// The features that are turned on.
    pub features: Vec<Feature>,
    /// The optional capabilities that need no feature.
    pub capabilities: Vec<Capability>,
    /// The execution modes for floats, each with a width that it is there for.
    pub float_controls: Vec<(ExecutionMode, u32)>,
    /// Whether a pipeline can do without robust buffer access.
    pub has_pipeline_robustness: bool,
    /// Whether this is Mesa's CPU driver, which limits the trips and the depth of control flow.
    pub is_llvmpipe: bool,
}

impl Support {
    pub fn check(&self, module: &Module, interface: &Interface) -> Result<()> {
        if let Some(&lacking) = interface.capabilities.iter().find(|&&it| !self.allows(it)) {
            return Err(Error::UnsupportedCapability(lacking));
        }
        for feature in required_features(module.words) {
            if !self.has(feature) {
                return Err(Error::UnsupportedFeature(feature));
            }
        }
        for &(mode, width) in &interface.float_controls {
            if !self.float_controls.contains(&(mode, width)) {
                return Err(match mode {
                    ExecutionMode::SignedZeroInfNanPreserve => {
                        Error::UnsupportedSpecialValues { width }
                    }
                    _ => Error::UnsupportedFloatControl { mode, width },
                });
            }
        }
        Ok(())
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn allows(&self, capability: Capability) -> bool {
        use Capability::*;
        match capability {
            // Every device has these.
            Shader | Matrix | DeviceGroup | InputAttachment | DerivativeControl => true,
            Sampled1D | Image1D | SampledBuffer | ImageBuffer | ImageQuery => true,
            // These are checked where they are used.
            Int64Atomics | ShaderClockKHR => true,
            AtomicFloat16AddEXT | AtomicFloat32AddEXT | AtomicFloat64AddEXT => true,
            AtomicFloat16MinMaxEXT | AtomicFloat32MinMaxEXT | AtomicFloat64MinMaxEXT => true,
            SignedZeroInfNanPreserve | DenormPreserve | DenormFlushToZero => true,
            RoundingModeRTE | RoundingModeRTZ => true,
            _ if let Some(feature) = Feature::for_capability(capability) => self.has(feature),
            _ => self.capabilities.contains(&capability),
        }
    }
}

/// Checks the numbers that a device limits.
pub(crate) fn check_limits(
    Adapter { limits, info, .. }: &Adapter,
    interface: &Interface,
) -> Result<()> {
    let mut invocations = 1_u64;
    for (axis, size) in interface.workgroup_size.into_iter().enumerate() {
        Limit::WorkgroupSize(axis).check(size, limits.max_compute_work_group_size[axis])?;
        invocations = invocations.saturating_mul(size.into());
    }
    Limit::WorkgroupInvocations.check(invocations, limits.max_compute_work_group_invocations)?;
    Limit::WorkgroupMemory
        .check(interface.workgroup_bytes, limits.max_compute_shared_memory_size)?;
    Limit::PushConstantSize.check(interface.push_constant_bytes, limits.max_push_constants_size)?;
    Limit::SetCount.check(u64::from(interface.last_set()) + 1, limits.max_bound_descriptor_sets)?;

    let count = |ty| interface.descriptors.values().filter(|it| it.ty == ty).count() as u64;
    let most_uniform = (limits.max_per_stage_descriptor_uniform_buffers)
        .min(limits.max_descriptor_set_uniform_buffers);
    Limit::BufferCount.check(count(vk::DescriptorType::STORAGE_BUFFER), info.max_buffers)?;
    Limit::BufferCount.check(count(vk::DescriptorType::UNIFORM_BUFFER), most_uniform)?;
    Limit::BufferCount.check(interface.descriptors.len() as u64, limits.max_per_stage_resources)
}
