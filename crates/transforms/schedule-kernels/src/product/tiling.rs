//! Choosing the sizes of a product's tiles, by a model of the time that a core takes.
//!
//! Large tiles load less for each multiplication. Small ones, and splitting the sum, give every core
//! something to do. Times are in cycles, and a warp is the 32 threads that issue together.

use std::fmt;

use gyre_elemental::{Product, Space};

use super::matrices::Matrices;
use crate::launch::Host;
use crate::slots::LANES;

const WARP: f64 = 32.0;
/// The warps that a core issues an instruction for in one cycle.
const ISSUE_WIDTH: f64 = 4.0;
/// The multiplications that a warp's matrix instructions do in one cycle.
const MATRIX_RATE: f64 = 512.0;
/// The registers of a core, and those that a thread needs beside its totals.
const REGISTERS: f64 = 65536.0;
const OTHER_REGISTERS: f64 = 64.0;
/// The bytes that workgroup memory delivers in one cycle.
const SHARED_BANDWIDTH: f64 = 128.0;
/// The share of the threads' reads of single vectors that isn't served by another's.
const UNSHARED: f64 = 0.75;
/// The instructions that stage one vector.
const STAGING: f64 = 12.0;
/// The bytes that a core gets from the device's caches in one cycle.
const BANDWIDTH: f64 = 32.0;
/// The time for a load from the device's memory, and for a step's two barriers.
const LATENCY: f64 = 700.0;
const BARRIERS: f64 = 100.0;
/// The time for one more launch.
const LAUNCH: f64 = 5000.0;

/// Some drivers end a thread whose loops have made many trips.
const LONGEST_SUM: f64 = 32768.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    /// The rows and the columns of a workgroup.
    pub size: [i64; 2],
    /// Those of a thread, or with matrices those of a subgroup.
    pub block: [i64; 2],
    /// The terms in one step.
    pub depth: i64,
    /// The workgroups that share each sum.
    pub parts: i64,
    pub matrices: Option<Matrices>,
}

/// The sizes of a product.
struct Problem {
    batch: f64,
    sides: [f64; 2],
    length: f64,
    /// The bytes of a total, or of a factor if that is larger.
    bytes: f64,
    cores: f64,
}

impl Tiling {
    pub fn choose(host: &Host, product: &Product, summed: &Space, may_split: bool) -> Self {
        let numbers = product.factors.iter().chain([&product.reduction.term]);
        let bits = numbers.filter_map(|number| number.ty().bit_width(host.graph.context())).max();
        let problem = Problem {
            batch: product.batch.estimate(),
            sides: product.sides.each_ref().map(Space::estimate),
            length: summed.estimate(),
            bytes: f64::from(bits.unwrap_or(32) / 8),
            cores: host.machine.cores.into(),
        };
        let may_split = may_split && summed.size().as_constant().is_some();
        let mut best = None;
        for whole in candidates(Matrices::for_product(host.machine, product)) {
            let fits = (64..=host.threads()).contains(&whole.threads())
                && whole.workgroup_bytes(&problem) <= f64::from(host.machine.workgroup_bytes);
            let most_parts = if may_split { problem.length as i64 / (2 * whole.depth) } else { 1 };
            let splits = (0..=most_parts.clamp(1, 1024).ilog2()).filter(|_| fits);
            for tiling in splits.map(|log| Self { parts: 1 << log, ..whole }) {
                let is_too_long = problem.length / tiling.parts as f64 > LONGEST_SUM;
                let rating = (is_too_long, tiling.time(&problem));
                if best.is_none_or(|(known, _)| rating < known) {
                    best = Some((rating, tiling));
                }
            }
        }
        best.expect("the smallest tile fits every machine").1
    }

    pub fn threads(&self) -> i64 {
        let blocks = self.size[0] / self.block[0] * self.size[1] / self.block[1];
        blocks * self.threads_per_block()
    }

    fn threads_per_block(&self) -> i64 {
        self.matrices.map_or(1, |matrices| matrices.subgroup)
    }

