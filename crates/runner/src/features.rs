//! Creating a logical device with every optional feature that compute kernels use.

use std::ffi::CStr;

use ash::vk::SubgroupFeatureFlags as Subgroup;
use ash::{ext, khr, vk};
use gyre_vulkan_features::Feature::*;
use rspirv::spirv::{Capability, ExecutionMode};

use crate::Version;
use crate::adapter::Adapter;
use crate::error::{Result, failed};
use crate::instance::{Instance, has_extension};
use crate::support::Support;

/// The Vulkan version whose core includes an extension, if the runner uses such a version.
type CoreSince = Option<Version>;

const CORE_1_2: CoreSince = Some(Version::new(1, 2));
const CORE_1_3: CoreSince = Some(Version::new(1, 3));
const NOT_CORE: CoreSince = None;

/// The extensions of one device: those it has, and those chosen so far.
struct Extensions {
    vulkan: Version,
    available: Vec<vk::ExtensionProperties>,
    enabled: Vec<&'static CStr>,
}

impl Extensions {
    /// Turns an extension on unless it is in the core, and says whether the device has it.
    fn enable(&mut self, name: &'static CStr, core: CoreSince) -> bool {
        if core.is_some_and(|since| self.vulkan >= since) {
            return true;
        }
        let available = has_extension(&self.available, name);
        if available && !self.enabled.contains(&name) {
            self.enabled.push(name);
        }
        available
    }
}

