//! The ops that the greedy driver still has to look at.

use std::collections::VecDeque;

use gyre_ir_core::{Change, HandleMap, Ir, Op, Traits, Value};

/// A stack of ops without repeats.
///
/// An op with regions that needs another look waits in a queue until the stack is empty, behind
/// the ops inside it that wait too. Looking at it can cost as much as all that it holds, so that
/// must not happen after each change in it or around it.
#[derive(Default)]
pub(crate) struct Worklist {
    now: Vec<Op>,
    later: VecDeque<Op>,
    is_listed: HandleMap<Op, bool>,
}

impl Worklist {
    /// Adds ops so that they come out in the given order.
    pub(crate) fn seed(&mut self, ops: &[Op]) {
        ops.iter().rev().for_each(|&op| self.push(op));
    }

    #[inline]
    fn push(&mut self, op: Op) {
        if !std::mem::replace(&mut self.is_listed[op], true) {
            self.now.push(op);
        }
    }

    pub(crate) fn push_later(&mut self, op: Op) {
        if !std::mem::replace(&mut self.is_listed[op], true) {
            self.later.push_back(op);
        }
    }

    #[inline]
    fn push_again(&mut self, ir: &Ir, op: Op) {
        if !op.is_erased(ir) {
            if op.regions(ir).is_empty() { self.push(op) } else { self.push_later(op) }
        }
    }

    /// The next op that hasn't been erased.
    #[inline]
    pub(crate) fn pop(&mut self, ir: &Ir) -> Option<Op> {
        loop {
            let op = self.now.pop().or_else(|| self.later.pop_front())?;
            self.is_listed[op] = false;
            if !op.is_erased(ir) {
                return Some(op);
            }
        }
    }

    /// Adds the ops that a change may have given a new chance.
    #[inline]
    pub(crate) fn notice(&mut self, ir: &Ir, change: Change) {
        match change {
            Change::Created(op) | Change::Modified(op) | Change::Moved(op) if !op.is_erased(ir) => {
                self.push_again(ir, op);
                if let Some(parent) = op.parent(ir).filter(|_| op.has(ir, Traits::TERMINATOR)) {
                    self.push_later(parent);
                }
            }
            Change::UseDropped(value) => self.notice_lost_use(ir, value),
            Change::Erased(op) => {
                op.former_operands(ir).iter().for_each(|&value| self.notice_lost_use(ir, value));
            }
            Change::Retyped(value) => value.users(ir).for_each(|user| self.push_again(ir, user)),
            _ => {}
        }
    }

    /// With no use left its op may be dead, and many patterns want a value with one use.
    #[inline]
    fn notice_lost_use(&mut self, ir: &Ir, value: Value) {
        if value.uses(ir).nth(1).is_none() {
            let affected = value.defining_op(ir).into_iter().chain(value.users(ir));
            affected.for_each(|op| self.push_again(ir, op));
        }
    }
}
