//! Values, and the list of each one's uses.

use std::ops::Range;

use super::journal::Entry;
use super::{Block, Ir, Op};
use crate::attrs::Attr;
use crate::def::{OpView, Slot, Traits};
use crate::handle::{Handle, handle};
use crate::location::Loc;
use crate::types::Type;

handle! {
    /// A result of an op, or an argument of a block.
    pub Value
}

handle! {
    /// One operand of one op.
    pub Use
}

/// The index of the defining op, or with [`Origin::ARG`] set, an index into [`Ir::args`].
#[derive(Clone, Copy)]
pub(super) struct Origin(u32);

impl Origin {
    const ARG: u32 = 1 << 31;

    pub(super) fn result(op: Op) -> Self {
        Self(op.index() as u32)
    }

    pub(super) fn arg(index: usize) -> Self {
        Self(Self::ARG | index as u32)
    }

    #[inline]
    pub(super) fn as_arg(self) -> Option<usize> {
        self.0.checked_sub(Self::ARG).map(|index| index as usize)
    }
}

pub(super) struct ValueData {
    pub(super) ty: Type,
    pub(super) first_use: Option<Use>,
    pub(super) origin: Origin,
}

pub(super) struct ArgData {
    pub(super) block: Block,
    pub(super) index: u32,
    pub(super) loc: Loc,
}

pub(super) struct UseLinks {
    pub(super) user: Op,
    pub(super) prev: Option<Use>,
    pub(super) next: Option<Use>,
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// It is the result of an op at this position.
    Result(Op, usize),
    /// It is the argument of a block at this position.
    Arg(Block, usize),
}

impl Value {
    /// The type.
    #[inline]
    pub fn ty(self, ir: &Ir) -> Type {
        ir.values[self].ty
    }

    /// Where the value comes from.
    #[inline]
    pub fn definition(self, ir: &Ir) -> Definition {
        let origin = ir.values[self].origin;
        match origin.as_arg() {
            Some(arg) => Definition::Arg(ir.args[arg].block, ir.args[arg].index as usize),
            None => {
                let op = Op::at(origin.0 as usize);
                Definition::Result(op, self.index() - ir.ops[op].results.start as usize)
            }
        }
    }

    /// The op whose result this is.
    #[inline]
    pub fn defining_op(self, ir: &Ir) -> Option<Op> {
        let origin = ir.values[self].origin;
        origin.as_arg().is_none().then(|| Op::at(origin.0 as usize))
    }

    /// The op whose result this is, if it is a `V`.
    #[inline]
    pub fn defined_by<V: OpView>(self, ir: &Ir) -> Option<V> {
        self.defining_op(ir)?.get(ir)
    }

    /// The value as an attribute, if it comes from a constant op.
    #[inline(always)]
    pub fn constant(self, ir: &Ir) -> Option<Attr> {
        self.defining_op(ir).filter(|op| op.has(ir, Traits::CONSTANT))?.attr_or_default(ir, Slot(0))
    }

    /// The block that defines the value.
    #[inline]
    pub fn block(self, ir: &Ir) -> Option<Block> {
        match self.definition(ir) {
            Definition::Result(op, _) => op.block(ir),
            Definition::Arg(block, _) => Some(block),
        }
    }

    /// The location of the definition.
    pub fn loc(self, ir: &Ir) -> Loc {
        let origin = ir.values[self].origin;
        origin.as_arg().map_or_else(|| ir.ops[Op::at(origin.0 as usize)].loc, |at| ir.args[at].loc)
    }

    /// The uses, the most recent first.
    #[inline]
    pub fn uses(self, ir: &Ir) -> impl Iterator<Item = Use> {
        std::iter::successors(ir.values[self].first_use, |&operand| ir.uses[operand].next)
    }

    /// The op of each use. One that uses the value twice comes twice.
    #[inline]
    pub fn users(self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.uses(ir).map(|operand| operand.user(ir))
    }

    /// Whether the value has a use.
    #[inline]
    pub fn is_used(self, ir: &Ir) -> bool {
        ir.values[self].first_use.is_some()
    }

    /// Whether the value has exactly one use.
    #[inline]
    pub fn has_one_use(self, ir: &Ir) -> bool {
        ir.values[self].first_use.is_some_and(|operand| ir.uses[operand].next.is_none())
    }
}

