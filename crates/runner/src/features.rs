//! Creating a logical device with every optional feature that compute kernels use.

use std::ffi::{CStr, c_char};

use ash::vk::SubgroupFeatureFlags as Subgroup;
use ash::{ext, khr, vk};
use rspirv::spirv::Capability;

use crate::Version;
use crate::error::{Result, failed};
use crate::instance::{Adapter, Instance, has_extension};

/// The Vulkan version whose core includes an extension, if the runner uses such a version.
type CoreSince = Option<Version>;

const CORE_1_2: CoreSince = Some(Version::new(1, 2));
const CORE_1_3: CoreSince = Some(Version::new(1, 3));
const NOT_CORE: CoreSince = None;

/// The extensions of one device: those it has, and those chosen so far.
struct Extensions {
    vulkan: Version,
    available: Vec<vk::ExtensionProperties>,
    enabled: Vec<*const c_char>,
}

impl Extensions {
    /// Turns an extension on unless it is in the core, and says whether the device has it.
    fn enable(&mut self, name: &'static CStr, core: CoreSince) -> bool {
        if core.is_some_and(|since| self.vulkan >= since) {
            return true;
        }
        let available = has_extension(&self.available, name);
        if available {
            self.enabled.push(name.as_ptr());
        }
        available
    }
}

/// What a device is known not to have.
pub(crate) struct Lacking {
    pub capabilities: Vec<Capability>,
    /// The widths of the floats whose NaN, infinities and negative zero it can't promise to keep.
    pub special_values: Vec<u32>,
}

