//! Turning an entry point into a compute pipeline.

use ash::vk;

use crate::Device;
use crate::error::{Error, Limit, Result};
use crate::interface::Interface;
use crate::module::Module;
use crate::owned::Owned;

/// An entry point that its device has compiled. It can [run](Self::run) any number of times.
pub struct Kernel<'d> {
    pub(crate) device: &'d Device,
    pub(crate) interface: Interface,
    pub(crate) pipeline: Owned<'d, vk::Pipeline>,
    pub(crate) layout: Owned<'d, vk::PipelineLayout>,
    pub(crate) set_layout: Owned<'d, vk::DescriptorSetLayout>,
}

impl<'d> Kernel<'d> {
    pub(crate) fn new(device: &'d Device, words: &[u32], entry_point: &str) -> Result<Self> {
        let module = Module::parse(words)?;
        let newest = device.info().newest_spirv();
        if module.version > newest {
            return Err(Error::UnsupportedVersion { module: module.version, newest });
        }
        let interface = Interface::of(&module, entry_point)?;
        check_support(device, &interface)?;

        let set_layout = create_set_layout(device, &interface)?;
        let layout = create_layout(device, &interface, &set_layout)?;
        let info = vk::ShaderModuleCreateInfo::default().code(words);
        // SAFETY: the words are trusted to be valid, and the new module has no other owner.
        let shader = unsafe { device.own(device.raw.create_shader_module(&info, None)) }?;
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(*shader)
            .name(&interface.name);
        let info = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(*layout)];
        // SAFETY: the entry point exists and fits the device, the layout covers all that it
        // uses, and the new pipeline has no other owner.
        let pipeline = unsafe {
            let created = device.raw.create_compute_pipelines(Default::default(), &info, None);
            device.own(created.map(|pipelines| pipelines[0]).map_err(|(_, result)| result))
        }?;
        Ok(Self { device, interface, pipeline, layout, set_layout })
    }

    /// The number of invocations in a workgroup, along x, y and z.
    pub fn workgroup_size(&self) -> [u32; 3] {
        self.interface.workgroup_size
    }
}

fn check_support(device: &Device, interface: &Interface) -> Result<()> {
    if let Some(&lacking) = interface.capabilities.iter().find(|c| device.lacking.contains(c)) {
        return Err(Error::UnsupportedCapability(lacking));
    }
    let limits = &device.adapter.limits;
    let mut invocations = 1_u64;
    for (axis, size) in interface.workgroup_size.into_iter().enumerate() {
        Limit::WorkgroupSize(axis).check(size, limits.max_compute_work_group_size[axis])?;
        invocations = invocations.saturating_mul(size.into());
    }
    Limit::WorkgroupInvocations.check(invocations, limits.max_compute_work_group_invocations)?;
    Limit::WorkgroupMemory
        .check(interface.workgroup_bytes, limits.max_compute_shared_memory_size)?;
    Limit::PushConstantSize.check(interface.push_constant_bytes, limits.max_push_constants_size)?;
    let most_buffers = (limits.max_per_stage_descriptor_storage_buffers)
        .min(limits.max_descriptor_set_storage_buffers)
        .min(limits.max_per_stage_resources);
    Limit::BufferCount.check(interface.bindings.len() as u64, most_buffers)
}

fn create_set_layout<'d>(
    device: &'d Device,
    interface: &Interface,
) -> Result<Owned<'d, vk::DescriptorSetLayout>> {
    let storage_buffer = vk::DescriptorSetLayoutBinding::default()
        .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
        .descriptor_count(1)
        .stage_flags(vk::ShaderStageFlags::COMPUTE);
    let bindings: Vec<_> = interface.bindings.iter().map(|&b| storage_buffer.binding(b)).collect();
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    // SAFETY: the bindings are distinct, and the new layout has no other owner.
    unsafe { device.own(device.raw.create_descriptor_set_layout(&info, None)) }
}

fn create_layout<'d>(
    device: &'d Device,
    interface: &Interface,
    set_layout: &vk::DescriptorSetLayout,
) -> Result<Owned<'d, vk::PipelineLayout>> {
    let size = interface.push_constant_bytes.next_multiple_of(4) as u32;
    let range =
        vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::COMPUTE, offset: 0, size };
    let ranges = (size > 0).then_some(range);
    let info = vk::PipelineLayoutCreateInfo::default()
        .set_layouts(std::slice::from_ref(set_layout))
        .push_constant_ranges(ranges.as_slice());
    // SAFETY: `check_support` passed, and the new layout has no other owner.
    unsafe { device.own(device.raw.create_pipeline_layout(&info, None)) }
}
