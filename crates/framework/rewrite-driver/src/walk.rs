//! The driver that gives each op one chance.

use gyre_ir_core::{Ir, Op, Traits};

use crate::greedy::{Listener, Statistics};
use crate::pattern::PatternSet;

/// Applies at most one pattern to each op, in one pass, inner ops before those that hold them.
///
/// It doesn't fold, erase dead ops, or look at the ops that patterns create. That makes it the
/// cheapest driver, and right for rewrites that don't feed each other.
#[derive(Debug)]
pub struct WalkDriver<'a> {
    /// The patterns to apply.
    pub patterns: &'a PatternSet,
}

impl WalkDriver<'_> {
    /// Rewrites the ops inside `root`, but not `root` itself.
    pub fn run(&self, ir: &mut Ir, root: Op) -> Statistics {
        self.run_with(ir, root, &mut |_: &Ir, _| {})
    }

    /// As [`WalkDriver::run`], with a listener.
    pub fn run_with(&self, ir: &mut Ir, root: Op, listener: &mut impl Listener) -> Statistics {
        let mut rewrites = 0;
        for op in post_order(ir, root) {
            // A pattern for an earlier op may have erased it.
            if op.is_erased(ir) {
                continue;
            }
            let checkpoint = ir.checkpoint();
            if self.patterns.apply(ir, op).is_some() {
                rewrites += 1;
                for change in ir.changes_since(&checkpoint) {
                    listener.changed(ir, change);
                }
            }
            ir.commit(checkpoint);
        }
        Statistics { iterations: 1, rewrites }
    }
}

/// The ops inside `root` in post-order, without those directly in opaque regions.
fn post_order(ir: &Ir, root: Op) -> Vec<Op> {
    let mut order = Vec::new();
    // The ops that the pre-order walk has entered and not yet left, outermost first.
    let mut open = Vec::new();
    for op in root.walk(ir).skip(1) {
        let parent = op.parent(ir);
        while let Some(finished) = open.pop_if(|innermost| Some(*innermost) != parent) {
            order.push(finished);
        }
        let is_opaque = parent.is_some_and(|parent| parent.has(ir, Traits::OPAQUE_REGIONS));
        if !is_opaque {
            open.push(op);
        }
    }
    order.extend(open.into_iter().rev());
    order
}