/// Creates a device with one compute queue.
///
/// `adapter` must come from `instance`.
pub(crate) fn create_device(
    instance: &Instance,
    adapter: &Adapter,
) -> Result<(ash::Device, Support)> {
    let available = adapter.extensions.clone();
    let mut extensions = Extensions { vulkan: adapter.info.vulkan, available, enabled: Vec::new() };
    // Vulkan requires this one to be enabled wherever it exists.
    extensions.enable(khr::portability_subset::NAME, NOT_CORE);
    extensions.enable(khr::shader_non_semantic_info::NAME, CORE_1_3);
    let mut support = properties(instance, adapter, &mut extensions);

    let mut storage16 = vk::PhysicalDevice16BitStorageFeatures::default();
    let mut pointers = vk::PhysicalDeviceVariablePointersFeatures::default();
    let mut features =
        vk::PhysicalDeviceFeatures2::default().push_next(&mut storage16).push_next(&mut pointers);

    /// Declares each feature structure, and chains it if the device has its extension.
    macro_rules! chain {
        ($($name:ident: $features:ident, $vendor:ident::$extension:ident, $core:ident;)*) => {$(
            let mut $name = vk::$features::default();
            if extensions.enable($vendor::$extension::NAME, $core) {
                features = features.push_next(&mut $name);
            }
        )*};
    }
    chain! {
        storage8: PhysicalDevice8BitStorageFeatures, khr::_8bit_storage, CORE_1_2;
        narrow: PhysicalDeviceShaderFloat16Int8Features, khr::shader_float16_int8, CORE_1_2;
        atomic64: PhysicalDeviceShaderAtomicInt64Features, khr::shader_atomic_int64, CORE_1_2;
        layout: PhysicalDeviceScalarBlockLayoutFeatures, ext::scalar_block_layout, CORE_1_2;
        uniform_layout: PhysicalDeviceUniformBufferStandardLayoutFeatures,
            khr::uniform_buffer_standard_layout, CORE_1_2;
        subgroup_types: PhysicalDeviceShaderSubgroupExtendedTypesFeatures,
            khr::shader_subgroup_extended_types, CORE_1_2;
        dot: PhysicalDeviceShaderIntegerDotProductFeatures,
            khr::shader_integer_dot_product, CORE_1_3;
        zeroed: PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures,
            khr::zero_initialize_workgroup_memory, CORE_1_3;
        local_size_id: PhysicalDeviceMaintenance4Features, khr::maintenance4, CORE_1_3;
        sizes: PhysicalDeviceSubgroupSizeControlFeatures, ext::subgroup_size_control, CORE_1_3;
        atomic_float: PhysicalDeviceShaderAtomicFloatFeaturesEXT,
            ext::shader_atomic_float, NOT_CORE;
        atomic_float2: PhysicalDeviceShaderAtomicFloat2FeaturesEXT,
            ext::shader_atomic_float2, NOT_CORE;
        clock: PhysicalDeviceShaderClockFeaturesKHR, khr::shader_clock, NOT_CORE;
        rotate: PhysicalDeviceShaderSubgroupRotateFeaturesKHR,
            khr::shader_subgroup_rotate, NOT_CORE;
        controls2: PhysicalDeviceShaderFloatControls2FeaturesKHR,
            khr::shader_float_controls2, NOT_CORE;
        matrix: PhysicalDeviceCooperativeMatrixFeaturesKHR, khr::cooperative_matrix, NOT_CORE;
        robustness: PhysicalDevicePipelineRobustnessFeaturesEXT, ext::pipeline_robustness, NOT_CORE;
    }

    // The query fills the chain with what the device has, and creation enables just that.
    // SAFETY: the adapter has Vulkan 1.1 and knows every structure in the chain.
    unsafe { instance.get_physical_device_features2(adapter.handle, &mut features) };
    let core = features.features;
    let mut model = memory_model(instance, adapter, &mut extensions);
    if model.vulkan_memory_model == vk::TRUE {
        features = features.push_next(&mut model);
    }
    let queues = [vk::DeviceQueueCreateInfo::default()
        .queue_family_index(adapter.queue_family)
        .queue_priorities(&[1.0])];
    let names = Vec::from_iter(extensions.enabled.iter().map(|name| name.as_ptr()));
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&names)
        .push_next(&mut features);
    // SAFETY: `info` asks only for a queue, extensions and features that the adapter reported.
    let device = unsafe { instance.create_device(adapter.handle, &info, None) }
        .map_err(failed("vkCreateDevice"))?;

    support.features = present([
        (ShaderInt8, narrow.shader_int8),
        (ShaderInt16, core.shader_int16),
        (ShaderInt64, core.shader_int64),
        (ShaderFloat16, narrow.shader_float16),
        (ShaderFloat64, core.shader_float64),
        (StorageBuffer8BitAccess, storage8.storage_buffer8_bit_access),
        (UniformAndStorageBuffer8BitAccess, storage8.uniform_and_storage_buffer8_bit_access),
        (StoragePushConstant8, storage8.storage_push_constant8),
        (StorageBuffer16BitAccess, storage16.storage_buffer16_bit_access),
        (UniformAndStorageBuffer16BitAccess, storage16.uniform_and_storage_buffer16_bit_access),
        (StoragePushConstant16, storage16.storage_push_constant16),
        (VariablePointers, pointers.variable_pointers),
        (VariablePointersStorageBuffer, pointers.variable_pointers_storage_buffer),
        (VulkanMemoryModel, model.vulkan_memory_model),
        (VulkanMemoryModelDeviceScope, model.vulkan_memory_model_device_scope),
        (CooperativeMatrix, matrix.cooperative_matrix),
        (ShaderIntegerDotProduct, dot.shader_integer_dot_product),
        (ShaderFloatControls2, controls2.shader_float_controls2),
        (ShaderBufferInt64Atomics, atomic64.shader_buffer_int64_atomics),
        (ShaderSharedInt64Atomics, atomic64.shader_shared_int64_atomics),
        (ShaderBufferFloat16Atomics, atomic_float2.shader_buffer_float16_atomics),
        (ShaderBufferFloat16AtomicAdd, atomic_float2.shader_buffer_float16_atomic_add),
        (ShaderBufferFloat16AtomicMinMax, atomic_float2.shader_buffer_float16_atomic_min_max),
        (ShaderBufferFloat32Atomics, atomic_float.shader_buffer_float32_atomics),
        (ShaderBufferFloat32AtomicAdd, atomic_float.shader_buffer_float32_atomic_add),
        (ShaderBufferFloat32AtomicMinMax, atomic_float2.shader_buffer_float32_atomic_min_max),
        (ShaderBufferFloat64Atomics, atomic_float.shader_buffer_float64_atomics),
        (ShaderBufferFloat64AtomicAdd, atomic_float.shader_buffer_float64_atomic_add),
        (ShaderBufferFloat64AtomicMinMax, atomic_float2.shader_buffer_float64_atomic_min_max),
        (ShaderSharedFloat16Atomics, atomic_float2.shader_shared_float16_atomics),
        (ShaderSharedFloat16AtomicAdd, atomic_float2.shader_shared_float16_atomic_add),
        (ShaderSharedFloat16AtomicMinMax, atomic_float2.shader_shared_float16_atomic_min_max),
        (ShaderSharedFloat32Atomics, atomic_float.shader_shared_float32_atomics),
        (ShaderSharedFloat32AtomicAdd, atomic_float.shader_shared_float32_atomic_add),
        (ShaderSharedFloat32AtomicMinMax, atomic_float2.shader_shared_float32_atomic_min_max),
        (ShaderSharedFloat64Atomics, atomic_float.shader_shared_float64_atomics),
        (ShaderSharedFloat64AtomicAdd, atomic_float.shader_shared_float64_atomic_add),
        (ShaderSharedFloat64AtomicMinMax, atomic_float2.shader_shared_float64_atomic_min_max),
        (ShaderSubgroupExtendedTypes, subgroup_types.shader_subgroup_extended_types),
        (ShaderSubgroupRotate, rotate.shader_subgroup_rotate),
        (ShaderSubgroupRotateClustered, rotate.shader_subgroup_rotate_clustered),
        (ShaderSubgroupClock, clock.shader_subgroup_clock),
        (ShaderDeviceClock, clock.shader_device_clock),
        (ShaderZeroInitializeWorkgroupMemory, zeroed.shader_zero_initialize_workgroup_memory),
        (Maintenance4, local_size_id.maintenance4),
        (SubgroupSizeControl, sizes.subgroup_size_control),
        (ComputeFullSubgroups, sizes.compute_full_subgroups),
    ]);
    support.has_pipeline_robustness = robustness.pipeline_robustness == vk::TRUE;
    Ok((device, support))
}

