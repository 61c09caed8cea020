//! Timing commands by the device's own clock.

use std::time::Duration;

use ash::vk;

use crate::Device;
use crate::error::{Result, failed};
use crate::owned::Owned;

pub(crate) struct Stopwatch<'d> {
    device: &'d Device,
    /// Two timestamps.
    queries: Owned<'d, vk::QueryPool>,
}

impl<'d> Stopwatch<'d> {
    /// A stopwatch, if the device's queue has a clock.
    pub fn new(device: &'d Device) -> Result<Option<Self>> {
        if device.adapter.timestamp_bits == 0 {
            return Ok(None);
        }
        let info =
            vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2);
        // SAFETY: the new pool has no other owner.
        let queries = unsafe { device.own(device.raw.create_query_pool(&info, None)) }?;
        Ok(Some(Self { device, queries }))
    }

    /// # Safety
    ///
    /// `commands` must be recording.
    pub unsafe fn start(&self, commands: vk::CommandBuffer) {
        let (device, stage) = (&self.device.raw, vk::PipelineStageFlags::BOTTOM_OF_PIPE);
        // SAFETY: the queue has a clock, and the queries are reset before they are written.
        unsafe {
            device.cmd_reset_query_pool(commands, *self.queries, 0, 2);
            device.cmd_write_timestamp(commands, stage, *self.queries, 0);
        }
    }

    /// # Safety
    ///
    /// `commands` must be recording, and hold the [start](Self::start).
    pub unsafe fn stop(&self, commands: vk::CommandBuffer) {
        let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
        // SAFETY: the start has reset the query.
        unsafe { self.device.raw.cmd_write_timestamp(commands, stage, *self.queries, 1) }
    }

    /// The time from the start to the stop, once both have been executed.
    pub fn read(self) -> Result<Duration> {
        let (adapter, mut ticks) = (&self.device.adapter, [0_u64; 2]);
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: the pool has two queries of one number each.
        unsafe { self.device.raw.get_query_pool_results(*self.queries, 0, &mut ticks, flags) }
            .map_err(failed("vkGetQueryPoolResults"))?;
        let elapsed = ticks[1].wrapping_sub(ticks[0]) & u64::MAX >> (64 - adapter.timestamp_bits);
        let nanoseconds = elapsed as f64 * f64::from(adapter.limits.timestamp_period);
        Ok(Duration::from_nanos(nanoseconds as u64))
    }
}
