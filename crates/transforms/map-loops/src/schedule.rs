//! Whether a thread or a block runs each iteration of a nest, and how large a block is.

use gyre_ir_core::Ir;

use crate::bounds::{Bounds, Counters};
use crate::grid::Worker;
use crate::index::as_static;
use crate::mapping::Place;
use crate::nest::Nest;
use crate::{Limits, workgroup};

/// A block for little work, so that it still spreads over a device.
const SMALL_BLOCK: i64 = 64;

/// The threads for an inner loop of unknown length.
const USUAL_TEAM: i64 = 128;

/// The threads along an axis that a mapping states, if its length is unknown.
const USUAL_AXIS: i64 = 32;

/// Vulkan's limit for a block's third axis.
const MAX_DEPTH: i64 = 64;

/// An inner loop with fewer iterations would leave most of a subgroup idle.
const SHORT_LOOP: i64 = 16;

/// An inner loop with more iterations is too long for one thread.
const LONG_LOOP: i64 = 1 << 14;

/// From so many threads on, coalesced accesses matter more than further threads.
pub(crate) const ENOUGH_THREADS: i64 = 1 << 12;

/// So many threads keep a device busy.
const MANY_THREADS: i64 = 1 << 14;

#[derive(Debug)]
pub(crate) struct Schedule {
    pub block: [i64; 3],
    /// The inner loops that the threads of a block share. Without any, threads work alone.
    pub inner: Vec<Nest>,
}

impl Schedule {
    pub(crate) fn choose(ir: &mut Ir, nest: &Nest, has_temporaries: bool, limits: &Limits) -> Self {
        let alone = |block| Self { block, inner: Vec::new() };
        if nest.has(Place::is_thread) {
            return alone(stated_block(std::slice::from_ref(nest), limits));
        }
        if let Ok(shared) = ir.transaction(|ir| Self::for_blocks(ir, nest, limits).ok_or(())) {
            return shared;
        }
        if nest.has(Place::is_block) {
            return alone([1; 3]);
        }
        let threads = match most_points(nest) {
            Some(few @ ..MANY_THREADS) => few.min(SMALL_BLOCK),
            _ if has_temporaries => SMALL_BLOCK,
            _ => i64::MAX,
        };
        alone([limits.block_for(threads, nest.reductions.bytes), 1, 1])
    }

    pub(crate) fn worker(&self) -> Worker {
        if self.inner.is_empty() { Worker::Thread } else { Worker::Block }
    }

    /// `None` if sharing the inner loops isn't safe, or doesn't pay.
    fn for_blocks(ir: &mut Ir, nest: &Nest, limits: &Limits) -> Option<Self> {
        let mut inner = Vec::new();
        let mut bounds = Bounds::new(*nest.op, Counters::Range);
        for op in workgroup::loops_to_share(ir, nest.body(ir))? {
            let mut each = Nest::normalize(ir, op).ok()?;
            for dim in &mut each.dims {
                dim.most = bounds.of(ir, dim.count).and_then(as_static);
            }
            inner.push(each);
        }
        let block = if inner.iter().any(|each| each.has(Place::is_thread)) {
            stated_block(&inner, limits)
        } else {
            let longest = inner.iter().try_fold(0, |most, each| Some(most_points(each)?.max(most)));
            if !nest.has(Place::is_block) && !pays_to_share(nest, &inner, longest) {
                return None;
            }
            let bytes = inner.iter().map(|each| each.reductions.bytes).sum();
            [limits.block_for(longest.unwrap_or(USUAL_TEAM), bytes), 1, 1]
        };
        Some(Self { block, inner }).filter(|_| block != [1; 3])
    }
}

fn most_points(nest: &Nest) -> Option<i64> {
    nest.most(&nest.fastest_first(|place| place != Place::Sequential))
}

/// Threads work alone if the inner loops are short. They also do if their accesses coalesce better
/// that way and there are enough of them, as in a product of matrices.
fn pays_to_share(nest: &Nest, inner: &[Nest], longest: Option<i64>) -> bool {
    if longest.is_some_and(|longest| longest < SHORT_LOOP) {
        return false;
    }
    let coalesces_alone = nest.least_scatter() < inner.iter().map(Nest::least_scatter).sum();
    let are_enough = most_points(nest).unwrap_or(nest.least) >= ENOUGH_THREADS;
    !(coalesces_alone && are_enough && longest.is_none_or(|longest| longest <= LONG_LOOP))
}

/// The smallest block that has the threads that some nests state, as far as the limits allow.
fn stated_block(nests: &[Nest], limits: &Limits) -> [i64; 3] {
    let mut block = [1; 3];
    let mut numbered = 1;
    let mut limit = i64::from(limits.stated_threads);
    for nest in nests {
        let dims = nest.fastest_first(Place::is_thread);
        if nest.most(&dims).is_none() {
            limit = limit.min(limits.threads.into());
        }
        match nest.by_axis(&dims) {
            Some(axes) => {
                for (size, dims) in block.iter_mut().zip(axes) {
                    *size = nest.most(&dims).unwrap_or(USUAL_AXIS).max(*size);
                }
            }
            None => numbered = nest.most(&dims).unwrap_or(USUAL_TEAM).max(numbered),
        }
    }
    if block == [1; 3] {
        block[0] = numbered;
    }
    let bytes: i64 = nests.iter().map(|nest| nest.reductions.bytes).sum();
    let limit = limit.min(i64::from(limits.workgroup_bytes) / bytes.max(1)).max(1);
    block = block.map(|size| size.min(limit));
    block[2] = block[2].min(MAX_DEPTH);
    while block.iter().fold(1, |threads: i64, &size| threads.saturating_mul(size)) > limit {
        let longest = block.iter_mut().max().expect("there are three axes");
        *longest -= *longest / 2;
    }
    block
}
