//! Turning an entry point into a compute pipeline.

use std::collections::BTreeMap;

use ash::vk;

use crate::Device;
use crate::error::{Error, Limit, Result};
use crate::features::Lacking;
use crate::interface::Interface;
use crate::module::Module;
use crate::owned::Owned;

/// An entry point that its device has compiled. It can [run](Self::run) any number of times.
pub struct Kernel<'d> {
    pub(crate) device: &'d Device,
    pub(crate) interface: Interface,
    pub(crate) pipeline: Owned<'d, vk::Pipeline>,
    pub(crate) layout: Owned<'d, vk::PipelineLayout>,
    pub(crate) set_layouts: Vec<Owned<'d, vk::DescriptorSetLayout>>,
}

impl<'d> Kernel<'d> {
    pub(crate) fn new(
        device: &'d Device,
        words: &[u32],
        entry_point: &str,
        constants: &[(u32, &[u8])],
    ) -> Result<Self> {
        let module = Module::parse(words)?;
        let newest = device.info().newest_spirv();
        if module.version > newest {
            return Err(Error::UnsupportedVersion { module: module.version, newest });
        }
        let interface = Interface::of(&module, entry_point, constants)?;
        check_support(device, &interface)?;

        let sets = (0..=last_set(&interface)).map(|set| create_set_layout(device, &interface, set));
        let set_layouts = sets.collect::<Result<Vec<_>>>()?;
        let layout = create_layout(device, &interface, &set_layouts)?;
        let (entries, data) = pack(constants);
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        let info = vk::ShaderModuleCreateInfo::default().code(words);
        // SAFETY: the words are trusted to be valid, and the new module has no other owner.
        let shader = unsafe { device.own(device.raw.create_shader_module(&info, None)) }?;
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(*shader)
            .name(&interface.name)
            .specialization_info(&specialization);
        let info = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(*layout)];
        // SAFETY: the entry point exists and fits the device, the layout covers all that it
        // uses, and the new pipeline has no other owner.
        let pipeline = unsafe {
            let created = device.raw.create_compute_pipelines(Default::default(), &info, None);
            device.own(created.map(|pipelines| pipelines[0]).map_err(|(_, result)| result))
        }?;
        Ok(Self { device, interface, pipeline, layout, set_layouts })
    }

    /// The number of invocations in a workgroup, along x, y and z.
    pub fn workgroup_size(&self) -> [u32; 3] {
        self.interface.workgroup_size
    }
}

/// Vulkan takes each id once, so the last value for an id wins.
fn pack(constants: &[(u32, &[u8])]) -> (Vec<vk::SpecializationMapEntry>, Vec<u8>) {
    let (mut entries, mut data) = (Vec::new(), Vec::new());
    for (constant_id, bytes) in BTreeMap::from_iter(constants.iter().copied()) {
        let (offset, size) = (data.len() as u32, bytes.len());
        entries.push(vk::SpecializationMapEntry { constant_id, offset, size });
        data.extend(bytes);
    }
    (entries, data)
}

fn last_set(interface: &Interface) -> u32 {
    interface.descriptors.last_key_value().map_or(0, |(slot, _)| slot.set)
}

fn check_support(device: &Device, interface: &Interface) -> Result<()> {
    let Lacking { capabilities, special_values } = &device.lacking;
    if let Some(&lacking) = interface.capabilities.iter().find(|it| capabilities.contains(it)) {
        return Err(Error::UnsupportedCapability(lacking));
    }
    if let Some(&width) = interface.special_values.iter().find(|it| special_values.contains(it)) {
        return Err(Error::UnsupportedSpecialValues { width });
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
    Limit::SetCount.check(u64::from(last_set(interface)) + 1, limits.max_bound_descriptor_sets)?;

    let count = |ty| interface.descriptors.values().filter(|it| it.ty == ty).count() as u64;
    let most_storage = (limits.max_per_stage_descriptor_storage_buffers)
        .min(limits.max_descriptor_set_storage_buffers);
    let most_uniform = (limits.max_per_stage_descriptor_uniform_buffers)
        .min(limits.max_descriptor_set_uniform_buffers);
    Limit::BufferCount.check(count(vk::DescriptorType::STORAGE_BUFFER), most_storage)?;
    Limit::BufferCount.check(count(vk::DescriptorType::UNIFORM_BUFFER), most_uniform)?;
    Limit::BufferCount.check(interface.descriptors.len() as u64, limits.max_per_stage_resources)
}

fn create_set_layout<'d>(
    device: &'d Device,
    interface: &Interface,
    set: u32,
) -> Result<Owned<'d, vk::DescriptorSetLayout>> {
    let one = vk::DescriptorSetLayoutBinding::default()
        .descriptor_count(1)
        .stage_flags(vk::ShaderStageFlags::COMPUTE);
    let members = interface.descriptors.iter().filter(|(slot, _)| slot.set == set);
    let bindings = members.map(|(slot, it)| one.binding(slot.binding).descriptor_type(it.ty));
    let bindings = Vec::from_iter(bindings);
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    // SAFETY: the bindings are distinct, and the new layout has no other owner.
    unsafe { device.own(device.raw.create_descriptor_set_layout(&info, None)) }
}

fn create_layout<'d>(
    device: &'d Device,
    interface: &Interface,
    set_layouts: &[Owned<'d, vk::DescriptorSetLayout>],
) -> Result<Owned<'d, vk::PipelineLayout>> {
    let size = interface.push_constant_bytes.next_multiple_of(4) as u32;
    let range =
        vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::COMPUTE, offset: 0, size };
    let ranges = (size > 0).then_some(range);
    let set_layouts = Vec::from_iter(set_layouts.iter().map(|layout| **layout));
    let info = vk::PipelineLayoutCreateInfo::default()
        .set_layouts(&set_layouts)
        .push_constant_ranges(ranges.as_slice());
    // SAFETY: `check_support` passed, and the new layout has no other owner.
    unsafe { device.own(device.raw.create_pipeline_layout(&info, None)) }
}
