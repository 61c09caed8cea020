//! The order of ops in blocks and of blocks in regions: doubly linked lists.
//!
//! Ops also carry numbers with gaps between them, which say in constant time which of two comes
//! first. An insertion that finds no gap only marks its block, and the next query renumbers it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::journal::Entry;
use super::{Block, Ir, Op, Region};

/// The distance between the numbers of ops that were appended or renumbered.
const GAP: u32 = 32;

/// A place for an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertPoint {
    /// Just before an op that is in a block.
    Before(Op),
    /// At the end of a block.
    End(Block),
    /// In no block.
    Detached,
}

impl InsertPoint {
    /// The place just after an op.
    #[inline]
    pub fn after(ir: &Ir, op: Op) -> Self {
        op.next(ir).map(Self::Before).or(op.block(ir).map(Self::End)).unwrap_or(Self::Detached)
    }

    /// The place before all ops that a block has now.
    #[inline]
    pub fn start(ir: &Ir, block: Block) -> Self {
        block.first(ir).map_or(Self::End(block), Self::Before)
    }

    /// The block that the place is in.
    #[inline]
    pub fn block(self, ir: &Ir) -> Option<Block> {
        match self {
            Self::Before(op) => op.block(ir),
            Self::End(block) => Some(block),
            Self::Detached => None,
        }
    }
}

/// A place for a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockPoint {
    /// Just before a block that is in a region.
    Before(Block),
    /// At the end of a region.
    End(Region),
    /// In no region.
    Detached,
}

impl BlockPoint {
    /// The place just after a block.
    pub fn after(ir: &Ir, block: Block) -> Self {
        let end = block.region(ir).map(Self::End);
        block.next(ir).map(Self::Before).or(end).unwrap_or(Self::Detached)
    }
}

impl Op {
    /// Whether the op comes before another in the same block.
    pub fn is_before(self, ir: &Ir, other: Op) -> bool {
        debug_assert_eq!(self.block(ir), other.block(ir), "only ops of one block are ordered");
        let Some(block) = self.block(ir) else { return false };
        // Threads that race here write the same numbers.
        let is_stale = &ir.blocks[block].order_is_stale;
        if is_stale.load(Acquire) {
            for (position, op) in (1u32..).zip(block.ops(ir)) {
                ir.ops[op].order.store(position.saturating_mul(GAP), Relaxed);
            }
            is_stale.store(false, Release);
        }
        ir.ops[self].order.load(Relaxed) < ir.ops[other].order.load(Relaxed)
    }
}

impl Ir {
    /// Moves an op, with everything in it.
    #[inline]
    pub fn move_op(&mut self, op: Op, to: InsertPoint) {
        if to != InsertPoint::Before(op) {
            self.journal.record(Entry::OpMoved { op, from: InsertPoint::after(self, op) });
            self.unlink_op(op);
            self.link_op(op, to);
        }
    }

    /// Moves all ops of a block to a place in another block, in order.
    pub fn move_ops(&mut self, from: Block, to: InsertPoint) {
        assert_ne!(to.block(self), Some(from), "a block can't be moved into itself");
        while let Some(op) = from.first(self) {
            self.move_op(op, to);
        }
    }

    /// Moves a block, with everything in it.
    pub fn move_block(&mut self, block: Block, to: BlockPoint) {
        if to != BlockPoint::Before(block) {
            self.journal.record(Entry::BlockMoved { block, from: BlockPoint::after(self, block) });
            self.relink_block(block, to);
        }
    }

    /// Moves all blocks of a region to a place in another region, in order.
    pub fn move_blocks(&mut self, from: Region, to: BlockPoint) {
        let mut next = from.entry(self);
        let last = from.last(self);
        while let Some(block) = next {
            next = block.next(self).filter(|_| Some(block) != last);
            self.move_block(block, to);
        }
    }

    /// Moves an op and the ops after it to a new block, which follows the old one.
    pub fn split_block(&mut self, first_moved: Op) -> Block {
        let old = first_moved.block(self).expect("the op is in a block");
        let new = self.create_block();
        self.move_block(new, BlockPoint::after(self, old));
        let mut next = Some(first_moved);
        while let Some(op) = next {
            next = op.next(self);
            self.move_op(op, InsertPoint::End(new));
        }
        new
    }

    #[inline]
    pub(super) fn link_op(&mut self, op: Op, at: InsertPoint) {
        let Some(block) = at.block(self) else { return };
        let next = if let InsertPoint::Before(next) = at { Some(next) } else { None };
        let prev = match next {
            Some(next) => self.ops[next].prev.replace(op),
            None => self.blocks[block].last.replace(op),
        };
        match prev {
            Some(prev) => self.ops[prev].next = Some(op),
            None => self.blocks[block].first = Some(op),
        }
        let low = prev.map_or(0, |prev| *self.ops[prev].order.get_mut());
        let high = next.map_or(u32::MAX, |next| *self.ops[next].order.get_mut());
        let step = GAP.min(high.saturating_sub(low) / 2);
        if step == 0 {
            *self.blocks[block].order_is_stale.get_mut() = true;
        }
        let data = &mut self.ops[op];
        (data.block, data.prev, data.next) = (Some(block), prev, next);
        *data.order.get_mut() = low + step;
    }

    #[inline]
    pub(super) fn unlink_op(&mut self, op: Op) {
        let data = &mut self.ops[op];
        let Some(block) = data.block.take() else { return };
        let (prev, next) = (data.prev.take(), data.next.take());
        match prev {
            Some(prev) => self.ops[prev].next = next,
            None => self.blocks[block].first = next,
        }
        match next {
            Some(next) => self.ops[next].prev = prev,
            None => self.blocks[block].last = prev,
        }
    }

    pub(super) fn relink_block(&mut self, block: Block, to: BlockPoint) {
        let data = &mut self.blocks[block];
        if let (Some(region), prev, next) = (data.region.take(), data.prev.take(), data.next.take())
        {
            self.join_blocks(region, prev, next);
        }
        let (region, prev, next) = match to {
            BlockPoint::Before(next) => (next.region(self), next.prev(self), Some(next)),
            BlockPoint::End(region) => (Some(region), region.last(self), None),
            BlockPoint::Detached => (None, None, None),
        };
        if let Some(region) = region {
            self.blocks[block].region = Some(region);
            self.join_blocks(region, prev, Some(block));
            self.join_blocks(region, Some(block), next);
        }
    }

    /// Makes two blocks neighbours. `None` is the start or the end of the region.
    fn join_blocks(&mut self, region: Region, prev: Option<Block>, next: Option<Block>) {
        match prev {
            Some(prev) => self.blocks[prev].next = next,
            None => self.regions[region].first = next,
        }
        match next {
            Some(next) => self.blocks[next].prev = prev,
            None => self.regions[region].last = prev,
        }
    }
}
