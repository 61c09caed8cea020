//! The ways to divide a product, and choosing one.

use std::fmt;

use gyre_elemental::{Product, Space};
use gyre_ir_core::Type;

use super::cost::Problem;
use super::matrices::Matrices;
use crate::launch::Host;
use crate::slots::LANES;

const SIZES: [i64; 4] = [16, 32, 64, 128];
const DEPTHS: [i64; 4] = [8, 16, 32, 64];
const BLOCKS_OF_THREADS: [[i64; 2]; 3] = [[4, 4], [8, 4], [8, 8]];
const BLOCKS_OF_SUBGROUPS: [[i64; 2]; 3] = [[32, 32], [64, 32], [64, 64]];
const CREWS: [i64; 3] = [1, 2, 4];

const LEAST_THREADS: i64 = 64;
const LEAST_TERMS_PER_CREW: i64 = 8;
/// The factors that a thread holds in registers on their way to workgroup memory.
const MOST_STAGED: i64 = 32;
const MOST_SHARING_A_SUM: i64 = 1024;

/// Some drivers end a thread whose loops have made many trips.
const LONGEST_SUM: f64 = 32768.0;

/// The multiplications that a product of unknown length is taken to have, at the least.
const TYPICAL_WORK: f64 = 16e6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    /// The rows and the columns of a workgroup.
    pub size: [i64; 2],
    /// Those of a thread, or with matrices those of a subgroup.
    pub block: [i64; 2],
    /// The terms in one step.
    pub depth: i64,
    /// The groups of threads that share the terms of a step. They divide a block's rows.
    pub crews: i64,
    /// The workgroups that share each sum.
    pub parts: i64,
    pub matrices: Option<Matrices>,
}

impl Tiling {
    pub fn choose(host: &Host, product: &Product, summed: &Space, may_split: bool) -> Self {
        let numbers = product.factors.iter().chain([&product.reduction.term]);
        let bits = numbers.filter_map(|number| number.ty().bit_width(host.graph.context())).max();
        let (batch, sides) =
            (product.batch.estimate(), product.sides.each_ref().map(Space::estimate));
        let problem = Problem {
            batch,
            sides,
            length: summed.estimate_or_at_least(TYPICAL_WORK / (batch * sides[0] * sides[1])),
            bytes: i64::from(bits.unwrap_or(32) / 8),
            cores: host.machine.cores.into(),
        };
        // Crews exchange their totals as vectors in memory, which can't hold Booleans.
        let most_crews = if product.reduction.term.ty() == Type::I1 { 1 } else { i64::MAX };
        let fits = |tiling: &Self| {
            (LEAST_THREADS..=host.threads()).contains(&tiling.threads())
                && tiling.crews <= most_crews
                && tiling.workgroup_bytes(problem.bytes) <= host.machine.workgroup_bytes.into()
        };
        let splits = |whole: Self| {
            let most = if may_split { problem.length as i64 / (2 * whole.depth) } else { 1 };
            (0..=most.clamp(1, MOST_SHARING_A_SUM).ilog2())
                .map(move |log| Self { parts: 1 << log, ..whole })
        };
        let rate = |tiling: Self| {
            let is_too_long = problem.length / tiling.parts as f64 > LONGEST_SUM;
            ((is_too_long, problem.time(&tiling) as u64), tiling)
        };
        let candidates = candidates(Matrices::for_product(host.machine, product));
        let rated = candidates.into_iter().filter(fits).flat_map(splits).map(rate);
        let best = rated.min_by_key(|(rating, _)| *rating);
        best.expect("the smallest tile fits every machine").1
    }

    pub fn threads(&self) -> i64 {
        let blocks = self.size[0] / self.block[0] * self.size[1] / self.block[1];
        blocks * self.crews * self.threads_per_block()
    }

    pub fn threads_per_block(&self) -> i64 {
        self.matrices.map_or(1, |matrices| matrices.subgroup)
    }

    /// The factors in one step.
    pub fn staged(&self) -> i64 {
        (self.size[0] + self.size[1]) * self.depth
    }

    /// The bytes of a factor as it is staged, if a total has `bytes`.
    pub fn staged_bytes(&self, bytes: i64) -> i64 {
        self.matrices.map_or(bytes, |matrices| matrices.factors.bytes())
    }

    /// With the padding of each line, and the room through which totals leave.
    fn workgroup_bytes(&self, bytes: i64) -> i64 {
        let lines: i64 = self.size.iter().map(|size| size.max(&self.depth)).sum();
        let totals = match self.matrices {
            Some(it) => self.threads() / it.subgroup * it.size[0] * it.size[1],
            None if self.crews > 1 => self.crews * self.size[0] * self.size[1],
            None => 0,
        };
        self.staged() * self.staged_bytes(bytes) + (lines * LANES + totals) * bytes
    }

    fn is_sensible(&self) -> bool {
        let holds_block = self.size[0] >= self.block[0] && self.size[1] >= self.block[1];
        let totals = self.block[0] * self.block[1];
        holds_block
            && match self.matrices {
                Some(matrices) => self.crews == 1 && self.depth >= matrices.depth,
                None => {
                    // A large block takes so many registers that few workgroups fit on a core.
                    self.threads() / self.crews >= if totals > 32 { 2 * LEAST_THREADS } else { 1 }
                        && self.depth / self.crews >= LEAST_TERMS_PER_CREW
                        && self.staged() <= MOST_STAGED * self.threads()
                }
            }
    }
}

/// Matrices come in addition to registers, since they may not fit.
fn candidates(matrices: Option<Matrices>) -> Vec<Tiling> {
    let mut blocks = Vec::from(BLOCKS_OF_THREADS.map(|block| (block, None)));
    if matrices.is_some() {
        blocks.extend(BLOCKS_OF_SUBGROUPS.map(|block| (block, matrices)));
    }
    let mut all = Vec::new();
    for (block, matrices) in blocks {
        for size in SIZES.into_iter().flat_map(|rows| SIZES.map(|columns| [rows, columns])) {
            for depth in DEPTHS {
                all.extend(CREWS.map(|crews| Tiling {
                    size,
                    block,
                    depth,
                    crews,
                    parts: 1,
                    matrices,
                }));
            }
        }
    }
    all.retain(Tiling::is_sensible);
    all
}

impl fmt::Display for Tiling {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { size: [rows, columns], block: [height, width], depth, crews, .. } = self;
        let owner = if self.matrices.is_some() { "subgroup, as matrices" } else { "thread" };
        write!(f, "product in tiles of {rows} x {columns} x {depth}, ")?;
        write!(f, "{height} x {width} per {owner}")?;
        if *crews > 1 {
            write!(f, ", in {crews} crews")?;
        }
        Ok(())
    }
}
