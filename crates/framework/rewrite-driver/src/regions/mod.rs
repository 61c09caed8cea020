//! Simplifications of control flow that need no knowledge of any op.

mod identical;
mod liveness;

use gyre_ir_core::analysis::Cfg;
use gyre_ir_core::{Ir, Op, Region, Traits};

/// How much is done to the blocks of regions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum RegionSimplification {
    /// Nothing.
    Disabled,
    /// Unreachable blocks go, and so do arguments and ops that only feed each other.
    #[default]
    Normal,
    /// Also, blocks that differ only in the values that they use become one.
    Aggressive,
}

/// Simplifies the regions of `root` and all regions inside them. Returns whether any changed.
pub fn simplify_regions(ir: &mut Ir, root: Op, level: RegionSimplification) -> bool {
    if level == RegionSimplification::Disabled {
        return false;
    }
    let regions = root.walk(ir).flat_map(|op| op.regions(ir)).copied();
    let mut graphs = Vec::from_iter(regions.filter(|region| region.entry(ir) != region.last(ir)));
    let has_args =
        |region: &Region| region.blocks(ir).skip(1).any(|block| !block.args(ir).is_empty());
    let may_have_dead_args = graphs.iter().any(has_args);
    graphs.retain(|region| region.parent(ir).is_some_and(|op| !op.has(ir, Traits::FIXED_BLOCKS)));

    // Inner regions go first, since they may be in a block that is erased.
    let mut changed = false;
    let mut cfg = Cfg::default();
    for &region in graphs.iter().rev() {
        changed |= erase_unreachable_blocks(ir, region, &mut cfg);
    }
    changed |= may_have_dead_args && liveness::erase_dead(ir, root);
    if level == RegionSimplification::Aggressive {
        graphs.retain(|region| region.parent(ir).is_some_and(|op| !op.is_erased(ir)));
        for region in graphs {
            changed |= identical::merge_blocks(ir, region);
        }
    }
    changed
}

fn erase_unreachable_blocks(ir: &mut Ir, region: Region, cfg: &mut Cfg) -> bool {
    cfg.recompute(ir, region);
    let unreachable =
        Vec::from_iter(region.blocks(ir).filter(|&block| cfg.number(block).is_none()));
    unreachable.iter().for_each(|&block| ir.erase_block(block));
    !unreachable.is_empty()
}
