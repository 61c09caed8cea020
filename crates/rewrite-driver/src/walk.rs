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
        for op in nested_inside_out(ir, root) {
            let checkpoint = ir.checkpoint();
            if !op.is_erased(ir) && self.patterns.apply(ir, op).is_some() {
                rewrites += 1;
                ir.changes_since(&checkpoint).for_each(|change| listener.changed(ir, change));
            }
            ir.commit(checkpoint);
        }
        Statistics { iterations: 1, rewrites }
    }
}

/// The ops inside `root`, each after those that it holds, and otherwise in the order of the text.
fn nested_inside_out(ir: &Ir, root: Op) -> Vec<Op> {
    let (mut order, mut open) = (Vec::new(), Vec::new());
    for op in root.walk(ir).skip(1) {
        let parent = op.parent(ir);
        order.extend(std::iter::from_fn(|| open.pop_if(|top| Some(*top) != parent)));
        open.extend(parent.is_none_or(|it| !it.has(ir, Traits::OPAQUE_REGIONS)).then_some(op));
    }
    order.extend(open.into_iter().rev());
    order
}
