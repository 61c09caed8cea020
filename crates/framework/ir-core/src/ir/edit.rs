//! Changing, replacing and erasing ops.

use smallvec::SmallVec;

use super::journal::Entry;
use super::op::{OpData, Structure, StructureId};
use super::{Block, BlockPoint, Edge, InsertPoint, Ir, Op, Span, Use, Value};
use crate::attrs::{Attr, DictionaryAttr};
use crate::def::Slot;
use crate::location::Loc;

impl Ir {
    /// Sets or clears a declared attribute.
    ///
    /// # Panics
    /// If the op declares no such slot.
    pub fn set_attr(&mut self, op: Op, slot: Slot, value: Option<Attr>) {
        let value = op.kind(self).signature().attrs[usize::from(slot.0)].stored(self, value);
        let old = std::mem::replace(self.slot_mut(op, slot), value);
        self.journal.record(Entry::AttrSet { op, slot, old });
    }

    /// Sets or removes the attribute that the text form calls `name`, declared or not.
    pub fn set_attr_named(&mut self, op: Op, name: &str, value: Option<Attr>) {
        if let Some(slot) = op.kind(self).signature().slot(name) {
            return self.set_attr(op, slot, value);
        }
        let old = op.discardable(self).and_then(|attr| attr.get::<DictionaryAttr>(self));
        let new = old.unwrap_or(&DictionaryAttr::default()).with(self, name, value);
        self.set_discardable(op, (!new.entries().is_empty()).then(|| self.attr(new)));
    }

    /// Replaces the dictionary of the attributes that an op doesn't declare.
    pub fn set_discardable(&mut self, op: Op, dictionary: Option<Attr>) {
        let attrs = self.start_attrs(dictionary);
        self.attrs.extend_from_within(self.ops[op].slots());
        let old = std::mem::replace(&mut self.ops[op].attrs, attrs);
        self.journal.record(Entry::DiscardableSet { op, old });
    }

    /// Changes an op's location.
    pub fn set_loc(&mut self, op: Op, loc: Loc) {
        let old = std::mem::replace(&mut self.ops[op].loc, loc);
        self.journal.record(Entry::Relocated { op, old });
    }

    /// Changes the operand at a position.
    ///
    /// # Panics
    /// If the op has no such operand.
    pub fn set_operand(&mut self, op: Op, position: usize, value: Value) {
        let operand = op.operand_uses(self).nth(position).expect("the op has that operand");
        self.set_use(operand, value);
    }

    /// Replaces the operands in a declared group, by any number of others.
    pub fn set_operand_group(&mut self, op: Op, group: usize, values: &[Value]) {
        let (old, range) = (op.operands(self), op.operand_range(self, group));
        let operands = [&old[..range.start], values, &old[range.end..]].concat();
        let mut segments = SmallVec::<[u32; 4]>::from(op.segments(self));
        if let Some(size) = segments.get_mut(group) {
            *size = values.len() as u32;
        }
        let segments = Span::append(&mut self.lists.segments, &segments);
        self.reshape(op, &operands, |old| Structure { segments, ..old });
    }

    /// Replaces all successors and their arguments.
    pub fn set_successors(&mut self, op: Op, successors: &[(Block, &[Value])]) {
        let declared = &op.operands(self)[..op.declared_operand_count(self)];
        let mut operands = SmallVec::<[Value; 8]>::from(declared);
        successors.iter().for_each(|edge| operands.extend_from_slice(edge.1));
        let edges = self.lists.add_edges(&Edge::list(successors));
        self.reshape(op, &operands, |old| Structure { edges, ..old });
    }

    /// Lets `edit` change the target and the arguments of each successor.
    pub fn edit_successors(&mut self, op: Op, mut edit: impl FnMut(&mut Block, &mut Vec<Value>)) {
        let mut owned = Vec::from_iter(op.successors(self).map(|(to, args)| (to, args.to_vec())));
        owned.iter_mut().for_each(|(target, args)| edit(target, args));
        self.set_successors(op, &Vec::from_iter(owned.iter().map(|(to, args)| (*to, &args[..]))));
    }