impl Use {
    /// The op whose operand this is.
    #[inline]
    pub fn user(self, ir: &Ir) -> Op {
        ir.uses[self].user
    }

    /// The value that is used.
    #[inline]
    pub fn value(self, ir: &Ir) -> Value {
        ir.operands[self.index()]
    }

    /// The position among its op's operands.
    pub fn position(self, ir: &Ir) -> usize {
        self.index() - ir.ops[self.user(ir)].operands.start as usize
    }
}

/// Consecutive results of one op. It is an iterator that doesn't borrow the IR.
#[derive(Clone, Debug)]
pub struct Values(pub(super) Range<usize>);

impl Values {
    /// The value at a position.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        self.0.clone().nth(index).map(Value::at)
    }

    /// Whether there are no values.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The type of each value.
    pub fn types(self, ir: &Ir) -> impl ExactSizeIterator<Item = Type> + Clone {
        self.map(|value| value.ty(ir))
    }

    /// The values in a range of positions.
    pub(super) fn slice(&self, range: Range<usize>) -> Self {
        Self(self.0.start + range.start..self.0.end.min(self.0.start + range.end))
    }
}

impl Iterator for Values {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        self.0.next().map(Value::at)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl DoubleEndedIterator for Values {
    fn next_back(&mut self) -> Option<Value> {
        self.0.next_back().map(Value::at)
    }
}

impl ExactSizeIterator for Values {}

impl Ir {
    /// Changes the type of a value in place.
    pub fn set_type(&mut self, value: Value, ty: Type) {
        let old = std::mem::replace(&mut self.values[value].ty, ty);
        self.journal.record(Entry::Retyped { value, old });
    }

    /// Makes one operand use another value.
    #[inline]
    pub fn set_use(&mut self, operand: Use, value: Value) {
        self.drop_use(operand);
        self.link_use(operand, value, None);
        self.journal.record(Entry::UseAdded(operand));
    }

    /// Makes every use of `old` a use of `new`.
    #[inline]
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        while let Some(operand) = self.values[old].first_use.filter(|_| old != new) {
            self.set_use(operand, new);
        }
    }

    /// Makes the chosen uses of `old` uses of `new`.
    pub fn replace_uses_if(&mut self, old: Value, new: Value, chosen: impl Fn(&Self, Use) -> bool) {
        let mut next = self.values[old].first_use;
        while let Some(operand) = next {
            next = self.uses[operand].next;
            if chosen(self, operand) {
                self.set_use(operand, new);
            }
        }
    }

    /// Adds operands to the pool and to their values' lists.
    #[inline(always)]
    pub(super) fn push_uses(&mut self, user: Op, values: &[Value]) {
        for &value in values {
            let operand = self.uses.push(UseLinks { user, prev: None, next: None });
            self.operands.push(value);
            self.link_use(operand, value, None);
        }
    }

    /// Takes an operand off its value's list, with a record of where it was.
    #[inline]
    pub(super) fn drop_use(&mut self, operand: Use) {
        let (value, prev) = (operand.value(self), self.uses[operand].prev);
        self.journal.record(Entry::UseDropped { operand, value, prev });
        self.unlink_use(operand);
    }

    #[inline(always)]
    pub(super) fn link_use(&mut self, operand: Use, value: Value, prev: Option<Use>) {
        self.operands[operand.index()] = value;
        let next = match prev {
            Some(prev) => self.uses[prev].next.replace(operand),
            None => self.values[value].first_use.replace(operand),
        };
        if let Some(next) = next {
            self.uses[next].prev = Some(operand);
        }
        let links = &mut self.uses[operand];
        links.prev = prev;
        links.next = next;
    }

    /// The use keeps its own links, from which an erased op's uses are put back.
    #[inline(always)]
    pub(super) fn unlink_use(&mut self, operand: Use) {
        let UseLinks { prev, next, .. } = self.uses[operand];
        match prev {
            Some(prev) => self.uses[prev].next = next,
            None => self.values[self.operands[operand.index()]].first_use = next,
        }
        if let Some(next) = next {
            self.uses[next].prev = prev;
        }
    }
}
