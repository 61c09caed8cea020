//! Which blocks of a region are on every path to which others.

use super::Cfg;
use crate::ir::{Block, Ir, Region};

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    parent: u32,
    /// The position in a pre-order walk of the tree.
    position: u32,
    /// How many blocks it dominates, itself included.
    size: u32,
}

/// The dominator tree of a region's reachable blocks, by Cooper, Harvey and Kennedy's iteration.
#[derive(Debug, Default)]
pub struct DominatorTree {
    cfg: Cfg,
    /// By block number.
    nodes: Vec<Node>,
    preorder: Vec<u32>,
}

impl DominatorTree {
    /// The tree of a region.
    pub fn new(ir: &Ir, region: Region) -> Self {
        let mut tree = Self::default();
        tree.recompute(ir, region);
        tree
    }

    /// Makes this the tree of a region, reusing its memory.
    pub fn recompute(&mut self, ir: &Ir, region: Region) {
        self.cfg.recompute(ir, region);
        self.find_parents();
        self.number_in_preorder();
    }

    fn find_parents(&mut self) {
        let Self { cfg, nodes, .. } = self;
        nodes.clear();
        nodes.resize(cfg.blocks().len(), Node { parent: 0, position: 0, size: 1 });
        let mut first_round = true;
        loop {
            let (mut changed, mut has_cycle) = (false, false);
            for block in 1..nodes.len() {
                has_cycle |= cfg.predecessors(block).any(|from| from >= block);
                // From the highest number down, each walk up the tree resumes the one before.
                let known =
                    cfg.predecessors(block).rev().filter(|&from| from < block || !first_round);
                let parent = known.reduce(|a, b| common_dominator(nodes, a, b)).unwrap_or(0) as u32;
                changed |= std::mem::replace(&mut nodes[block].parent, parent) != parent;
            }
            if !has_cycle || !(changed || first_round) {
                return;
            }
            first_round = false;
        }
    }

    /// A parent has a lower number than its children, so two sweeps replace a recursive walk.
    fn number_in_preorder(&mut self) {
        let nodes = &mut self.nodes;
        for block in (1..nodes.len()).rev() {
            let Node { parent, size, .. } = nodes[block];
            // For now, how many of the parent's descendants come after this subtree.
            nodes[block].position = nodes[parent as usize].size - 1;
            nodes[parent as usize].size += size;
        }
        self.preorder.clear();
        self.preorder.resize(nodes.len(), 0);
        for block in 1..nodes.len() {
            let (node, parent) = (nodes[block], nodes[nodes[block].parent as usize]);
            nodes[block].position = parent.position + parent.size - node.position - node.size;
            self.preorder[nodes[block].position as usize] = block as u32;
        }
    }

    /// The graph that the tree was made from.
    pub fn cfg(&self) -> &Cfg {
        &self.cfg
    }

    /// The nearest other block that dominates a reachable block.
    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        let number = self.cfg.number(block).filter(|&number| number > 0)?;
        Some(self.cfg.blocks()[self.nodes[number].parent as usize])
    }

    /// Whether every path from the entry to `b` passes through `a`. A block dominates itself.
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        match (self.cfg.number(a), self.cfg.number(b)) {
            (Some(a), Some(b)) => {
                let Node { position, size, .. } = self.nodes[a];
                (position..position + size).contains(&self.nodes[b].position)
            }
            (_, b) => b.is_none(),
        }
    }

    /// The numbers of the blocks in pre-order, each with the position past the last block that it
    /// dominates. Siblings come in the order of their numbers.
    pub fn preorder(&self) -> impl ExactSizeIterator<Item = (usize, usize)> {
        self.preorder.iter().map(|&number| {
            let Node { position, size, .. } = self.nodes[number as usize];
            (number as usize, (position + size) as usize)
        })
    }
}

fn common_dominator(nodes: &[Node], mut a: usize, mut b: usize) -> usize {
    while a != b {
        let deeper = if a > b { &mut a } else { &mut b };
        *deeper = nodes[*deeper].parent as usize;
    }
    a
}
