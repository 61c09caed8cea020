//! What a physical device says of itself.

use std::ffi::CStr;
use std::ops::RangeInclusive;

use ash::vk::SubgroupFeatureFlags as Subgroup;
use ash::{amd, ext, khr, nv, vk};

use crate::instance::{API_VERSION, Instance, has_extension};
use crate::matrices::supported_products;
use crate::{DeviceInfo, DeviceKind, Version};

/// A physical device. Its handle is valid while the [`Instance`] that listed it lives.
pub(crate) struct Adapter {
    pub handle: vk::PhysicalDevice,
    pub info: DeviceInfo,
    pub extensions: Vec<vk::ExtensionProperties>,
    pub limits: vk::PhysicalDeviceLimits,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    pub largest_allocation: vk::DeviceSize,
    pub subgroup_operations: vk::SubgroupFeatureFlags,
    /// The sizes of subgroup that a kernel can ask for, if it can ask.
    pub subgroup_sizes: Option<RangeInclusive<u32>>,
    /// The most subgroups in the workgroup of a kernel that asks.
    pub most_subgroups: u32,
    pub queue_family: u32,
    /// How many bits of the queue's clock count. It may have none.
    pub timestamp_bits: u32,
}

impl Adapter {
    /// `None` if the device lacks Vulkan 1.1 or a compute queue.
    ///
    /// # Safety
    ///
    /// The instance must have listed the handle.
    pub unsafe fn new(instance: &Instance, handle: vk::PhysicalDevice) -> Option<Self> {
        // SAFETY: the caller promises the handle.
        let (properties, memory, families, extensions) = unsafe {
            (
                instance.get_physical_device_properties(handle),
                instance.get_physical_device_memory_properties(handle),
                instance.get_physical_device_queue_family_properties(handle),
                instance.enumerate_device_extension_properties(handle).ok()?,
            )
        };
        // A queue without graphics answers sooner: by 20 µs on NVIDIA's driver.
        let (queue_family, family) = (0..)
            .zip(families)
            .filter(|(_, family)| family.queue_flags.contains(vk::QueueFlags::COMPUTE))
            .min_by_key(|(_, family)| family.queue_flags.contains(vk::QueueFlags::GRAPHICS))?;
        let version = properties.api_version.min(API_VERSION);
        if version < vk::API_VERSION_1_1 {
            return None;
        }
        let has = |name: &CStr| has_extension(&extensions, name);

        let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
        let mut maintenance = vk::PhysicalDeviceMaintenance3Properties::default();
        let mut sizes = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
        let mut nvidia = vk::PhysicalDeviceShaderSMBuiltinsPropertiesNV::default();
        let mut amd = vk::PhysicalDeviceShaderCorePropertiesAMD::default();
        let mut chain = vk::PhysicalDeviceProperties2::default()
            .push_next(&mut subgroups)
            .push_next(&mut maintenance);
        if version >= vk::API_VERSION_1_3 || has(ext::subgroup_size_control::NAME) {
            chain = chain.push_next(&mut sizes);
        }
        if has(nv::shader_sm_builtins::NAME) {
            chain = chain.push_next(&mut nvidia);
        }
        if has(amd::shader_core_properties::NAME) {
            chain = chain.push_next(&mut amd);
        }
        // SAFETY: the device knows every structure in the chain.
        unsafe { instance.get_physical_device_properties2(handle, &mut chain) };

        let mut matrix_products = Vec::new();
        if has(khr::cooperative_matrix::NAME) {
            // SAFETY: the device has the extension.
            matrix_products = unsafe { supported_products(instance, handle) };
        }
        let amd_cores = amd.shader_engine_count
            * amd.shader_arrays_per_engine_count
            * amd.compute_units_per_shader_array;
        let offered = sizes.min_subgroup_size..=sizes.max_subgroup_size;
        let is_only_size = offered == (subgroups.subgroup_size..=subgroups.subgroup_size);
        let can_ask = sizes.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE);
        let operations = subgroups.supported_operations;
        let limits = properties.limits;
        let heaps = memory.memory_heaps_as_slice().iter();
        let own_heaps = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        let info = DeviceInfo {
            name: properties.device_name_as_c_str().ok()?.to_string_lossy().into_owned(),
            kind: kind_of(properties.device_type),
            vulkan: Version::new(vk::api_version_major(version), vk::api_version_minor(version)),
            compute_cores: [nvidia.shader_sm_count, amd_cores].into_iter().find(|&it| it > 0),
            subgroup_size: subgroups.subgroup_size,
            has_full_subgroups: can_ask || is_only_size,
            has_shuffles: operations.contains(Subgroup::SHUFFLE | Subgroup::SHUFFLE_RELATIVE),
            has_subgroup_arithmetic: operations.contains(Subgroup::ARITHMETIC),
            matrix_products,
            max_workgroup_invocations: limits.max_compute_work_group_invocations,
            max_workgroup_bytes: limits.max_compute_shared_memory_size,
            memory_bytes: own_heaps.map(|heap| heap.size).max().unwrap_or(0),
            max_buffer_bytes: limits.max_storage_buffer_range,
            max_buffers: limits
                .max_per_stage_descriptor_storage_buffers
                .min(limits.max_descriptor_set_storage_buffers),
            max_groups: limits.max_compute_work_group_count,
            max_push_constant_bytes: limits.max_push_constants_size,
            binding_alignment: limits.min_storage_buffer_offset_alignment.max(4),
        };
        Some(Self {
            handle,
            info,
            extensions,
            limits,
            memory,
            largest_allocation: maintenance.max_memory_allocation_size,
            subgroup_operations: operations,
            subgroup_sizes: can_ask.then_some(offered),
            most_subgroups: sizes.max_compute_workgroup_subgroups,
            queue_family,
            timestamp_bits: family.timestamp_valid_bits,
        })
    }
}

fn kind_of(ty: vk::PhysicalDeviceType) -> DeviceKind {
    match ty {
        vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::DiscreteGpu,
        vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::IntegratedGpu,
        vk::PhysicalDeviceType::VIRTUAL_GPU => DeviceKind::VirtualGpu,
        vk::PhysicalDeviceType::CPU => DeviceKind::Cpu,
        _ => DeviceKind::Other,
    }
}
