//! The driver that folds and rewrites until nothing changes.

use std::fmt;

use gyre_ir_core::analysis::DeadOps;
use gyre_ir_core::{Change, Ir, Op, Traits};

use crate::constants::Constants;
use crate::fold::Folder;
use crate::pattern::PatternSet;
use crate::regions::{RegionSimplification, simplify_regions};
use crate::worklist::Worklist;

/// How many operands an op may have, and its rewrite still count as one.
const FREE_OPERANDS: usize = 128;

/// Is told of each change that a driver keeps, once the rewrite that made it is complete.
pub trait Listener {
    /// Called for each change, oldest first.
    fn changed(&mut self, ir: &Ir, change: Change);
}

impl<F: FnMut(&Ir, Change)> Listener for F {
    fn changed(&mut self, ir: &Ir, change: Change) {
        self(ir, change);
    }
}

/// The order in which each sweep first looks at the ops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// As in the text, so operands are simplified before their users.
    #[default]
    TopDown,
    /// The reverse, so a pattern for a large shape gets its chance before those for the parts.
    /// Each sweep still starts with the folds, from the top.
    BottomUp,
}

/// How the greedy driver works, and when it gives up.
#[derive(Clone, Copy, Debug)]
pub struct GreedyConfig {
    /// The order of each sweep.
    pub order: Order,
    /// What is done to regions after each sweep.
    pub regions: RegionSimplification,
    /// Whether equal constants are merged and moved to the start of their function.
    pub hoist_constants: bool,
    /// The most sweeps over all ops. The driver has converged when one changes nothing.
    pub max_iterations: usize,
    /// The most rewrites in one sweep. Each operand of an op past the first 128 counts as one more.
    /// The default grows with the IR. It stops patterns that undo each other, or that rebuild a
    /// very wide op over and over, and so keeps the time linear.
    pub max_rewrites: Option<usize>,
}

impl Default for GreedyConfig {
    fn default() -> Self {
        Self {
            order: Order::default(),
            regions: RegionSimplification::default(),
            hoist_constants: true,
            max_iterations: 10,
            max_rewrites: None,
        }
    }
}

/// What a run of a driver did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// How many sweeps it made.
    pub iterations: usize,
    /// How many ops it erased, folded or rewrote.
    pub rewrites: usize,
}

/// The last sweep that the limit allows still changed something. The IR is valid all the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotConverged(pub Statistics);

impl fmt::Display for NotConverged {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Statistics { iterations, rewrites } = self.0;
        write!(f, "still changes after {iterations} iterations and {rewrites} rewrites")
    }
}

impl std::error::Error for NotConverged {}

/// Erases dead ops, folds, and applies patterns, until none of that changes anything.
///
/// After each rewrite it reads the IR's journal to learn which ops to look at again, so a pattern
/// needs to announce nothing.
#[derive(Debug)]
pub struct GreedyDriver<'a> {
    /// The patterns to apply.
    pub patterns: &'a PatternSet,
    /// The folds to try before them, if any.
    pub folder: Option<&'a Folder>,
    /// The order and the limits.
    pub config: GreedyConfig,
}

impl GreedyDriver<'_> {
    /// Simplifies everything inside `root`, but not `root` itself.
    ///
    /// # Errors
    /// If the IR still changes when a limit of the [`GreedyConfig`] is reached.
    pub fn run(&self, ir: &mut Ir, root: Op) -> Result<Statistics, NotConverged> {
        self.run_with(ir, root, &mut |_: &Ir, _| {})
    }

    /// As [`GreedyDriver::run`], with a listener.
    ///
    /// # Errors
    /// As [`GreedyDriver::run`].
    pub fn run_with(
        &self,
        ir: &mut Ir,
        root: Op,
        listener: &mut impl Listener,
    ) -> Result<Statistics, NotConverged> {
        let mut run = Run {
            driver: self,
            ir,
            root,
            listener,
            worklist: Worklist::default(),
            constants: Constants::default(),
            dead: DeadOps::default(),
            ops: Vec::new(),
            statistics: Statistics::default(),
            budget: 0,
        };
        while run.statistics.iterations < self.config.max_iterations {
            run.statistics.iterations += 1;
            if !run.sweep() {
                return Ok(run.statistics);
            }
        }
        Err(NotConverged(run.statistics))
    }
}

struct Run<'a, L> {
    driver: &'a GreedyDriver<'a>,
    ir: &'a mut Ir,
    root: Op,
    listener: &'a mut L,
    worklist: Worklist,
    constants: Constants,
    dead: DeadOps,
    ops: Vec<Op>,
    statistics: Statistics,
    /// How many more rewrites this sweep may make.
    budget: usize,
}