/// Creates a device with one compute queue.
///
/// `adapter` must come from `instance`.
pub(crate) fn create_device(
    instance: &Instance,
    adapter: &Adapter,
) -> Result<(ash::Device, Lacking)> {
    // SAFETY: `instance` listed the adapter.
    let available = unsafe { instance.enumerate_device_extension_properties(adapter.handle) }
        .map_err(failed("vkEnumerateDeviceExtensionProperties"))?;
    let mut extensions = Extensions { vulkan: adapter.info.vulkan, available, enabled: Vec::new() };
    // Vulkan requires this one to be enabled wherever it exists.
    extensions.enable(khr::portability_subset::NAME, NOT_CORE);
    let mut floats = vk::PhysicalDeviceFloatControlsProperties::default();
    if extensions.enable(khr::shader_float_controls::NAME, CORE_1_2) {
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut floats);
        // SAFETY: the adapter knows the structure.
        unsafe { instance.get_physical_device_properties2(adapter.handle, &mut properties) };
    }
    extensions.enable(khr::shader_non_semantic_info::NAME, CORE_1_3);
    extensions.enable(ext::shader_subgroup_ballot::NAME, NOT_CORE);
    extensions.enable(ext::shader_subgroup_vote::NAME, NOT_CORE);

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
        model: PhysicalDeviceVulkanMemoryModelFeatures, khr::vulkan_memory_model, CORE_1_2;
        uniform_layout: PhysicalDeviceUniformBufferStandardLayoutFeatures,
            khr::uniform_buffer_standard_layout, CORE_1_2;
        subgroup_types: PhysicalDeviceShaderSubgroupExtendedTypesFeatures,
            khr::shader_subgroup_extended_types, CORE_1_2;
        dot: PhysicalDeviceShaderIntegerDotProductFeatures,
            khr::shader_integer_dot_product, CORE_1_3;
        zeroed: PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures,
            khr::zero_initialize_workgroup_memory, CORE_1_3;
        local_size_id: PhysicalDeviceMaintenance4Features, khr::maintenance4, CORE_1_3;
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
    }

    // The query fills the chain with what the device has, and creation enables just that.
    // SAFETY: the adapter has Vulkan 1.1 and knows every structure in the chain.
    unsafe { instance.get_physical_device_features2(adapter.handle, &mut features) };
    let core = features.features;
    let queues = [vk::DeviceQueueCreateInfo::default()
        .queue_family_index(adapter.queue_family)
        .queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions.enabled)
        .push_next(&mut features);
    // SAFETY: `info` asks only for a queue, extensions and features that the adapter reported.
    let device = unsafe { instance.create_device(adapter.handle, &info, None) }
        .map_err(failed("vkCreateDevice"))?;

    let subgroups = |operations| adapter.subgroup_operations.contains(operations).into();
    let support = [
        (Capability::GroupNonUniformVote, subgroups(Subgroup::VOTE)),
        (Capability::GroupNonUniformArithmetic, subgroups(Subgroup::ARITHMETIC)),
        (Capability::GroupNonUniformBallot, subgroups(Subgroup::BALLOT)),
        (Capability::GroupNonUniformShuffle, subgroups(Subgroup::SHUFFLE)),
        (Capability::GroupNonUniformShuffleRelative, subgroups(Subgroup::SHUFFLE_RELATIVE)),
        (Capability::GroupNonUniformClustered, subgroups(Subgroup::CLUSTERED)),
        (Capability::GroupNonUniformQuad, subgroups(Subgroup::QUAD)),
        (
            Capability::AtomicFloat32AddEXT,
            atomic_float.shader_buffer_float32_atomic_add
                | atomic_float.shader_shared_float32_atomic_add,
        ),
        (
            Capability::AtomicFloat64AddEXT,
            atomic_float.shader_buffer_float64_atomic_add
                | atomic_float.shader_shared_float64_atomic_add,
        ),
        (
            Capability::UniformAndStorageBuffer8BitAccess,
            storage8.uniform_and_storage_buffer8_bit_access,
        ),
        (
            Capability::UniformAndStorageBuffer16BitAccess,
            storage16.uniform_and_storage_buffer16_bit_access,
        ),
        (Capability::VulkanMemoryModelDeviceScope, model.vulkan_memory_model_device_scope),
        (Capability::Int8, narrow.shader_int8),
        (Capability::Int16, core.shader_int16),
        (Capability::Int64, core.shader_int64),
        (Capability::Float16, narrow.shader_float16),
        (Capability::Float64, core.shader_float64),
        (Capability::StorageBuffer8BitAccess, storage8.storage_buffer8_bit_access),
        (Capability::StoragePushConstant8, storage8.storage_push_constant8),
        (Capability::StorageBuffer16BitAccess, storage16.storage_buffer16_bit_access),
        (Capability::StoragePushConstant16, storage16.storage_push_constant16),
        (Capability::VariablePointers, pointers.variable_pointers),
        (Capability::VariablePointersStorageBuffer, pointers.variable_pointers_storage_buffer),
        (Capability::VulkanMemoryModel, model.vulkan_memory_model),
        (Capability::DotProduct, dot.shader_integer_dot_product),
        (Capability::GroupNonUniformRotateKHR, rotate.shader_subgroup_rotate),
        (Capability::FloatControls2, controls2.shader_float_controls2),
        (Capability::CooperativeMatrixKHR, matrix.cooperative_matrix),
        (
            Capability::Int64Atomics,
            atomic64.shader_buffer_int64_atomics | atomic64.shader_shared_int64_atomics,
        ),
        // These belong to OpenCL.
        (Capability::Kernel, vk::FALSE),
        (Capability::Addresses, vk::FALSE),
        (Capability::Linkage, vk::FALSE),
        // Buffers are bound through descriptors and have no address.
        (Capability::PhysicalStorageBufferAddresses, vk::FALSE),
    ];
    let special_values = [
        (16, floats.shader_signed_zero_inf_nan_preserve_float16),
        (32, floats.shader_signed_zero_inf_nan_preserve_float32),
        (64, floats.shader_signed_zero_inf_nan_preserve_float64),
    ];
    Ok((
        device,
        Lacking { capabilities: lacking(support), special_values: lacking(special_values) },
    ))
}

fn lacking<T>(support: impl IntoIterator<Item = (T, vk::Bool32)>) -> Vec<T> {
    let lacking = support.into_iter().filter(|&(_, supported)| supported == vk::FALSE);
    lacking.map(|(feature, _)| feature).collect()
}
