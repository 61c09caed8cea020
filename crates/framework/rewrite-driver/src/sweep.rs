//! One walk in the order of execution, which several rewriters can share.
//!
//! Each op is seen after all that dominates it, so a [`Visitor`] can keep what it has learnt in
//! scopes. Chained with [`Visitor::then`], visitors profit from each other's work at once, and no
//! order of passes has to be found.

use gyre_ir_core::analysis::DominatorTree;
use gyre_ir_core::{Block, Ir, Op, Region, Traits, Value, recursive};
use smallvec::SmallVec;

/// What a visitor has done to an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Nothing that needs another look.
    Kept,
    /// It has changed or erased the op, or put ops before it. The sweep goes back to see them.
    Changed,
}

impl Step {
    /// `Changed` if a rewrite has applied.
    #[inline]
    pub fn changed_if(applied: bool) -> Self {
        if applied { Self::Changed } else { Self::Kept }
    }
}

/// How control gets to a block.
#[derive(Clone, Copy, Debug)]
pub struct Arrival<'a> {
    /// The block.
    pub block: Block,
    /// Each reachable block that leads there, with the position of the edge among its successors.
    pub edges: &'a [(Block, usize)],
    /// Whether one of them closes a cycle, and so hasn't been visited.
    pub closes_cycle: bool,
}

impl Arrival<'_> {
    /// What each edge passes for an argument of the block.
    pub fn passed(self, ir: &Ir, index: usize) -> impl Iterator<Item = Value> {
        let edges = self.edges.iter();
        edges.filter_map(move |&(from, edge)| Some(from.last(ir)?.edge_args(ir, edge)[index]))
    }
}

/// A rewriter for [`sweep`]. Of the ops in the current block, it may erase only the current one.
/// Edges between the blocks around that op must stay.
pub trait Visitor: Sized {
    /// Opens the scope of a block, which lasts for all the blocks that it dominates.
    fn enter(&mut self, _: &mut Ir, _: Arrival) {}

    /// Closes the innermost scope.
    fn leave(&mut self) {}

    /// Looks at an op, before any op inside it.
    fn visit(&mut self, ir: &mut Ir, op: Op) -> Step;

    /// Looks at an op with regions again, after the ops inside it.
    fn finish(&mut self, _: &mut Ir, _: Op) -> Step {
        Step::Kept
    }

    /// A visitor that gives `next` the ops that this one keeps.
    fn then(self, next: impl Visitor) -> impl Visitor {
        Then(self, next)
    }
}

impl<F: FnMut(&mut Ir, Op) -> Step> Visitor for F {
    #[inline]
    fn visit(&mut self, ir: &mut Ir, op: Op) -> Step {
        self(ir, op)
    }
}

struct Then<A, B>(A, B);

impl<A: Visitor, B: Visitor> Visitor for Then<A, B> {
    #[inline]
    fn enter(&mut self, ir: &mut Ir, arrival: Arrival) {
        self.0.enter(ir, arrival);
        self.1.enter(ir, arrival);
    }

    #[inline]
    fn leave(&mut self) {
        self.1.leave();
        self.0.leave();
    }

    #[inline]
    fn visit(&mut self, ir: &mut Ir, op: Op) -> Step {
        Step::changed_if(self.0.visit(ir, op) != Step::Kept || self.1.visit(ir, op) != Step::Kept)
    }

    #[inline]
    fn finish(&mut self, ir: &mut Ir, op: Op) -> Step {
        Step::changed_if(self.0.finish(ir, op) != Step::Kept || self.1.finish(ir, op) != Step::Kept)
    }
}

/// Shows a visitor the reachable ops inside `root`, but not `root` itself.
///
/// A block comes after each block that leads to it, except by an edge that closes a cycle.
pub fn sweep(ir: &mut Ir, root: Op, visitor: impl Visitor) {
    // This only stops rewrites that undo each other.
    let changes_left = 10_000 + 100 * ir.live_ops();
    Sweep { visitor, changes_left, tree: DominatorTree::default() }.regions(ir, root);
}

struct Sweep<V> {
    visitor: V,
    changes_left: usize,
    tree: DominatorTree,
}

/// A block in the dominator tree's pre-order.
struct Node {
    block: Block,
    /// The position past the last block that it dominates.
    end: usize,
    edges: SmallVec<[(Block, usize); 2]>,
    closes_cycle: bool,
}

impl<V: Visitor> Sweep<V> {
    #[recursive]
    fn regions(&mut self, ir: &mut Ir, op: Op) {
        for region in SmallVec::<[Region; 4]>::from(op.regions(ir)) {
            match region.single_block(ir) {
                Some(block) => {
                    self.block(ir, Arrival { block, edges: &[], closes_cycle: false });
                    self.visitor.leave();
                }
                None => self.control_flow(ir, region),
            }
        }
    }

    fn control_flow(&mut self, ir: &mut Ir, region: Region) {
        let mut open_until = SmallVec::<[usize; 8]>::new();
        for (position, node) in self.nodes(ir, region).iter().enumerate() {
            let Node { block, end, ref edges, closes_cycle } = *node;
            self.block(ir, Arrival { block, edges, closes_cycle });
            open_until.push(end);
            while open_until.last() == Some(&(position + 1)) {
                open_until.pop();
                self.visitor.leave();
            }
        }
    }

    fn nodes(&mut self, ir: &Ir, region: Region) -> SmallVec<[Node; 6]> {
        self.tree.recompute(ir, region);
        let cfg = self.tree.cfg();
        let node = |(number, end): (usize, usize)| Node {
            block: cfg.blocks()[number],
            end,
            edges: cfg.incoming(number).map(|(from, edge)| (cfg.blocks()[from], edge)).collect(),
            closes_cycle: cfg.predecessors(number).any(|from| from >= number),
        };
        self.tree.preorder().map(node).collect()
    }

    fn block(&mut self, ir: &mut Ir, arrival: Arrival) {
        self.visitor.enter(ir, arrival);
        let mut next = arrival.block.first(ir);
        // A visitor that hasn't seen a change would be wrong about all that follows.
        while let Some(op) = next.filter(|_| self.changes_left > 0) {
            let before = op.prev(ir);
            next = op.next(ir);
            if self.op(ir, op) == Step::Changed {
                self.changes_left = self.changes_left.saturating_sub(1);
                next = before.map_or(arrival.block.first(ir), |before| before.next(ir));
            }
        }
    }

    #[inline]
    fn op(&mut self, ir: &mut Ir, op: Op) -> Step {
        let step = self.visitor.visit(ir, op);
        if step == Step::Changed || op.regions(ir).is_empty() || op.has(ir, Traits::OPAQUE_REGIONS)
        {
            return step;
        }
        self.regions(ir, op);
        self.visitor.finish(ir, op)
    }
}