impl<L: Listener> Run<'_, L> {
    /// Looks at every op, and again at those that changes affect. Returns whether any changed.
    fn sweep(&mut self) -> bool {
        let GreedyConfig { order, regions, max_rewrites, .. } = self.driver.config;
        let before = self.statistics.rewrites;
        self.budget = max_rewrites.unwrap_or(usize::MAX);
        if order == Order::BottomUp {
            self.fold_from_top();
        }
        self.seed();
        if max_rewrites.is_none() {
            self.budget = 10_000 + 100 * self.ops.len();
        }
        while self.budget > 0
            && let Some(op) = self.worklist.pop(self.ir)
        {
            self.visit(op);
        }
        let root = self.root;
        let simplified = self.announce(|ir| simplify_regions(ir, root, regions));
        simplified || self.statistics.rewrites > before || self.budget == 0
    }

    /// Fills the worklist with every op, in the configured order.
    fn seed(&mut self) {
        let config = self.driver.config;
        self.dead = DeadOps::default();
        self.ops.clear();
        self.ops.extend(self.root.walk(self.ir).skip(1));
        if config.hoist_constants {
            self.hoist_constants();
        }
        if config.order == Order::BottomUp {
            self.ops.reverse();
        }
        self.worklist.seed(&self.ops);
    }

    /// Hoists the constants among `ops`, and drops those that were merged into others.
    fn hoist_constants(&mut self) {
        let root = self.root;
        let mut ops = std::mem::take(&mut self.ops);
        let mut constants = std::mem::take(&mut self.constants);
        constants.clear();
        ops.retain(|&op| {
            !op.has(self.ir, Traits::CONSTANT) || self.announce(|ir| constants.keep(ir, op, root))
        });
        self.ops = ops;
        self.constants = constants;
    }

    /// From the bottom, a chain of folds would hand ever more uses from each value to the next.
    fn fold_from_top(&mut self) {
        let Some(folder) = self.driver.folder else { return };
        for op in Vec::from_iter(self.root.walk(self.ir)) {
            let folds = self.budget > 0
                && !op.is_erased(self.ir)
                && self.may_change(op)
                && self.announce(|ir| folder.apply(ir, op));
            if folds {
                self.statistics.rewrites += 1;
                self.budget -= 1;
            }
        }
    }

    /// Makes changes that only the listener needs to hear of.
    fn announce<T>(&mut self, change: impl FnOnce(&mut Ir) -> T) -> T {
        let checkpoint = self.ir.checkpoint();
        let result = change(self.ir);
        for change in self.ir.changes_since(&checkpoint) {
            self.listener.changed(self.ir, change);
        }
        self.ir.commit(checkpoint);
        result
    }

    #[inline]
    fn visit(&mut self, op: Op) {
        let Some(block) = op.block(self.ir).filter(|_| self.may_change(op)) else { return };
        let cost = 1 + op.operands(self.ir).len().saturating_sub(FREE_OPERANDS);
        let checkpoint = self.ir.checkpoint();
        if self.simplify(op) {
            self.budget = self.budget.saturating_sub(cost);
            self.statistics.rewrites += 1;
            for change in self.ir.changes_since(&checkpoint) {
                self.worklist.notice(self.ir, change);
                self.listener.changed(self.ir, change);
            }
            if let Some(parent) = block.parent(self.ir) {
                self.worklist.push_later(parent);
            }
        }
        self.ir.commit(checkpoint);
    }

    #[inline]
    fn may_change(&self, op: Op) -> bool {
        let is_opaque = |parent: Op| parent.has(self.ir, Traits::OPAQUE_REGIONS);
        op != self.root && !op.parent(self.ir).is_some_and(is_opaque) && self.is_inside_root(op)
    }

    /// Through the values that it uses, a root that isn't isolated leads to ops around it.
    #[inline]
    fn is_inside_root(&self, op: Op) -> bool {
        self.root.has(self.ir, Traits::ISOLATED) || op.ancestors(self.ir).any(|op| op == self.root)
    }

    #[inline]
    fn simplify(&mut self, op: Op) -> bool {
        if self.dead.contains(self.ir, op) {
            self.ir.erase_op(op);
            return true;
        }
        self.driver.folder.is_some_and(|folder| folder.normalize(self.ir, op))
            || self.driver.patterns.apply(self.ir, op).is_some()
    }
}
