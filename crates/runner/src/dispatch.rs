//! Running a kernel once.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};

use crate::error::{Error, Limit, Result, failed};
use crate::owned::Owned;
use crate::stopwatch::Stopwatch;
use crate::{Buffer, Kernel};

/// How to launch a kernel, apart from its buffers.
#[derive(Clone, Copy, Debug)]
pub struct Dispatch<'a> {
    groups: [u32; 3],
    push_constants: &'a [u8],
}

impl<'a> Dispatch<'a> {
    /// Launches this many workgroups along x, y and z. With a count of 0, nothing runs.
    pub fn groups(groups: [u32; 3]) -> Self {
        Self { groups, push_constants: &[] }
    }

    /// Supplies the kernel's push constant block, up to the end of its last member.
    pub fn push_constants(self, push_constants: &'a [u8]) -> Self {
        Self { push_constants, ..self }
    }
}

/// Where a buffer is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    /// The descriptor set.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
}

/// The buffers of a dispatch, each in its slot.
pub type Bindings<'d> = BTreeMap<Slot, Buffer<'d>>;

/// The caller's buffers, and that of a probe.
type Bound<'a, 'd> = BTreeMap<Slot, &'a Buffer<'d>>;

impl<'d> Kernel<'d> {
    /// Runs the kernel on copies of some slices, with `buffers[i]` at set 0, binding `i`.
    ///
    /// Afterwards each slice holds what the kernel left in it. On an error, none has changed.
    ///
    /// # Errors
    /// Those of [`Buffer::new`] and [`Kernel::dispatch`].
    pub fn run(&self, dispatch: Dispatch<'_>, buffers: &mut [&mut [u8]]) -> Result<()> {
        let mut bindings = Bindings::new();
        for (binding, host) in (0..).zip(&*buffers) {
            let mut buffer = Buffer::new(self.device, host.len())?;
            buffer.copy_from_slice(host);
            bindings.insert(Slot { set: 0, binding }, buffer);
        }
        self.dispatch(dispatch, &mut bindings)?;
        buffers.iter_mut().zip(bindings.values()).for_each(|(host, it)| host.copy_from_slice(it));
        Ok(())
    }

    /// Runs the kernel and waits for it. Returns the time that it took on the device, or on the
    /// host if the device has no clock. Buffers that the kernel doesn't use are left alone.
    /// After [`Error::LoopCutShort`], the others hold wrong results.
    ///
    /// # Errors
    /// If a buffer or the push constants are missing, a limit is exceeded, or the driver fails.
    ///
    /// # Panics
    /// If a buffer belongs to another device.
    pub fn dispatch(
        &self,
        dispatch: Dispatch<'_>,
        bindings: &mut Bindings<'d>,
    ) -> Result<Duration> {
        let probed = match &self.probe {
            Some(probe) => Some((probe, probe.buffer(self.device)?)),
            None => None,
        };
        let mut bound = Bound::from_iter(bindings.iter().map(|(&slot, buffer)| (slot, buffer)));
        bound.extend(probed.as_ref().map(|(probe, buffer)| (probe.slot, buffer)));
        let bindings = &bound;
        self.check(dispatch, bindings)?;
        let (_pool, sets) = self.describe(bindings)?;
        let (stopwatch, start) = (Stopwatch::new(self.device)?, Instant::now());
        self.device.execute(|commands| {
            // SAFETY: `execute` passes a recording buffer, `check` passed, and `sets` are filled.
            unsafe { self.record(commands, dispatch, (&sets, bindings), stopwatch.as_ref()) }
        })?;
        if let Some((probe, buffer)) = &probed {
            probe.check(buffer)?;
        }
        stopwatch.map_or(Ok(start.elapsed()), |stopwatch| stopwatch.read())
    }

    fn check(&self, dispatch: Dispatch<'_>, bindings: &Bound<'_, 'd>) -> Result<()> {
        let limits = &self.device.adapter.limits;
        for (axis, count) in dispatch.groups.into_iter().enumerate() {
            Limit::GroupCount(axis).check(count, limits.max_compute_work_group_count[axis])?;
        }
        for (&slot, descriptor) in &self.interface.descriptors {
            let buffer = bindings.get(&slot).ok_or(Error::MissingBuffer(slot))?;
            assert!(std::ptr::eq(buffer.device, self.device), "the buffer is another device's");
            if descriptor.ty == vk::DescriptorType::UNIFORM_BUFFER {
                let range = buffer.descriptor(false).range;
                Limit::BufferSize.check(range, limits.max_uniform_buffer_range)?;
            }
        }
        // Like a buffer, push constants may go unused.
        let expected = self.interface.push_constant_bytes;
        let given = dispatch.push_constants.len() as u64;
        if expected != 0 && given != expected {
            return Err(Error::PushConstantSize { expected, given });
        }
        Ok(())
    }

