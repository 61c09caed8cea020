//! The way of one loop to its launches.

use gyre_gpu::Barrier;
use gyre_ir_core::{InsertPoint, Ir, Op};
use gyre_lower_affine::lower_affine;
use gyre_passes::eliminate_common_subexpressions;
use gyre_rewrite_driver::Folder;
use gyre_scf::{ExecuteRegion, Yield};
use gyre_sequence_loops::sequence_parallel_loops;
use gyre_shapes::Mixed::{self, Static};

use crate::calls::{Symbols, dissolve};
use crate::distribute::distribute;
use crate::finish::finish;
use crate::grid::{Grid, Worker};
use crate::kernel::Kernel;
use crate::mapping::{self, MAPPING};
use crate::nest::Nest;
use crate::obstacle::{self, Obstacle};
use crate::prepare::{prepare, tidy};
use crate::schedule::Schedule;
use crate::temporaries::Temporary;
use crate::{Limits, captures, index, loops, overflow, scratch, versions, workgroup};

/// The most blocks that each leave a partial result, or that each have scratch memory.
const MAX_PERSISTENT_BLOCKS: i64 = 1024;

/// What all loops of a program are mapped with.
pub(crate) struct Mapper<'a> {
    limits: &'a Limits,
    folder: Folder,
    pub symbols: Symbols,
}

impl<'a> Mapper<'a> {
    pub(crate) fn new(ir: &Ir, limits: &'a Limits) -> Self {
        Self { limits, folder: Folder::new(ir.registry()), symbols: Symbols::default() }
    }

    /// Replaces a parallel loop or a copy by launches, or else changes nothing.
    pub(crate) fn map(&mut self, ir: &mut Ir, op: Op) -> Result<(), Obstacle> {
        check_mapping(ir, op)?;
        ir.transaction(|ir| {
            // All new code of the host goes into one region, where other transforms can reach it.
            let holder = ExecuteRegion::create(&mut ir.builder_before(op), &[]);
            let block = ir.append_block(holder.body(ir), &[]);
            ir.move_op(op, InsertPoint::End(block));
            let loc = op.loc(ir);
            Yield::create(&mut ir.builder(InsertPoint::End(block), loc), &[]);

            prepare(ir, *holder, &mut self.symbols, &self.folder)?;
            let lowered = block.ops(ir).find(|&op| loops::is_parallel(ir, op));
            let lowered = lowered.expect("a loop is lowered to a loop, and so is a strided copy");
            obstacle::check(ir, lowered)?;
            eliminate_common_subexpressions(ir, lowered);
            let nest = Nest::normalize(ir, lowered)?;
            overflow::check(ir, &nest)?;
            for version in versions::split(ir, nest, self.limits)? {
                for kernel in launch(ir, version, self.limits)? {
                    self.complete(ir, &kernel)?;
                }
            }
            tidy(ir, *holder, &self.folder);
            dissolve(ir, holder);
            Ok(())
        })
    }

    /// Makes each thread run the parallel loops that are left in order.
    fn complete(&mut self, ir: &mut Ir, kernel: &Kernel) -> Result<(), Obstacle> {
        let launch = *kernel.launch;
        lower_affine(ir, launch);
        for op in loops::nested(ir, launch) {
            if loops::is_parallel(ir, op) {
                ir.set_attr_named(op, MAPPING, None);
            }
        }
        sequence_parallel_loops(ir, launch).map_err(|_| Obstacle::TooLarge)?;
        captures::settle(ir, kernel, &mut self.symbols)
    }
}

/// A mapping may ask for a loop to stay outside the launches.
fn check_mapping(ir: &Ir, op: Op) -> Result<(), Obstacle> {
    if mapping::is_sequential(ir, op) {
        return Err(Obstacle::MappedInOrder);
    }
    let names_blocks = |op| loops::is_parallel(ir, op) && mapping::names_blocks(ir, op);
    if !names_blocks(op) && op.walk(ir).any(names_blocks) {
        return Err(Obstacle::AroundBlocks);
    }
    Ok(())
}

fn launch(ir: &mut Ir, nest: Nest, limits: &Limits) -> Result<Vec<Kernel>, Obstacle> {
    let mut temporaries = Temporary::find(ir, *nest.op)?;
    let schedule = Schedule::choose(ir, &nest, !temporaries.is_empty(), limits);
    let worker = schedule.worker();
    for temporary in &mut temporaries {
        let memref = temporary.op.memref(ir);
        if !schedule.inner.iter().any(|inner| loops::is_inside(ir, memref, *inner.op)) {
            temporary.owner = worker;
        }
    }

    let mut kernel = Kernel::create(&mut ir.builder_before(*nest.op), schedule.block, limits);
    let body = nest.body(ir);
    let is_unsettled =
        worker == Worker::Block && workgroup::share(ir, &mut kernel, body, schedule.inner);
    let large = Temporary::place_small(ir, &mut kernel, temporaries);
    let cap = most_blocks(ir, &nest, &kernel, &large);
    let grid = Grid::lay_out(ir, &nest, &mut kernel, worker, cap);
    scratch::allocate(ir, &large, &kernel, &grid)?;
    if is_unsettled && grid.shares.iter().any(|share| !share.is_one_turn) {
        let end = body.last(ir).expect("a block has a terminator");
        Barrier::create(&mut ir.builder_before(end));
    }

    let b = &mut kernel.builder(ir);
    let mut state = distribute(b, &nest, &grid.shares);
    if worker == Worker::Thread {
        state = nest.reductions.across_block(b, &mut kernel, state);
    }
    let second =
        (!state.is_empty()).then(|| finish(ir, &nest, &kernel, &state, grid.blocks, limits));
    ir.erase_op(*nest.op);
    Ok([kernel].into_iter().chain(second).collect())
}

/// A cap on the grid, if each block costs memory.
fn most_blocks(ir: &mut Ir, nest: &Nest, kernel: &Kernel, large: &[Temporary]) -> Option<Mixed> {
    let usual = Static(MAX_PERSISTENT_BLOCKS);
    if large.is_empty() {
        return Some(usual).filter(|_| !nest.reductions.is_empty());
    }
    let b = &mut ir.builder_before(*kernel.launch);
    let affordable = scratch::most_blocks(b, large, kernel);
    Some(index::min(b, affordable, usual))
}
