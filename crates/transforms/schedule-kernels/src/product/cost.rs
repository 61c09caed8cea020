//! A model of the time that a product takes with some tiling.
//!
//! Large tiles load less for each multiplication. Small ones, and splitting the sum, give every
//! core enough threads to hide their waits. Times are in cycles, and a warp is the 32 threads that
//! issue together.
//!
//! The constants are fitted to timings of products of many shapes on one GPU. Only the order of the
//! results matters, and a poor choice is still right.

use super::tiling::Tiling;
use crate::slots::LANES;

/// The threads that a core issues an instruction for in one cycle.
const ISSUE_WIDTH: f64 = 128.0;
/// The registers of a core.
const REGISTERS: f64 = 65536.0;
/// How many times faster matrices multiply than threads do.
const MATRIX_SPEEDUP: f64 = 10.0;

/// The instructions for 16 bytes that a thread reads from workgroup memory, and that it stages.
const READING: f64 = 1.4;
const STAGING: f64 = 25.0;
/// The instructions for a step's barriers and counters, and for storing one total.
const STEP: f64 = 70.0;
const FINISH: f64 = 26.0;

/// The bytes that a core gets in one cycle from the device's caches, and from its memory.
const CACHE_BANDWIDTH: f64 = 32.0;
const MEMORY_BANDWIDTH: f64 = 21.0;
/// The time for a step's loads, for a workgroup's start and end, and for one more launch.
const LATENCY: f64 = 450.0;
const START: f64 = 7500.0;
const LAUNCH: f64 = 7000.0;

/// The sizes of a product, and of the device.
pub(super) struct Problem {
    pub batch: f64,
    pub sides: [f64; 2],
    pub length: f64,
    /// The bytes of a total, or of a factor if that is larger.
    pub bytes: i64,
    pub cores: f64,
}

impl Problem {
    pub fn time(&self, tiling: &Tiling) -> f64 {
        let (threads, parts) = (tiling.threads() as f64, tiling.parts as f64);
        let tiles = [0, 1].map(|side| (self.sides[side] / tiling.size[side] as f64).ceil());
        let per_core = (self.batch * tiles[0] * tiles[1] * parts / self.cores).ceil();
        let steps = (self.length / parts / tiling.depth as f64).ceil();

        // What one thread does in a step.
        let ([height, width], sharers) = (tiling.block, tiling.threads_per_block() as f64);
        let terms = (tiling.depth / tiling.crews) as f64;
        let totals = (height * width) as f64 / sharers;
        let bytes = tiling.staged_bytes(self.bytes) as f64;
        let read = (height + width) as f64 * terms / sharers * bytes;
        let staged = tiling.staged() as f64 / threads * bytes;
        let speedup = if tiling.matrices.is_some() { MATRIX_SPEEDUP } else { 1.0 };
        let instructions = totals * terms / speedup
            + (read * READING + staged * STAGING) / (4 * LANES) as f64
            + STEP;

        // A core is limited by the work of all its workgroups, or by the waits of those that fit.
        let step = threads * (instructions / ISSUE_WIDTH).max(staged / CACHE_BANDWIDTH);
        let work = per_core * (steps * step + threads * totals * FINISH / ISSUE_WIDTH);
        let registers = (totals * self.bytes as f64 + staged) / 4.0;
        let resident = (REGISTERS / (threads * registers)).clamp(1.0, per_core.max(1.0));
        let alone = START + steps * instructions.max(LATENCY) + totals * FINISH;
        let time = smooth_max(work, per_core / resident * alone);

        let outputs = self.batch * self.sides[0] * self.sides[1] * self.bytes as f64;
        let partials = 2.0 * parts * outputs / (self.cores * MEMORY_BANDWIDTH);
        time + if tiling.parts > 1 { LAUNCH + partials } else { 0.0 }
    }
}

/// Two limits that are close both cost time.
fn smooth_max(first: f64, second: f64) -> f64 {
    (first.powi(3) + second.powi(3)).cbrt()
}
