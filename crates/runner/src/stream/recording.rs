//! Commands in a command buffer.

use std::sync::Arc;

use ash::vk;

use super::command::{Command, Launch};
use super::hazards::{Hazards, Scope};
use crate::Device;
use crate::error::{Result, failed};
use crate::owned::Owned;
use crate::stopwatch::Stopwatch;

/// Whether launches are timed. Each then runs alone.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Timing {
    Off,
    On,
}

/// Whether the device may still be running earlier commands of the stream.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Position {
    First,
    Following,
}

/// A command buffer that can be executed again while all that its commands use is alive.
pub(super) struct Recording {
    device: Device,
    /// Only the stream that holds this recording uses the pool.
    pool: Arc<Owned<vk::CommandPool>>,
    pub buffer: vk::CommandBuffer,
    pub fence: Owned<vk::Fence>,
    descriptors: Owned<vk::DescriptorPool>,
    pub stopwatch: Option<Stopwatch>,
}

impl Recording {
    pub fn new(
        device: &Device,
        pool: &Arc<Owned<vk::CommandPool>>,
        commands: &[Command],
        timing: Timing,
        position: Position,
    ) -> Result<Self> {
        let launches = Vec::from_iter(commands.iter().filter_map(Command::as_launch));
        let descriptors = descriptor_pool(device, &launches)?;
        let laps = if timing == Timing::On { launches.len() as u32 } else { 0 };
        let stopwatch = Stopwatch::new(device, laps)?;
        // SAFETY: the new fence has no other owner.
        let fence = unsafe { device.own(device.raw.create_fence(&Default::default(), None)) }?;
        let info =
            vk::CommandBufferAllocateInfo::default().command_pool(***pool).command_buffer_count(1);
        // SAFETY: no other thread uses the pool.
        let buffer = unsafe { device.raw.allocate_command_buffers(&info) }
            .map_err(failed("vkAllocateCommandBuffers"))?[0];
        let (device, pool) = (device.clone(), Arc::clone(pool));
        let recording = Self { device, pool, buffer, fence, descriptors, stopwatch };
        recording.record(commands, position)?;
        Ok(recording)
    }

    fn record(&self, commands: &[Command], position: Position) -> Result<()> {
        let (device, buffer) = (&self.device.raw, self.buffer);
        // SAFETY: the command buffer is new.
        unsafe { device.begin_command_buffer(buffer, &Default::default()) }
            .map_err(failed("vkBeginCommandBuffer"))?;
        if position == Position::Following {
            self.barrier([Scope::all_writes(), Scope::all_accesses()]);
        }
        let mut hazards = Hazards::default();
        let mut lap = 0;
        for command in commands {
            if let Some(sides) = hazards.add(command) {
                self.barrier(sides);
            }
            if self.stopwatch.is_some() {
                self.barrier([Scope::all_writes(); 2]);
            }
            match command {
                Command::Copy { source, target } => {
                    let region = vk::BufferCopy::default()
                        .src_offset(source.offset)
                        .dst_offset(target.offset)
                        .size(source.len);
                    let [source, target] = [source, target].map(|span| span.memory.handle());
                    // SAFETY: the stream has checked that the spans are alike and disjoint.
                    unsafe { device.cmd_copy_buffer(buffer, source, target, &[region]) }
                }
                // SAFETY: the stream has made the span whole words.
                Command::Zero(span) => unsafe {
                    device.cmd_fill_buffer(buffer, span.memory.handle(), span.offset, span.len, 0);
                },
                Command::Launch(launch) => {
                    self.launch(launch, lap)?;
                    lap += 1;
                }
            }
        }
        self.barrier([Scope::all_writes(), Scope::HOST]);
        // SAFETY: the command buffer is recording.
        unsafe { device.end_command_buffer(buffer) }.map_err(failed("vkEndCommandBuffer"))
    }