    /// Makes the descriptor sets. They live as long as the returned pool.
    fn describe(
        &self,
        bindings: &Bound<'_, 'd>,
    ) -> Result<(Owned<'d, vk::DescriptorPool>, Vec<vk::DescriptorSet>)> {
        let (device, descriptors) = (self.device, &self.interface.descriptors);
        let descriptor_count = descriptors.len().max(1) as u32;
        let sizes = [vk::DescriptorType::STORAGE_BUFFER, vk::DescriptorType::UNIFORM_BUFFER]
            .map(|ty| vk::DescriptorPoolSize { ty, descriptor_count });
        let layouts = Vec::from_iter(self.set_layouts.iter().map(|layout| **layout));
        let info = vk::DescriptorPoolCreateInfo::default()
            .max_sets(layouts.len() as u32)
            .pool_sizes(&sizes);
        // SAFETY: the counts are positive, and the new pool has no other owner.
        let pool = unsafe { device.own(device.raw.create_descriptor_pool(&info, None)) }?;

        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(*pool).set_layouts(&layouts);
        // SAFETY: only this thread knows the pool, which has room for these sets.
        let sets = unsafe { device.raw.allocate_descriptor_sets(&info) }
            .map_err(failed("vkAllocateDescriptorSets"))?;
        for (slot, descriptor) in descriptors {
            let buffer = [bindings[slot].descriptor(descriptor.has_narrow_array)];
            let write = vk::WriteDescriptorSet::default()
                .dst_set(sets[slot.set as usize])
                .dst_binding(slot.binding)
                .descriptor_type(descriptor.ty)
                .buffer_info(&buffer);
            // SAFETY: the layout has this binding, and the range is within the device's limit.
            unsafe { device.raw.update_descriptor_sets(&[write], &[]) };
        }
        Ok((pool, sets))
    }

    /// # Safety
    ///
    /// `commands` must be recording, `dispatch` must have passed [`Self::check`], and `sets` must
    /// describe `bindings`.
    unsafe fn record(
        &self,
        commands: vk::CommandBuffer,
        dispatch: Dispatch<'_>,
        (sets, bindings): (&[vk::DescriptorSet], &Bound<'_, 'd>),
        stopwatch: Option<&Stopwatch<'d>>,
    ) {
        let device = &self.device.raw;
        let copy = |from: vk::Buffer, to: vk::Buffer, size| {
            let region = vk::BufferCopy::default().size(size);
            // SAFETY: the two sides of a buffer are distinct and have this size.
            unsafe { device.cmd_copy_buffer(commands, from, to, &[region]) }
        };
        let barrier = |before: Stage, after: Stage| {
            let barrier = [vk::MemoryBarrier::default()
                .src_access_mask(Access::MEMORY_WRITE)
                .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE)];
            let flags = vk::DependencyFlags::empty();
            // SAFETY: a compute queue has these stages, and these accesses suit any stage.
            unsafe {
                device.cmd_pipeline_barrier(commands, before, after, flags, &barrier, &[], &[])
            }
        };
        let mut constants = dispatch.push_constants.to_vec();
        constants.resize(self.interface.push_constant_bytes.next_multiple_of(4) as usize, 0);
        let descriptors = self.interface.descriptors.iter();
        let staged = descriptors.filter_map(|(slot, it)| Some((bindings[slot].sides()?, it)));

        // Submission itself makes the host's writes visible.
        staged.clone().for_each(|((host, local, size), _)| copy(host, local, size));
        barrier(Stage::TRANSFER, Stage::COMPUTE_SHADER);
        // SAFETY: the sets and the constants match the pipeline's layout, and the group counts
        // are within the device's limits.
        unsafe {
            let (compute, layout) = (vk::PipelineBindPoint::COMPUTE, *self.layout);
            device.cmd_bind_pipeline(commands, compute, *self.pipeline);
            device.cmd_bind_descriptor_sets(commands, compute, layout, 0, sets, &[]);
            if !constants.is_empty() {
                let stage = vk::ShaderStageFlags::COMPUTE;
                device.cmd_push_constants(commands, layout, stage, 0, &constants);
            }
            let [x, y, z] = dispatch.groups;
            stopwatch.inspect(|stopwatch| stopwatch.start(commands));
            device.cmd_dispatch(commands, x, y, z);
            stopwatch.inspect(|stopwatch| stopwatch.stop(commands));
        }
        let work = Stage::TRANSFER | Stage::COMPUTE_SHADER;
        barrier(work, Stage::TRANSFER);
        let written = staged.filter(|(_, descriptor)| descriptor.is_writable);
        written.for_each(|((host, local, size), _)| copy(local, host, size));
        barrier(work, Stage::HOST);
    }
}
