//! Timing commands by the device's own clock.

use std::ops::Range;
use std::time::Duration;

use ash::vk;

use crate::Device;
use crate::error::{Result, failed};
use crate::owned::Owned;

/// A start and a stop for each of some laps.
pub(crate) struct Stopwatch {
    device: Device,
    queries: Owned<vk::QueryPool>,
    laps: u32,
}

impl Stopwatch {
    /// A stopwatch, if there is a lap and the device's queue has a clock.
    pub fn new(device: &Device, laps: u32) -> Result<Option<Self>> {
        if laps == 0 || device.adapter.timestamp_bits == 0 {
            return Ok(None);
        }
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(2 * laps);
        // SAFETY: the new pool has no other owner.
        let queries = unsafe { device.own(device.raw.create_query_pool(&info, None)) }?;
        Ok(Some(Self { device: device.clone(), queries, laps }))
    }

    /// # Safety
    ///
    /// `commands` must be recording, and the lap must exist.
    pub unsafe fn start(&self, commands: vk::CommandBuffer, lap: u32) {
        let (device, stage) = (&self.device.raw, vk::PipelineStageFlags::BOTTOM_OF_PIPE);
        // SAFETY: the queue has a clock, and the queries are reset before they are written.
        unsafe {
            device.cmd_reset_query_pool(commands, *self.queries, 2 * lap, 2);
            device.cmd_write_timestamp(commands, stage, *self.queries, 2 * lap);
        }
    }

    /// # Safety
    ///
    /// `commands` must be recording, and hold the lap's [start](Self::start).
    pub unsafe fn stop(&self, commands: vk::CommandBuffer, lap: u32) {
        let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
        // SAFETY: the start has reset the query.
        unsafe { self.device.raw.cmd_write_timestamp(commands, stage, *self.queries, 2 * lap + 1) }
    }

    /// When each lap ran, counted from the start of the first. All must have been executed.
    pub fn read(&self) -> Result<Vec<Range<Duration>>> {
        let adapter = &self.device.adapter;
        let mut ticks = vec![0_u64; 2 * self.laps as usize];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: the pool has so many queries of one number each.
        unsafe { self.device.raw.get_query_pool_results(*self.queries, 0, &mut ticks, flags) }
            .map_err(failed("vkGetQueryPoolResults"))?;
        let since_first = |tick: u64| {
            let elapsed = tick.wrapping_sub(ticks[0]) & u64::MAX >> (64 - adapter.timestamp_bits);
            let nanoseconds = elapsed as f64 * f64::from(adapter.limits.timestamp_period);
            Duration::from_nanos(nanoseconds as u64)
        };
        Ok(ticks.chunks(2).map(|lap| since_first(lap[0])..since_first(lap[1])).collect())
    }
}