    /// The bytes of a factor as it is staged.
    fn staged_bytes(&self, problem: &Problem) -> f64 {
        if self.matrices.is_some() { 2.0 } else { problem.bytes }
    }

    /// With the padding of each line, and the room through which matrices leave.
    fn workgroup_bytes(&self, problem: &Problem) -> f64 {
        let elements = (self.size[0] + self.size[1]) * self.depth;
        let lines: i64 = self.size.iter().map(|size| size.max(&self.depth)).sum();
        let results =
            self.matrices.map_or(0, |it| self.threads() / it.subgroup * it.size[0] * it.size[1]);
        elements as f64 * self.staged_bytes(problem)
            + (lines * LANES + results) as f64 * problem.bytes
    }

    fn time(&self, problem: &Problem) -> f64 {
        let (threads, depth, parts) = (self.threads() as f64, self.depth as f64, self.parts as f64);
        let tiles = [0, 1].map(|side| (problem.sides[side] / self.size[side] as f64).ceil());
        let per_core = (problem.batch * tiles[0] * tiles[1] * parts / problem.cores).ceil();
        let steps = (problem.length / parts / depth).ceil();

        // What one thread does in a step.
        let (sharers, bytes) = (self.threads_per_block() as f64, self.staged_bytes(problem));
        let totals = (self.block[0] * self.block[1]) as f64 / sharers;
        let read = (self.block[0] + self.block[1]) as f64 * depth / sharers;
        let staged = (self.size[0] + self.size[1]) as f64 * depth / threads;
        let (rate, unshared) =
            if self.matrices.is_some() { (MATRIX_RATE / WARP, 1.0) } else { (1.0, UNSHARED) };
        let instructions = totals * depth / rate + (read + staged * STAGING) / LANES as f64;

        let busy = (threads / WARP * instructions / ISSUE_WIDTH)
            .max(threads * (read * unshared + staged) * bytes / SHARED_BANDWIDTH)
            .max(threads * staged * bytes / BANDWIDTH);
        let alone = busy.max(instructions).max(LATENCY) + BARRIERS;
        let registers = (totals + OTHER_REGISTERS) * problem.bytes / 4.0;
        let resident = (REGISTERS / (threads * registers)).floor().max(1.0);
        let step =
            (per_core * (busy + BARRIERS / resident)).max((per_core / resident).ceil() * alone);

        let outputs = problem.batch * problem.sides[0] * problem.sides[1];
        let partials = 2.0 * parts * outputs * problem.bytes / (problem.cores * BANDWIDTH / 2.0);
        steps * step + if self.parts > 1 { LAUNCH + partials } else { 0.0 }
    }
}

/// Matrices come in addition to registers, since they may not fit.
fn candidates(matrices: Option<Matrices>) -> Vec<Tiling> {
    let mut blocks = vec![([4, 4], None), ([8, 4], None), ([8, 8], None)];
    if matrices.is_some() {
        blocks.extend([[32, 32], [64, 32], [64, 64]].map(|block| (block, matrices)));
    }
    let mut all = Vec::new();
    for (block, matrices) in blocks {
        let sizes =
            |side: usize| [16, 32, 64, 128, 256].into_iter().filter(move |&it| it >= block[side]);
        for size in sizes(0).flat_map(|rows| sizes(1).map(move |columns| [rows, columns])) {
            let depths = [8, 16, 32, 64].into_iter();
            let depths = depths
                .filter(|&depth| matrices.map_or(depth <= 32, |it: Matrices| depth >= it.depth));
            all.extend(depths.map(|depth| Tiling { size, block, depth, parts: 1, matrices }));
        }
    }
    all
}

impl fmt::Display for Tiling {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { size: [rows, columns], block: [height, width], depth, .. } = self;
        let owner = if self.matrices.is_some() { "subgroup, as matrices" } else { "thread" };
        write!(
            f,
            "product in tiles of {rows} x {columns} x {depth}, {height} x {width} per {owner}"
        )
    }
}
