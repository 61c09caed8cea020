//! The record of changes, from which they are undone and from which drivers learn of them.
//!
//! Every mutator of [`Ir`] is made of the primitive steps in [`Entry`], so nothing that a pattern
//! does can escape. Undoing the steps in reverse restores the IR exactly, the order of uses
//! included. With no checkpoint open, recording costs one branch.

use super::op::StructureId;
use super::{Block, BlockPoint, InsertPoint, Ir, Op, Span, Use, Value};
use crate::attrs::Attr;
use crate::def::Slot;
use crate::location::Loc;
use crate::types::Type;

/// One step, with what is needed to undo it.
pub(super) enum Entry {
    Created(Op),
    // An op that goes with the op around it stays in its block, and is `from` nowhere.
    Erased { op: Op, from: InsertPoint },
    OpMoved { op: Op, from: InsertPoint },
    BlockMoved { block: Block, from: BlockPoint },
    UseAdded(Use),
    UseDropped { operand: Use, value: Value, prev: Option<Use> },
    OperandsReplaced { op: Op, old: Span },
    Restructured { op: Op, old: Option<StructureId> },
    AttrSet { op: Op, slot: Slot, old: Option<Attr> },
    DiscardableSet { op: Op, old: u32 },
    Relocated { op: Op, old: Loc },
    Retyped { value: Value, old: Type },
    ArgAdded(Block),
    ArgsReplaced { block: Block, old_count: u32 },
}

// A conversion records several entries for each op.
const _: () = assert!(size_of::<Entry>() == 16);

/// For how many entries an idle journal keeps the memory.
const KEPT_ENTRIES: usize = 4_096;

#[derive(Default)]
pub(super) struct Journal {
    entries: Vec<Entry>,
    /// The old arguments for each [`Entry::ArgsReplaced`], one list after another.
    old_args: Vec<Value>,
    open_checkpoints: u32,
}

impl Journal {
    #[inline]
    pub(super) fn record(&mut self, entry: Entry) {
        if self.open_checkpoints > 0 {
            self.entries.push(entry);
        }
    }

    pub(super) fn record_args(&mut self, block: Block, old: &[Value]) {
        if self.open_checkpoints > 0 {
            self.old_args.extend(old);
            self.entries.push(Entry::ArgsReplaced { block, old_count: old.len() as u32 });
        }
    }
}

/// A state of the IR that it can go back to. Checkpoints nest, and close innermost first.
#[derive(Debug)]
#[must_use = "a checkpoint ends with `commit` or `roll_back`"]
pub struct Checkpoint {
    entries: usize,
    depth: u32,
}

/// Something that happened to the IR. The op that it names may have been erased since.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// An op was created.
    Created(Op),
    /// An op was erased, on its own or with the op around it. Each of its
    /// [operands](Op::former_operands) lost a use.
    Erased(Op),
    /// An op was moved.
    Moved(Op),
    /// An op's operands, successors or attributes changed.
    Modified(Op),
    /// A value lost a use by an op that stayed.
    UseDropped(Value),
    /// A value's type changed.
    Retyped(Value),
    /// A block was moved, into or out of a region too.
    BlockMoved(Block),
    /// A block gained or lost arguments.
    ArgsChanged(Block),
}