    fn barrier(&self, [before, after]: [Scope; 2]) {
        let barrier = [vk::MemoryBarrier::default()
            .src_access_mask(before.accesses)
            .dst_access_mask(after.accesses)];
        let (before, after, flags) = (before.stages, after.stages, vk::DependencyFlags::empty());
        // SAFETY: a compute queue has these stages, and the accesses are theirs.
        unsafe {
            self.device.raw.cmd_pipeline_barrier(
                self.buffer,
                before,
                after,
                flags,
                &barrier,
                &[],
                &[],
            );
        }
    }

    fn launch(&self, launch: &Launch, lap: u32) -> Result<()> {
        let (device, buffer, kernel) = (&self.device.raw, self.buffer, &launch.kernel.0);
        let sets = self.describe(launch)?;
        let (compute, layout) = (vk::PipelineBindPoint::COMPUTE, *kernel.layout);
        let [x, y, z] = launch.groups;
        // SAFETY: the sets and the constants match the pipeline's layout, the group counts are
        // within the device's limits, and the stopwatch has a lap for each launch.
        unsafe {
            device.cmd_bind_pipeline(buffer, compute, *kernel.pipeline);
            device.cmd_bind_descriptor_sets(buffer, compute, layout, 0, &sets, &[]);
            if !launch.push_constants.is_empty() {
                let stage = vk::ShaderStageFlags::COMPUTE;
                device.cmd_push_constants(buffer, layout, stage, 0, &launch.push_constants);
            }
            self.stopwatch.as_ref().inspect(|stopwatch| stopwatch.start(buffer, lap));
            device.cmd_dispatch(buffer, x, y, z);
            self.stopwatch.as_ref().inspect(|stopwatch| stopwatch.stop(buffer, lap));
        }
        Ok(())
    }

    /// Makes the descriptor sets of a launch.
    fn describe(&self, Launch { kernel, spans, .. }: &Launch) -> Result<Vec<vk::DescriptorSet>> {
        let layouts = Vec::from_iter(kernel.0.set_layouts.iter().map(|layout| **layout));
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(*self.descriptors)
            .set_layouts(&layouts);
        // SAFETY: only this thread knows the pool, which has room for these sets.
        let sets = unsafe { self.device.raw.allocate_descriptor_sets(&info) }
            .map_err(failed("vkAllocateDescriptorSets"))?;
        for ((slot, descriptor), span) in kernel.0.interface.descriptors.iter().zip(spans) {
            let range = [span.descriptor(descriptor.has_narrow_array)];
            let write = vk::WriteDescriptorSet::default()
                .dst_set(sets[slot.set as usize])
                .dst_binding(slot.binding)
                .descriptor_type(descriptor.ty)
                .buffer_info(&range);
            // SAFETY: the layout has this binding, and the range is within the device's limits.
            unsafe { self.device.raw.update_descriptor_sets(&[write], &[]) };
        }
        Ok(sets)
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        // SAFETY: the buffer isn't pending, and no other thread uses the pool.
        unsafe { self.device.raw.free_command_buffers(**self.pool, &[self.buffer]) }
    }
}

fn descriptor_pool(device: &Device, launches: &[&Launch]) -> Result<Owned<vk::DescriptorPool>> {
    let sets: usize = launches.iter().map(|launch| launch.kernel.0.set_layouts.len()).sum();
    let descriptors: usize = launches.iter().map(|launch| launch.spans.len()).sum();
    let descriptor_count = descriptors.max(1) as u32;
    let sizes = [vk::DescriptorType::STORAGE_BUFFER, vk::DescriptorType::UNIFORM_BUFFER]
        .map(|ty| vk::DescriptorPoolSize { ty, descriptor_count });
    let info =
        vk::DescriptorPoolCreateInfo::default().max_sets(sets.max(1) as u32).pool_sizes(&sizes);
    // SAFETY: the counts are positive, and the new pool has no other owner.
    unsafe { device.own(device.raw.create_descriptor_pool(&info, None)) }
}