    fn reshape(&mut self, op: Op, operands: &[Value], change: impl FnOnce(Structure) -> Structure) {
        op.operand_uses(self).for_each(|operand| self.drop_use(operand));
        let OpData { operands: old_operands, structure: old_structure, .. } = self.ops[op];
        self.journal.record(Entry::OperandsReplaced { op, old: old_operands });
        self.journal.record(Entry::Restructured { op, old: old_structure });
        let structure = change(old_structure.map(|id| self.structures[id]).unwrap_or_default());
        self.count_edges(op, -1);
        self.ops[op].operands = Span::new(self.operands.len(), operands.len());
        self.ops[op].structure = Some(self.structures.push(structure));
        self.count_edges(op, 1);
        self.push_uses(op, operands);
    }

    /// Makes the uses of each result of an op uses of another value, and erases the op.
    ///
    /// # Panics
    /// Unless there is one value for each result.
    #[inline]
    pub fn replace_op(&mut self, op: Op, values: &[Value]) {
        assert_eq!(op.results(self).len(), values.len(), "each result needs a replacement");
        for (result, &value) in op.results(self).zip(values) {
            self.replace_uses(result, value);
        }
        self.erase_op(op);
    }

    /// Erases an op and everything in it. Any op that still uses its results must be erased or
    /// changed too before the IR is valid again.
    pub fn erase_op(&mut self, op: Op) {
        let nested = (!op.regions(self).is_empty()).then(|| Vec::from_iter(op.walk(self).skip(1)));
        let from = self.unlink_op(op);
        self.retire(op, from);
        if let Some(nested) = nested {
            nested.into_iter().for_each(|op| self.retire(op, InsertPoint::Detached));
        }
    }

    /// Erases a block and everything in it.
    pub fn erase_block(&mut self, block: Block) {
        while let Some(op) = block.last(self) {
            self.erase_op(op);
        }
        self.move_block(block, BlockPoint::Detached);
    }

    /// Moves a block's ops to a place, with `args` in place of its arguments, and erases it.
    ///
    /// # Panics
    /// Unless there is one value for each argument, and the place is outside the block.
    pub fn inline_block(&mut self, block: Block, args: &[Value], to: InsertPoint) {
        assert_eq!(block.args(self).len(), args.len(), "each argument needs a replacement");
        for (index, &arg) in args.iter().enumerate() {
            self.replace_uses(block.args(self)[index], arg);
        }
        self.move_ops(block, to);
        self.move_block(block, BlockPoint::Detached);
    }

    #[inline(always)]
    fn retire(&mut self, op: Op, from: InsertPoint) {
        self.unlink_operands(op);
        self.set_erased(op, true);
        self.journal.record(Entry::Erased { op, from });
    }

    #[inline(always)]
    pub(super) fn unlink_operands(&mut self, op: Op) {
        for index in self.ops[op].operands.range() {
            self.unlink_use(Use::at(index));
        }
    }

    #[inline(always)]
    pub(super) fn set_erased(&mut self, op: Op, erased: bool) {
        let change = if erased { 1 } else { -1 };
        self.ops[op].attrs ^= OpData::ERASED;
        self.count_edges(op, -change);
        self.erased_ops = self.erased_ops.wrapping_add_signed(change as isize);
    }

    /// Adds `change` to the count of incoming edges of each successor.
    #[inline(always)]
    pub(super) fn count_edges(&mut self, op: Op, change: i32) {
        if let Some(structure) = self.ops[op].structure {
            self.count_edges_of(structure, change);
        }
    }

    pub(super) fn count_edges_of(&mut self, structure: StructureId, change: i32) {
        for edge in &self.lists.edges[self.structures[structure].edges.range()] {
            let count = &mut self.blocks[edge.target].incoming_edges;
            *count = count.wrapping_add_signed(change);
        }
    }

    pub(super) fn slot_mut(&mut self, op: Op, slot: Slot) -> &mut Option<Attr> {
        &mut self.attrs[self.ops[op].slots()][usize::from(slot.0)]
    }
}
