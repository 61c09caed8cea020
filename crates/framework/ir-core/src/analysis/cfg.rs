//! The control flow graph of a region.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::ir::{Block, Ir, Region};

/// The reachable blocks of a region and the edges between them, as they were when it was made.
///
/// Blocks are numbered in reverse post-order: the entry is 0, and only an edge that closes a cycle
/// leads to a number that isn't higher.
#[derive(Debug, Default)]
pub struct Cfg {
    order: Vec<Block>,
    numbers: HashMap<Block, u32>,
    /// Where each block's predecessors start, and then where the last block's end.
    starts: Vec<u32>,
    /// The number of a block, and the position of the edge among its successors.
    predecessors: Vec<(u32, u32)>,
}

impl Cfg {
    /// The graph of a region.
    pub fn new(ir: &Ir, region: Region) -> Self {
        let mut cfg = Self::default();
        cfg.recompute(ir, region);
        cfg
    }

    /// Makes this the graph of a region, reusing its memory.
    pub fn recompute(&mut self, ir: &Ir, region: Region) {
        self.number_blocks(ir, region);
        let Self { order, numbers, starts, predecessors } = self;
        // Each edge as its predecessor's entry, with the number of its target.
        let mut edges = SmallVec::<[((u32, u32), usize); 16]>::new();
        // A counting sort by target. Shifted by one, the starts serve as cursors while it fills.
        starts.clear();
        starts.resize(order.len() + 2, 0);
        for (from, block) in (0..).zip(order.iter()) {
            for (position, edge) in (0..).zip(block.edges(ir)) {
                if let Some(&to) = numbers.get(&edge.target) {
                    edges.push(((from, position), to as usize));
                    starts[to as usize + 2] += 1;
                }
            }
        }
        for index in 2..starts.len() {
            starts[index] += starts[index - 1];
        }
        starts.pop();
        predecessors.resize(edges.len(), (0, 0));
        for &(predecessor, to) in &edges {
            predecessors[starts[to + 1] as usize] = predecessor;
            starts[to + 1] += 1;
        }
    }

    fn number_blocks(&mut self, ir: &Ir, region: Region) {
        self.order.clear();
        // Clearing a map takes time in proportion to its capacity, not to its contents.
        self.numbers.clear();
        self.numbers.shrink_to(64);
        let Some(entry) = region.entry(ir) else { return };
        self.numbers.insert(entry, 0);
        let mut stack = SmallVec::<[_; 8]>::from_iter([(entry, entry.edges(ir).iter())]);
        while let Some((block, edges)) = stack.last_mut() {
            // Visiting the last successor first puts the first one first in reverse post-order.
            match edges.next_back().map(|edge| edge.target) {
                Some(next) if next.region(ir) != Some(region) => {}
                Some(next) if self.numbers.insert(next, 0).is_some() => {}
                Some(next) => stack.push((next, next.edges(ir).iter())),
                None => {
                    self.order.push(*block);
                    stack.pop();
                }
            }
        }
        self.order.reverse();
        self.numbers.extend(self.order.iter().copied().zip(0..));
    }

    /// The reachable blocks, by number.
    pub fn blocks(&self) -> &[Block] {
        &self.order
    }

    /// The number of a block, if it is reachable.
    pub fn number(&self, block: Block) -> Option<usize> {
        self.numbers.get(&block).map(|&number| number as usize)
    }

    /// The numbers of the reachable blocks with an edge to a block, once per edge, in order.
    pub fn predecessors(
        &self,
        number: usize,
    ) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        self.incoming(number).map(|(from, _)| from)
    }

    /// As [`Cfg::predecessors`], each with the position of the edge among its successors.
    pub fn incoming(
        &self,
        number: usize,
    ) -> impl DoubleEndedIterator<Item = (usize, usize)> + ExactSizeIterator {
        let range = self.starts[number] as usize..self.starts[number + 1] as usize;
        self.predecessors[range].iter().map(|&(from, edge)| (from as usize, edge as usize))
    }
}
