//! Turning an entry point into a compute pipeline.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ash::vk;
use rspirv::spirv::Capability;

use crate::Device;
use crate::error::{Error, Result};
use crate::guards::{LoopProbe, guard};
use crate::interface::{Descriptor, Interface};
use crate::matrices::check_matrices;
use crate::module::Module;
use crate::owned::Owned;
use crate::serial::Serial;
use crate::subgroups::Subgroups;
use crate::support::check_limits;

/// What a host chooses when it prepares a kernel.
#[derive(Clone, Copy, Debug, Default)]
pub struct KernelOptions<'a> {
    /// The id and the bytes of some specialization constants.
    pub constants: &'a [(u32, &'a [u8])],
    /// The invocations that a subgroup must have.
    pub subgroup_size: Option<u32>,
    /// Whether its accesses must be kept inside their buffers.
    pub bounds: Bounds,
}

/// What is known of the indices that a kernel uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bounds {
    /// They may be wrong, so the device contains them.
    #[default]
    Guarded,
    /// Each is inside its array. The kernel runs without guards where the driver allows that, and
    /// a stray index may then do anything.
    Proven,
}

/// An entry point that its device has compiled. It can [run](Self::run) any number of times.
///
/// A clone is another handle to the same kernel.
#[derive(Clone)]
pub struct Kernel(pub(crate) Arc<Compiled>);

pub(crate) struct Compiled {
    pub device: Device,
    serial: Serial,
    pub interface: Interface,
    pub probe: Option<LoopProbe>,
    pub pipeline: Owned<vk::Pipeline>,
    pub layout: Owned<vk::PipelineLayout>,
    pub set_layouts: Vec<Owned<vk::DescriptorSetLayout>>,
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Kernel").field("device", &self.0.device).finish_non_exhaustive()
    }
}

impl Hash for Kernel {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.serial.hash(state);
    }
}

impl Kernel {
    pub(crate) fn new(
        device: &Device,
        words: &[u32],
        entry_point: &str,
        KernelOptions { constants, subgroup_size, bounds }: KernelOptions<'_>,
    ) -> Result<Self> {
        let module = Module::parse(words)?;
        let newest = device.info().newest_spirv();
        if module.version > newest {
            return Err(Error::UnsupportedVersion { module: module.version, newest });
        }
        let mut interface = Interface::of(&module, entry_point, constants)?;
        device.support.check(&module, &interface)?;
        if interface.capabilities.contains(&Capability::CooperativeMatrixKHR) {
            check_matrices(&module, &device.info().matrix_products)?;
        }
        let (guarded, probe) = match guard(device, &module, entry_point, bounds)? {
            Some(guarded) => (Some(guarded.words), guarded.probe),
            None => (None, None),
        };
        if let Some(probe) = &probe {
            let ty = vk::DescriptorType::STORAGE_BUFFER;
            let descriptor = Descriptor { ty, is_writable: true, has_narrow_array: false };
            interface.descriptors.insert(probe.slot, descriptor);
        }
        check_limits(&device.adapter, &interface)?;
        let subgroups = Subgroups::choose(device, &interface, subgroup_size)?;

        let sets = (0..=interface.last_set()).map(|set| create_set_layout(device, &interface, set));
        let set_layouts = sets.collect::<Result<Vec<_>>>()?;
        let layout = create_layout(device, &interface, &set_layouts)?;
        let (entries, data) = pack(constants);
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        let info = vk::ShaderModuleCreateInfo::default().code(guarded.as_deref().unwrap_or(words));
        // SAFETY: the words are trusted to be valid, and the new module has no other owner.
        let shader = unsafe { device.own(device.raw.create_shader_module(&info, None)) }?;
        let mut stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(*shader)
            .name(&interface.name)
            .specialization_info(&specialization);
        let mut size = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
        if let Some(lanes) = subgroups.size {
            size.required_subgroup_size = lanes;
            stage = stage.push_next(&mut size);
        }
        if subgroups.are_full {
            stage.flags = vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS;
        }
        let mut info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(*layout);
        let mut unguarded = vk::PipelineRobustnessCreateInfoEXT::default()
            .storage_buffers(vk::PipelineRobustnessBufferBehaviorEXT::DISABLED)
            .uniform_buffers(vk::PipelineRobustnessBufferBehaviorEXT::DISABLED);
        if bounds == Bounds::Proven && device.support.has_pipeline_robustness {
            info = info.push_next(&mut unguarded);
        }
        // SAFETY: the entry point exists and fits the device, the layout covers all that it
        // uses, and the new pipeline has no other owner.
        let pipeline = unsafe {
            let cache = device.raw.pipeline_cache;
            let created = device.raw.create_compute_pipelines(cache, &[info], None);
            device.own(created.map(|pipelines| pipelines[0]).map_err(|(_, result)| result))
        }?;
        let (device, serial) = (device.clone(), Serial::next());
        let compiled = Compiled { device, serial, interface, probe, pipeline, layout, set_layouts };
        Ok(Self(Arc::new(compiled)))
    }

    /// The number of invocations in a workgroup, along x, y and z.
    pub fn workgroup_size(&self) -> [u32; 3] {
        self.0.interface.workgroup_size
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

fn create_set_layout(
    device: &Device,
    interface: &Interface,
    set: u32,
) -> Result<Owned<vk::DescriptorSetLayout>> {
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

fn create_layout(
    device: &Device,
    interface: &Interface,
    set_layouts: &[Owned<vk::DescriptorSetLayout>],
) -> Result<Owned<vk::PipelineLayout>> {
    let size = interface.push_constant_bytes.next_multiple_of(4) as u32;
    let range =
        vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::COMPUTE, offset: 0, size };
    let ranges = (size > 0).then_some(range);
    let set_layouts = Vec::from_iter(set_layouts.iter().map(|layout| **layout));
    let info = vk::PipelineLayoutCreateInfo::default()
        .set_layouts(&set_layouts)
        .push_constant_ranges(ranges.as_slice());
    // SAFETY: the limits were checked, and the new layout has no other owner.
    unsafe { device.own(device.raw.create_pipeline_layout(&info, None)) }
}
