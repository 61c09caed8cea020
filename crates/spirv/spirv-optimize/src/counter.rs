//! The value that decides when a loop ends.

use gyre_integer_ranges::{Interval, Operator};
use gyre_ir_core::{Definition, Ir, Value};
use gyre_spirv_dialect::ops::{BranchConditional, Loop};

use crate::comparison::Comparison;
use crate::integers::{number, operator_of, width_of};

/// `for (value = first; test(value, limit); value = step(value))`. The loop may also end earlier.
#[derive(Clone, Copy)]
pub(crate) struct Counter {
    pub(crate) owner: Loop,
    /// An argument of the loop's header.
    pub(crate) value: Value,
    pub(crate) first: Value,
    /// What each trip does to it, and the right operand of that.
    pub(crate) step: (Operator, Value),
    pub(crate) test: Comparison,
    pub(crate) limit: Value,
}

impl Counter {
    pub(crate) fn of(ir: &Ir, owner: Loop) -> Option<Self> {
        let header = owner.header_block(ir)?;
        let merge = owner.merge_block(ir)?;
        let branch = header.last(ir)?.get::<BranchConditional>(ir)?;
        let (mut test, [mut value, mut limit]) =
            Comparison::of(ir, branch.condition(ir).defining_op(ir)?)?;
        if branch.on_false(ir) != merge {
            if branch.on_true(ir) != merge {
                return None;
            }
            test = test.negated();
        }
        let position = |value: Value| match value.definition(ir) {
            Definition::Arg(block, index) if block == header => Some(index),
            _ => None,
        };
        if position(value).is_none() {
            (value, limit, test) = (limit, value, test.swapped());
        }
        let index = position(value)?;
        let first = owner.body(ir).entry(ir)?.last(ir)?.operands(ir)[index];
        let latch = owner.continue_block(ir)?.last(ir)?;
        let mut back_edges = latch.successors(ir).filter(|edge| edge.0 == header);
        let next = back_edges.next().filter(|_| back_edges.next().is_none())?.1[index];
        let step = match operator_of(ir, next.defining_op(ir)?)? {
            (operator, [lhs, rhs]) if lhs == value => (operator, rhs),
            (Operator::Add, [lhs, rhs]) if rhs == value => (Operator::Add, lhs),
            _ => return None,
        };
        Some(Self { owner, value, first, step, test, limit })
    }

    /// The counter that a value is.
    pub(crate) fn with_value(ir: &Ir, value: Value) -> Option<Self> {
        let Definition::Arg(block, _) = value.definition(ir) else { return None };
        Self::of(ir, block.parent(ir)?.get(ir)?).filter(|counter| counter.value == value)
    }

    /// How many trips the loop has, if its constants show that they are at most `most`.
    pub(crate) fn trips(&self, ir: &Ir, most: usize) -> Option<usize> {
        let constant = |value| number(ir, value).map(Interval::exactly);
        let limit = constant(self.limit)?;
        let step = constant(self.step.1)?;
        let mut count = constant(self.first)?;
        let width = width_of(self.value.ty(ir))?;
        for trips in 0..=most {
            if !self.test.decide(count, limit)? {
                return Some(trips);
            }
            count = self.step.0.apply(count, step, width);
        }
        None
    }
}
