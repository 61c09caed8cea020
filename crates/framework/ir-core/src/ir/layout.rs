//! The order of ops in blocks and of blocks in regions: doubly linked lists.

use std::sync::PoisonError;

use super::journal::Entry;
use super::op::Links;
use super::{Block, Ir, Op, Region};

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

impl Ir {
    /// Moves an op, with everything in it.
    #[inline]
    pub fn move_op(&mut self, op: Op, to: InsertPoint) {
        if to != InsertPoint::Before(op) {
            let from = self.unlink_op(op);
            self.journal.record(Entry::OpMoved { op, from });
            self.link_op(op, to);
        }
    }

    /// Moves all ops of a block to a place in another block, in order.
    ///
    /// # Panics
    /// If the place is in the same block.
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
    ///
    /// # Panics
    /// If the op is in no block.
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
        self.ops[op].links = self.link_neighbours(op, at);
    }

    /// Makes the neighbours of a place point to an op, and returns the op's own links.
    #[inline(always)]
    pub(super) fn link_neighbours(&mut self, op: Op, at: InsertPoint) -> Links {
        let Some(block) = at.block(self) else { return Links::default() };
        let (prev, next) = match at {
            InsertPoint::Before(next) => (self.ops[next].links.prev.replace(op), Some(next)),
            _ => (self.blocks[block].last.replace(op), None),
        };
        match prev {
            Some(prev) => self.ops[prev].links.next = Some(op),
            None => self.blocks[block].first = Some(op),
        }
        let links = Links { block: Some(block), prev, next };
        self.order.get_mut().unwrap_or_else(PoisonError::into_inner).insert(op, links);
        links
    }

    /// Takes an op out of its block, and returns where it was.
    #[inline(always)]
    pub(super) fn unlink_op(&mut self, op: Op) -> InsertPoint {
        let Links { block, prev, next } = std::mem::take(&mut self.ops[op].links);
        let Some(block) = block else { return InsertPoint::Detached };
        match prev {
            Some(prev) => self.ops[prev].links.next = next,
            None => self.blocks[block].first = next,
        }
        match next {
            Some(next) => self.ops[next].links.prev = prev,
            None => self.blocks[block].last = prev,
        }
        next.map_or(InsertPoint::End(block), InsertPoint::Before)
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
