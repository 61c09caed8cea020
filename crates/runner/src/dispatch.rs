//! Running a kernel once: copy in, dispatch, copy out.

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};

use crate::Kernel;
use crate::buffer::Argument;
use crate::error::{Error, Limit, Result, failed};
use crate::owned::Owned;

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

/// The arguments of a dispatch, each with its binding.
type Arguments<'a> = [(u32, Argument<'a>)];

impl<'d> Kernel<'d> {
    /// Runs the kernel with `buffers[i]` at set 0, binding `i`, and waits for it.
    ///
    /// Afterwards each buffer holds what the kernel left in it. On an error, none has changed.
    /// The kernel sees each buffer padded with zeros to a multiple of four bytes.
    pub fn run(&self, dispatch: Dispatch<'_>, buffers: &mut [&mut [u8]]) -> Result<()> {
        self.check(dispatch, buffers.len())?;
        let arguments = (0..)
            .zip(buffers)
            .filter(|(binding, _)| self.interface.bindings.contains(binding))
            .map(|(binding, host)| Ok((binding, Argument::new(self.device, host)?)))
            .collect::<Result<Vec<_>>>()?;
        let (_pool, set) = self.describe(&arguments)?;
        self.device.execute(|commands| {
            // SAFETY: `execute` passes a recording buffer, `check` passed, and `set` is filled.
            unsafe { self.record(commands, dispatch, set, &arguments) }
        })?;
        for (_, argument) in arguments {
            argument.read_back();
        }
        Ok(())
    }

    fn check(&self, dispatch: Dispatch<'_>, buffer_count: usize) -> Result<()> {
        let most_groups = self.device.adapter.limits.max_compute_work_group_count;
        for (axis, count) in dispatch.groups.into_iter().enumerate() {
            Limit::GroupCount(axis).check(count, most_groups[axis])?;
        }
        let mut bindings = self.interface.bindings.iter().copied();
        if let Some(binding) = bindings.find(|&binding| binding as usize >= buffer_count) {
            return Err(Error::MissingBuffer { binding });
        }
        // Like a buffer, push constants may go unused.
        let expected = self.interface.push_constant_bytes;
        let given = dispatch.push_constants.len() as u64;
        if expected != 0 && given != expected {
            return Err(Error::PushConstantSize { expected, given });
        }
        Ok(())
    }

    /// Makes a descriptor set for the arguments. It lives as long as the returned pool.
    fn describe(
        &self,
        arguments: &Arguments<'_>,
    ) -> Result<(Owned<'d, vk::DescriptorPool>, vk::DescriptorSet)> {
        let device = self.device;
        let ty = vk::DescriptorType::STORAGE_BUFFER;
        let sizes =
            [vk::DescriptorPoolSize { ty, descriptor_count: arguments.len().max(1) as u32 }];
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        // SAFETY: the counts are positive, and the new pool has no other owner.
        let pool = unsafe { device.own(device.raw.create_descriptor_pool(&info, None)) }?;

        let layouts = [*self.set_layout];
        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(*pool).set_layouts(&layouts);
        // SAFETY: only this thread knows the pool, which has room for this set.
        let set = unsafe { device.raw.allocate_descriptor_sets(&info) }
            .map_err(failed("vkAllocateDescriptorSets"))?[0];
        for (binding, argument) in arguments {
            let buffer = [argument.descriptor()];
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(*binding)
                .descriptor_type(ty)
                .buffer_info(&buffer);
            // SAFETY: the layout has this binding, and the range is within the device's limit.
            unsafe { device.raw.update_descriptor_sets(&[write], &[]) };
        }
        Ok((pool, set))
    }

    /// # Safety
    ///
    /// `commands` must be recording, `dispatch` must have passed [`Self::check`], and `set` must
    /// describe `arguments`.
    unsafe fn record(
        &self,
        commands: vk::CommandBuffer,
        dispatch: Dispatch<'_>,
        set: vk::DescriptorSet,
        arguments: &Arguments<'_>,
    ) {
        let device = &self.device.raw;
        let copy = |from: &vk::Buffer, to: &vk::Buffer, size| {
            let region = vk::BufferCopy::default().size(size);
            // SAFETY: the two buffers of an argument are distinct and have this size.
            unsafe { device.cmd_copy_buffer(commands, *from, *to, &[region]) }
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

        // Submission itself makes the host's writes to the staging buffers visible.
        for (_, Argument { staging, storage, size, .. }) in arguments {
            copy(&staging.handle, &storage.handle, *size);
        }
        barrier(Stage::TRANSFER, Stage::COMPUTE_SHADER);
        // SAFETY: the set and the constants match the pipeline's layout, and the group counts
        // are within the device's limits.
        unsafe {
            let (compute, layout) = (vk::PipelineBindPoint::COMPUTE, *self.layout);
            device.cmd_bind_pipeline(commands, compute, *self.pipeline);
            device.cmd_bind_descriptor_sets(commands, compute, layout, 0, &[set], &[]);
            if !constants.is_empty() {
                let stage = vk::ShaderStageFlags::COMPUTE;
                device.cmd_push_constants(commands, layout, stage, 0, &constants);
            }
            let [x, y, z] = dispatch.groups;
            device.cmd_dispatch(commands, x, y, z);
        }
        barrier(Stage::TRANSFER | Stage::COMPUTE_SHADER, Stage::TRANSFER);
        for (_, Argument { staging, storage, size, .. }) in arguments {
            copy(&storage.handle, &staging.handle, *size);
        }
        barrier(Stage::TRANSFER, Stage::HOST);
    }
}
