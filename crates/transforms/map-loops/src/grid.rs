//! How many blocks a nest gets, and which points each of them runs.

use gyre_ir_core::{Builder, Ir};
use gyre_shapes::Mixed::{self, Static};

use crate::distribute::Share;
use crate::index::{self, ONE, as_static};
use crate::kernel::Kernel;
use crate::limits::MAX_BLOCKS;
use crate::mapping::Place;
use crate::nest::Nest;

/// The blocks in a row of a grid that may be too long for one axis. Less than a row is wasted.
const ROW: i64 = 4096;

/// What runs one iteration of the outermost nest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Worker {
    Thread,
    Block,
}

#[derive(Debug)]
pub(crate) struct Grid {
    pub shares: Vec<Share>,
    /// The number of blocks.
    pub blocks: Mixed,
    /// A number beyond the global number of each thread that has work.
    pub busy_threads: Mixed,
}

impl Grid {
    /// Sets a kernel's grid. A cap on the blocks must fit one axis. It doesn't count if a mapping
    /// states their axes.
    pub(crate) fn lay_out(
        ir: &mut Ir,
        nest: &Nest,
        kernel: &mut Kernel,
        worker: Worker,
        cap: Option<Mixed>,
    ) -> Self {
        let b = &mut ir.builder_before(*kernel.launch);
        let dims = nest.fastest_first(|place| place.is_block() || place == Place::Free);
        let is_flat = worker == Worker::Thread && !nest.has(|place| place != Place::Free);
        let (sizes, mut shares) = match nest.by_axis(&dims) {
            Some(axes) => along_axes(b, nest, kernel, axes),
            None if is_flat => by_number(b, nest, kernel, dims, Worker::Thread, cap),
            None => by_number(b, nest, kernel, dims, Worker::Block, cap),
        };
        let blocks = index::product(b, sizes);
        let mut busy_threads = index::mul(b, blocks, Static(kernel.threads()));
        if is_flat {
            busy_threads = index::min(b, busy_threads, shares[0].count);
        } else if worker == Worker::Thread {
            let dims = nest.fastest_first(Place::is_thread);
            shares.extend(Share::among_threads(b, nest, dims, kernel));
        }
        shares.push(Share::sequential(b, nest));
        Self { shares, blocks, busy_threads }
    }
}

fn along_axes(
    b: &mut Builder,
    nest: &Nest,
    kernel: &mut Kernel,
    axes: [Vec<usize>; 3],
) -> ([Mixed; 3], Vec<Share>) {
    let counts = axes.each_ref().map(|dims| nest.count(b, dims));
    let sizes = counts.map(|count| index::min(b, count, Static(MAX_BLOCKS)));
    kernel.set_grid(b, sizes);
    let shares = axes.into_iter().enumerate().rev().map(|(axis, dims)| Share {
        dims,
        count: counts[axis],
        worker: kernel.block_id(b, axis),
        workers: kernel.grid_size(b, axis),
        is_one_turn: counts[axis] == sizes[axis],
    });
    (sizes, shares.collect())
}

fn by_number(
    b: &mut Builder,
    nest: &Nest,
    kernel: &mut Kernel,
    dims: Vec<usize>,
    worker: Worker,
    cap: Option<Mixed>,
) -> ([Mixed; 3], Vec<Share>) {
    let per_block = Static(if worker == Worker::Thread { kernel.threads() } else { 1 });
    let count = nest.count(b, &dims);
    let needed = index::ceil_div(b, count, per_block);
    let sizes = match cap {
        Some(cap) => [index::min(b, needed, cap), ONE, ONE],
        None if as_static(needed).is_some_and(|needed| needed <= MAX_BLOCKS) => [needed, ONE, ONE],
        None => [index::min(b, needed, Static(ROW)), index::ceil_div(b, needed, Static(ROW)), ONE],
    };
    kernel.set_grid(b, sizes);

    let (number, workers) = b.with_point(kernel.start(b), |b| {
        let factors = [0, 1].map(|axis| kernel.grid_size(b, axis));
        let workers = index::product(b, factors.into_iter().chain([per_block]));
        match worker {
            Worker::Thread => (kernel.global_number(b), workers),
            Worker::Block => (kernel.block_number(b), workers),
        }
    });
    let is_one_turn = cap.is_none() || sizes[0] == needed;
    (sizes, vec![Share { dims, count, worker: number, workers, is_one_turn }])
}
