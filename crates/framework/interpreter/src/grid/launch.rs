//! The shape of a launch, and the place of a thread in it.

use std::fmt::{self, Display};
use std::num::NonZeroU32;

use hashbrown::HashMap;

use super::block::Block;
use crate::code::Routine;
use crate::machine::Machine;
use crate::memory::{MemoryKey, View};
use crate::mistake::{MistakeKind, Outcome};
use crate::register::Datum;
use crate::settings::ThreadOrder;

/// The number of a thread in its block has this many bits.
pub(crate) const THREAD_BITS: u32 = 16;

/// How a kernel is launched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grid {
    /// The blocks along x, y and z.
    pub blocks: [u32; 3],
    /// The threads of a block.
    pub threads: [u32; 3],
    /// The blocks of a cluster.
    pub cluster: [NonZeroU32; 3],
    /// The size of the [memory of the launch](MemoryKey::OF_LAUNCH) that each block has.
    pub shared_bytes: u32,
}

impl Grid {
    /// A grid without clusters and without dynamic shared memory.
    pub fn new(blocks: [u32; 3], threads: [u32; 3]) -> Self {
        Self { blocks, threads, cluster: [NonZeroU32::MIN; 3], shared_bytes: 0 }
    }

    /// Whether it has no thread at all.
    pub fn is_empty(&self) -> bool {
        self.blocks.contains(&0) || self.threads.contains(&0)
    }

    /// How many threads a block has.
    pub fn threads_per_block(&self) -> u64 {
        volume(self.threads)
    }
}

fn volume(sizes: [u32; 3]) -> u64 {
    sizes.into_iter().fold(1, |volume: u64, size| volume.saturating_mul(size.into()))
}

/// The coordinates of the item with a number, where x counts fastest.
pub(super) fn coordinates(number: u64, sizes: [u32; 3]) -> [u32; 3] {
    let [width, height, _] = sizes.map(u64::from);
    [number % width, number / width % height, number / width / height].map(|it| it as u32)
}

/// One thread of a launch. It displays as `thread (7, 0, 0) of block (1, 0, 0)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreadId {
    /// Its place in its block.
    pub thread: [u32; 3],
    /// The place of its block in the grid.
    pub block: [u32; 3],
}

impl Display for ThreadId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { thread: [x, y, z], block: [bx, by, bz] } = self;
        write!(f, "thread ({x}, {y}, {z}) of block ({bx}, {by}, {bz})")
    }
}

/// The launch that is running.
#[derive(Debug)]
pub struct Launched {
    /// Its shape.
    pub grid: Grid,
    /// The place of the current block.
    pub block: [u32; 3],
    /// The threads of a subgroup.
    pub subgroup_size: NonZeroU32,
    order: ThreadOrder,
    blocks_done: u64,
    /// The number of its first block among those of all launches, which count from 1.
    pub(crate) first_block_serial: u64,
    /// How many barriers the current block has passed.
    pub(crate) interval: u32,
    pub(crate) block_memory: HashMap<MemoryKey, View>,
}

impl Launched {
    pub(crate) fn thread_id(&self, block: [u32; 3], number: u32) -> ThreadId {
        ThreadId { thread: coordinates(number.into(), self.grid.threads), block }
    }

    pub(crate) fn block_of_serial(&self, serial: u64) -> [u32; 3] {
        let number = self.order.pick(serial - self.first_block_serial, volume(self.grid.blocks));
        coordinates(number, self.grid.blocks)
    }

    pub(crate) fn progress(&self) -> (u64, u64) {
        (self.blocks_done, volume(self.grid.blocks))
    }
}

impl Machine<'_> {
    /// The launch that the current thread belongs to.
    ///
    /// # Errors
    /// If it is the host.
    #[inline]
    pub fn launched(&self) -> Outcome<&Launched> {
        let outside = || self.mistake(MistakeKind::UndefinedBehavior, "is outside a kernel");
        self.launched.as_ref().ok_or_else(outside)
    }

    /// The current thread, unless it is the host.
    #[inline]
    pub fn thread_id(&self) -> Option<ThreadId> {
        self.launched
            .as_ref()
            .map(|it| ThreadId { thread: self.thread.coordinates, block: it.block })
    }

    /// The position of the current thread in its block, with x counting fastest.
    pub fn thread_number(&self) -> u32 {
        self.thread.number
    }

    /// Runs a routine in each thread of a grid, and waits for all of them.
    ///
    /// # Errors
    /// At the first mistake of a thread, if a block is too large, and if this is a kernel already.
    pub fn launch(&mut self, kernel: Routine, grid: Grid, args: &[Datum]) -> Outcome {
        if self.launched.is_some() {
            return Err(self.mistake(MistakeKind::UndefinedBehavior, "is inside a kernel"));
        }
        let finished = self.run_grid(kernel, grid, args);
        finished
            .map_err(|mistake| mistake.note_at(self.context(), self.loc(), "launched from here"))
    }

    fn require_possible(&self, grid: Grid) -> Outcome {
        let (threads, most) = (grid.threads_per_block(), 1 << THREAD_BITS);
        if threads > most {
            let message = format_args!("has blocks of {threads} threads, and {most} is the limit");
            return Err(self.mistake(MistakeKind::Resources, message));
        }
        Ok(())
    }

    pub(crate) fn run_grid(&mut self, kernel: Routine, grid: Grid, args: &[Datum]) -> Outcome {
        self.require_possible(grid)?;
        self.launches += 1;
        self.launched = Some(Launched {
            grid,
            block: [0; 3],
            subgroup_size: self.code.settings.subgroup_size,
            order: self.code.settings.order,
            blocks_done: 0,
            first_block_serial: self.blocks_begun + 1,
            interval: 0,
            block_memory: HashMap::new(),
        });
        let host = std::mem::take(&mut self.thread);
        let finished = self.run_blocks(kernel, grid, args).map_err(|it| self.with_calls(it));
        self.thread = host;
        self.launched = None;
        finished
    }

    fn run_blocks(&mut self, kernel: Routine, grid: Grid, args: &[Datum]) -> Outcome {
        let mut block = Block::new(self.code, kernel, grid, args);
        let count = if block.is_empty() { 0 } else { volume(grid.blocks) };
        for done in 0..count {
            self.blocks_begun += 1;
            let launched = self.launched.as_mut().expect("the launch has begun");
            launched.block = launched.block_of_serial(self.blocks_begun);
            launched.blocks_done = done;
            launched.interval = 0;
            launched.block_memory.clear();
            block.run(self)?;
        }
        Ok(())
    }
}
