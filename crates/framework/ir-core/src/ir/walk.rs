//! Visiting nested ops, without recursion or allocation.

use super::{Block, Ir, Op, Region};

/// An iterator over an op and all ops inside it, each before those that it holds.
#[derive(Clone, Debug)]
pub struct Walk<'a> {
    ir: &'a Ir,
    root: Op,
    next: Option<Op>,
    /// The op that was returned last, while `next` is inside it.
    entered: Option<Op>,
}

impl Op {
    /// The op and all ops inside it, in the order of the text.
    pub fn walk(self, ir: &Ir) -> Walk<'_> {
        Walk { ir, root: self, next: Some(self), entered: None }
    }

    /// The first op in the op's regions.
    #[inline(always)]
    pub fn first_nested(self, ir: &Ir) -> Option<Op> {
        match self.regions(ir) {
            [] => None,
            regions => first_in_regions(ir, regions),
        }
    }

    /// The op that follows in the same parent: in this block, a later one, or a later region.
    #[inline]
    pub fn next_in_parent(self, ir: &Ir) -> Option<Op> {
        self.next(ir).or_else(|| first_after_block(ir, self.block(ir)?))
    }

    /// The first op in [`Op::walk`] of `root` that comes after this op and all ops inside it.
    #[inline]
    pub fn next_outside(self, ir: &Ir, root: Op) -> Option<Op> {
        self.next(ir).filter(|_| self != root).or_else(|| self.next_after_block(ir, root))
    }

    #[inline(never)]
    fn next_after_block(self, ir: &Ir, root: Op) -> Option<Op> {
        let mut op = self;
        while op != root {
            if let Some(next) = op.next_in_parent(ir) {
                return Some(next);
            }
            op = op.parent(ir)?;
        }
        None
    }
}

#[inline(never)]
fn first_in_regions(ir: &Ir, regions: &[Region]) -> Option<Op> {
    regions.iter().find_map(|region| first_from_block(ir, region.entry(ir)))
}

#[inline]
fn first_after_block(ir: &Ir, block: Block) -> Option<Op> {
    if let Some(first) = first_from_block(ir, block.next(ir)) {
        return Some(first);
    }
    match block.region(ir)?.later(ir) {
        [] => None,
        regions => first_in_regions(ir, regions),
    }
}

/// The first op in a block, or else in those that follow it in its region.
#[inline]
fn first_from_block(ir: &Ir, mut next: Option<Block>) -> Option<Op> {
    while let Some(block) = next {
        if let Some(first) = block.first(ir) {
            return Some(first);
        }
        next = block.next(ir);
    }
    None
}

impl Walk<'_> {
    /// Leaves out the ops inside the op that was returned last.
    pub fn skip_nested(&mut self) {
        if let Some(op) = self.entered.take() {
            self.next = op.next_outside(self.ir, self.root);
        }
    }
}

impl Iterator for Walk<'_> {
    type Item = Op;

    #[inline(always)]
    fn next(&mut self) -> Option<Op> {
        let op = self.next?;
        let nested = op.first_nested(self.ir);
        self.entered = nested.and(Some(op));
        self.next = nested.or_else(|| op.next_outside(self.ir, self.root));
        Some(op)
    }
}
