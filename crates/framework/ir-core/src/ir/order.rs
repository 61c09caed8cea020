//! Which of two ops in a block comes first, in constant time.
//!
//! The first query about a block numbers its ops, with gaps between the numbers. An op that is
//! inserted later gets a number from the gap, and if there is none, the next query starts afresh.
//! Blocks that nobody asks about cost nothing.

use std::sync::PoisonError;

use super::op::Links;
use super::{Block, Ir, Op};
use crate::handle::HandleMap;

/// The distance between the numbers of ops that were appended or renumbered.
const GAP: u32 = 32;

#[derive(Default)]
pub(super) struct Order {
    is_numbered: HandleMap<Block, bool>,
    numbers: HandleMap<Op, u32>,
}

impl Order {
    /// Takes note of an op that has been put into a block.
    #[inline]
    pub(super) fn insert(&mut self, op: Op, links: Links) {
        if let Some(block) = links.block.filter(|&block| self.is_numbered[block]) {
            self.number(op, block, links);
        }
    }

    #[cold]
    fn number(&mut self, op: Op, block: Block, Links { prev, next, .. }: Links) {
        let low = prev.map_or(0, |prev| self.numbers[prev]);
        let high = next.map_or(u32::MAX, |next| self.numbers[next]);
        let step = GAP.min(high.saturating_sub(low) / 2);
        self.is_numbered[block] = step > 0;
        self.numbers[op] = low + step;
    }
}

impl Op {
    /// Whether the op comes before another in the same block.
    pub fn is_before(self, ir: &Ir, other: Op) -> bool {
        debug_assert_eq!(self.block(ir), other.block(ir), "only ops of one block are ordered");
        let Some(block) = self.block(ir) else { return false };
        let mut order = ir.order.lock().unwrap_or_else(PoisonError::into_inner);
        if !std::mem::replace(&mut order.is_numbered[block], true) {
            for (position, op) in (1u32..).zip(block.ops(ir)) {
                order.numbers[op] = position.saturating_mul(GAP);
            }
        }
        order.numbers[self] < order.numbers[other]
    }
}