/// Turning Vulkan's memory model on without its device scope would forbid that scope in every
/// module. So a device gets both features or neither.
fn memory_model(
    instance: &Instance,
    adapter: &Adapter,
    extensions: &mut Extensions,
) -> vk::PhysicalDeviceVulkanMemoryModelFeatures<'static> {
    let mut model = vk::PhysicalDeviceVulkanMemoryModelFeatures::default();
    if extensions.enable(khr::vulkan_memory_model::NAME, CORE_1_2) {
        let mut features = vk::PhysicalDeviceFeatures2::default().push_next(&mut model);
        // SAFETY: the adapter knows the structure.
        unsafe { instance.get_physical_device_features2(adapter.handle, &mut features) };
    }
    let has_both = model.vulkan_memory_model_device_scope == vk::TRUE;
    vk::PhysicalDeviceVulkanMemoryModelFeatures::default()
        .vulkan_memory_model(has_both)
        .vulkan_memory_model_device_scope(has_both)
}

/// What the adapter has without any feature being turned on.
fn properties(instance: &Instance, adapter: &Adapter, extensions: &mut Extensions) -> Support {
    let mut floats = vk::PhysicalDeviceFloatControlsProperties::default();
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    let mut all = vk::PhysicalDeviceProperties2::default();
    if extensions.enable(khr::shader_float_controls::NAME, CORE_1_2) {
        all = all.push_next(&mut floats);
    }
    if extensions.enable(khr::driver_properties::NAME, CORE_1_2) {
        all = all.push_next(&mut driver);
    }
    // SAFETY: the adapter knows every structure in the chain.
    unsafe { instance.get_physical_device_properties2(adapter.handle, &mut all) };

    let subgroups = |operations| adapter.subgroup_operations.contains(operations).into();
    let mut extension = |name| extensions.enable(name, NOT_CORE).into();
    let capabilities = present([
        (Capability::GroupNonUniform, subgroups(Subgroup::BASIC)),
        (Capability::GroupNonUniformVote, subgroups(Subgroup::VOTE)),
        (Capability::GroupNonUniformArithmetic, subgroups(Subgroup::ARITHMETIC)),
        (Capability::GroupNonUniformBallot, subgroups(Subgroup::BALLOT)),
        (Capability::GroupNonUniformShuffle, subgroups(Subgroup::SHUFFLE)),
        (Capability::GroupNonUniformShuffleRelative, subgroups(Subgroup::SHUFFLE_RELATIVE)),
        (Capability::GroupNonUniformClustered, subgroups(Subgroup::CLUSTERED)),
        (Capability::GroupNonUniformQuad, subgroups(Subgroup::QUAD)),
        (Capability::SubgroupBallotKHR, extension(ext::shader_subgroup_ballot::NAME)),
        (Capability::SubgroupVoteKHR, extension(ext::shader_subgroup_vote::NAME)),
    ]);
    Support {
        capabilities,
        float_controls: float_controls(&floats),
        is_llvmpipe: driver.driver_id == vk::DriverId::MESA_LLVMPIPE,
        ..Support::default()
    }
}

fn float_controls(has: &vk::PhysicalDeviceFloatControlsProperties) -> Vec<(ExecutionMode, u32)> {
    use ExecutionMode::*;
    present([
        ((SignedZeroInfNanPreserve, 16), has.shader_signed_zero_inf_nan_preserve_float16),
        ((SignedZeroInfNanPreserve, 32), has.shader_signed_zero_inf_nan_preserve_float32),
        ((SignedZeroInfNanPreserve, 64), has.shader_signed_zero_inf_nan_preserve_float64),
        ((DenormPreserve, 16), has.shader_denorm_preserve_float16),
        ((DenormPreserve, 32), has.shader_denorm_preserve_float32),
        ((DenormPreserve, 64), has.shader_denorm_preserve_float64),
        ((DenormFlushToZero, 16), has.shader_denorm_flush_to_zero_float16),
        ((DenormFlushToZero, 32), has.shader_denorm_flush_to_zero_float32),
        ((DenormFlushToZero, 64), has.shader_denorm_flush_to_zero_float64),
        ((RoundingModeRTE, 16), has.shader_rounding_mode_rte_float16),
        ((RoundingModeRTE, 32), has.shader_rounding_mode_rte_float32),
        ((RoundingModeRTE, 64), has.shader_rounding_mode_rte_float64),
        ((RoundingModeRTZ, 16), has.shader_rounding_mode_rtz_float16),
        ((RoundingModeRTZ, 32), has.shader_rounding_mode_rtz_float32),
        ((RoundingModeRTZ, 64), has.shader_rounding_mode_rtz_float64),
    ])
}

fn present<T>(table: impl IntoIterator<Item = (T, vk::Bool32)>) -> Vec<T> {
    table.into_iter().filter(|row| row.1 == vk::TRUE).map(|row| row.0).collect()
}
