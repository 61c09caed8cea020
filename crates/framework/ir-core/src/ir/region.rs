//! Regions.

use super::{Block, BlockPoint, Ir, Op};
use crate::handle::handle;
use crate::location::Loc;
use crate::types::Type;

handle! {
    /// A list of blocks inside an op.
    pub Region
}

#[derive(Default)]
pub(super) struct RegionData {
    pub(super) parent: Option<Op>,
    /// The position among its op's regions.
    pub(super) position: u32,
    pub(super) first: Option<Block>,
    pub(super) last: Option<Block>,
}

impl Region {
    /// The op that holds the region.
    #[inline]
    pub fn parent(self, ir: &Ir) -> Option<Op> {
        ir.regions[self].parent
    }

    /// The regions that follow it in its op.
    #[inline]
    pub(super) fn later(self, ir: &Ir) -> &[Region] {
        let position = ir.regions[self].position as usize;
        self.parent(ir).map_or(&[], |op| &op.regions(ir)[position + 1..])
    }

    /// The first block.
    #[inline]
    pub fn entry(self, ir: &Ir) -> Option<Block> {
        ir.regions[self].first
    }

    /// The last block.
    #[inline]
    pub fn last(self, ir: &Ir) -> Option<Block> {
        ir.regions[self].last
    }

    /// The block of a region that has exactly one.
    #[inline]
    pub fn single_block(self, ir: &Ir) -> Option<Block> {
        self.entry(ir).filter(|&entry| Some(entry) == self.last(ir))
    }

    /// Whether the region has no block.
    #[inline]
    pub fn is_empty(self, ir: &Ir) -> bool {
        self.entry(ir).is_none()
    }

    /// The blocks, first to last.
    #[inline]
    pub fn blocks(self, ir: &Ir) -> impl Iterator<Item = Block> + Clone {
        std::iter::successors(self.entry(ir), |block| block.next(ir))
    }

    /// The ops of each block, without the ops inside them.
    pub fn ops(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        self.blocks(ir).flat_map(|block| block.ops(ir))
    }

    /// Whether a block is in this region, at any depth.
    pub fn encloses(self, ir: &Ir, block: Block) -> bool {
        std::iter::successors(block.region(ir), |region| region.parent(ir)?.parent_region(ir))
            .any(|region| region == self)
    }
}

impl Ir {
    /// Creates an empty region, to be given to an op that is about to be created.
    pub fn create_region(&mut self) -> Region {
        self.regions.push(RegionData::default())
    }

    /// Creates a block with arguments at the end of a region.
    pub fn append_block(&mut self, region: Region, arg_types: &[Type]) -> Block {
        let loc = region.parent(self).map_or(Loc::UNKNOWN, |op| op.loc(self));
        let block = self.create_block();
        self.move_block(block, BlockPoint::End(region));
        for &ty in arg_types {
            self.add_arg(block, ty, loc);
        }
        block
    }
}