impl Ir {
    /// Starts to record changes.
    #[inline]
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.journal.open_checkpoints += 1;
        Checkpoint { entries: self.journal.entries.len(), depth: self.journal.open_checkpoints }
    }

    /// Reserves capacity to record about this many more changes.
    pub fn reserve_changes(&mut self, changes: usize) {
        self.journal.entries.reserve(changes);
    }

    /// The changes since a checkpoint, oldest first.
    #[inline]
    pub fn changes_since(
        &self,
        checkpoint: &Checkpoint,
    ) -> impl DoubleEndedIterator<Item = Change> + ExactSizeIterator {
        self.journal.entries[checkpoint.entries..].iter().map(|entry| match *entry {
            Entry::Created(op) => Change::Created(op),
            Entry::Erased { op, .. } => Change::Erased(op),
            Entry::OpMoved { op, .. } => Change::Moved(op),
            Entry::UseAdded(operand) => Change::Modified(operand.user(self)),
            Entry::OperandsReplaced { op, .. }
            | Entry::Restructured { op, .. }
            | Entry::AttrSet { op, .. }
            | Entry::DiscardableSet { op, .. }
            | Entry::Relocated { op, .. } => Change::Modified(op),
            Entry::UseDropped { value, .. } => Change::UseDropped(value),
            Entry::Retyped { value, .. } => Change::Retyped(value),
            Entry::BlockMoved { block, .. } => Change::BlockMoved(block),
            Entry::ArgAdded(block) | Entry::ArgsReplaced { block, .. } => {
                Change::ArgsChanged(block)
            }
        })
    }

    /// Keeps the changes since a checkpoint. An enclosing checkpoint can still undo them.
    ///
    /// # Panics
    /// If a later checkpoint is still open.
    #[inline]
    pub fn commit(&mut self, checkpoint: Checkpoint) {
        assert_eq!(checkpoint.depth, self.journal.open_checkpoints, "checkpoints nest");
        self.journal.open_checkpoints -= 1;
        if self.journal.open_checkpoints == 0 {
            self.journal.entries.clear();
            self.journal.entries.shrink_to(KEPT_ENTRIES);
            self.journal.old_args.clear();
        }
    }

    /// Undoes the changes since a checkpoint. Ops created since then count as erased.
    ///
    /// # Panics
    /// If a later checkpoint is still open.
    #[inline]
    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        while self.journal.entries.len() > checkpoint.entries {
            self.undo_last();
        }
        self.commit(checkpoint);
    }

    /// Runs `change`, and undoes all that it did if it fails.
    ///
    /// # Errors
    /// That of `change`.
    pub fn transaction<T, E>(
        &mut self,
        change: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let checkpoint = self.checkpoint();
        let result = change(self);
        if result.is_ok() {
            self.commit(checkpoint)
        } else {
            self.roll_back(checkpoint)
        }
        result
    }

    fn undo_last(&mut self) {
        let Some(entry) = self.journal.entries.pop() else { return };
        match entry {
            Entry::Created(op) => {
                self.unlink_op(op);
                self.unlink_operands(op);
                for index in 0..op.regions(self).len() {
                    let region = op.regions(self)[index];
                    self.regions[region].parent = None;
                }
                self.set_erased(op, true);
            }
            Entry::Erased { op, from } => {
                self.set_erased(op, false);
                // Each use still names the one that came before it.
                for operand in self.ops[op].operands.range().rev().map(Use::at) {
                    self.link_use(operand, operand.value(self), self.uses[operand].prev);
                }
                if from != InsertPoint::Detached {
                    self.link_op(op, from);
                }
            }
            Entry::OpMoved { op, from } => {
                self.unlink_op(op);
                self.link_op(op, from);
            }
            Entry::BlockMoved { block, from } => self.relink_block(block, from),
            Entry::UseAdded(operand) => self.unlink_use(operand),
            Entry::UseDropped { operand, value, prev } => self.link_use(operand, value, prev),
            Entry::OperandsReplaced { op, old } => {
                self.unlink_operands(op);
                self.ops[op].operands = old;
            }
            Entry::Restructured { op, old } => {
                self.count_edges(op, -1);
                self.ops[op].structure = old;
                self.count_edges(op, 1);
            }
            Entry::AttrSet { op, slot, old } => *self.slot_mut(op, slot) = old,
            Entry::DiscardableSet { op, old } => self.ops[op].attrs = old,
            Entry::Relocated { op, old } => self.ops[op].loc = old,
            Entry::Retyped { value, old } => self.values[value].ty = old,
            Entry::ArgAdded(block) => _ = self.blocks[block].args.pop(),
            Entry::ArgsReplaced { block, old_count } => {
                let start = self.journal.old_args.len() - old_count as usize;
                let old = self.journal.old_args.drain(start..).collect();
                self.store_args(block, old);
            }
        }
    }
}
