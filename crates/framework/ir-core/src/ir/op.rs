//! Ops, and everything that can be asked of one.

use std::fmt::Display;
use std::ops::Range;

use super::{Block, Ir, Region, Span, Use, Value, Values};
use crate::attrs::{Attr, DictionaryAttr, NamedAttr};
use crate::builtin::Unregistered;
use crate::def::{Field, Interface, OpKind, OpView, Slot, Traits};
use crate::diagnostic::Diagnostic;
use crate::handle::handle;
use crate::location::Loc;
use crate::types::Type;

handle! {
    /// An operation.
    pub Op
}

handle! {
    /// The [`Structure`] of an op that has one.
    pub(super) StructureId
}

pub(super) struct OpData {
    pub(super) kind: OpKind,
    pub(super) loc: Loc,
    pub(super) links: Links,
    pub(super) operands: Span,
    pub(super) results: Span,
    /// Where its slots start in the pool, with the flags below.
    pub(super) attrs: u32,
    pub(super) structure: Option<StructureId>,
}

// Ops are half of the memory that a program takes.
const _: () = assert!(size_of::<OpData>() <= 48);

impl OpData {
    pub(super) const ERASED: u32 = 1 << 31;
    /// The dictionary of discardable attributes is in the pool, just before the slots.
    pub(super) const HAS_DICTIONARY: u32 = 1 << 30;

    #[inline]
    pub(super) fn first_slot(&self) -> usize {
        (self.attrs & !(Self::ERASED | Self::HAS_DICTIONARY)) as usize
    }

    #[inline]
    pub(super) fn slots(&self) -> Range<usize> {
        self.first_slot()..self.first_slot() + self.kind.signature().attrs.len()
    }
}

/// An op's place in the list of its block.
#[derive(Clone, Copy, Default)]
pub(super) struct Links {
    pub(super) block: Option<Block>,
    pub(super) prev: Option<Op>,
    pub(super) next: Option<Op>,
}

/// A successor of an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// Where control goes.
    pub target: Block,
    /// How many of the op's operands become the target's arguments.
    pub args: u32,
}

/// The parts that most ops lack. It is replaced, never changed, so that it is cheap to restore.
#[derive(Clone, Copy, Default)]
pub(super) struct Structure {
    pub(super) regions: Span,
    pub(super) edges: Span,
    pub(super) segments: Span,
}

/// The pools that each [`Structure`] has its lists in.
#[derive(Default)]
pub(super) struct Lists {
    pub(super) regions: Vec<Region>,
    pub(super) edges: Vec<Edge>,
    /// For each edge, how many arguments it and its op's later edges pass.
    args_from_edge: Vec<u32>,
    pub(super) segments: Vec<u32>,
}

impl Lists {
    pub(super) fn add_edges(&mut self, edges: &[Edge]) -> Span {
        let mut left: u32 = edges.iter().map(|edge| edge.args).sum();
        for edge in edges {
            self.args_from_edge.push(left);
            left -= edge.args;
        }
        Span::append(&mut self.edges, edges)
    }
}

impl Op {
    #[inline]
    fn data(self, ir: &Ir) -> &OpData {
        debug_assert!(!self.is_erased(ir), "use of an erased {:?}", ir.ops[self].kind);
        &ir.ops[self]
    }

    #[inline]
    fn structure(self, ir: &Ir) -> Option<&Structure> {
        self.data(ir).structure.map(|id| &ir.structures[id])
    }

    /// Whether the op has been erased. Only its [former operands](Op::former_operands) may be
    /// asked for then.
    #[inline]
    pub fn is_erased(self, ir: &Ir) -> bool {
        ir.ops[self].attrs >= OpData::ERASED
    }

    /// Which op it is.
    #[inline]
    pub fn kind(self, ir: &Ir) -> OpKind {
        self.data(ir).kind
    }

    /// The full name, also of an unregistered op.
    pub fn name(self, ir: &Ir) -> &str {
        match self.get::<Unregistered>(ir) {
            Some(unregistered) => unregistered.op_name(ir).as_str(ir),
            None => self.kind(ir).name(),
        }
    }

    /// Whether the op is a `V`.
    #[inline]
    pub fn is<V: OpView>(self, ir: &Ir) -> bool {
        V::matches(self.kind(ir))
    }

    /// The op as a `V`, if it is one.
    #[inline]
    pub fn get<V: OpView>(self, ir: &Ir) -> Option<V> {
        self.is::<V>(ir).then(|| V::assume(self))
    }

    /// Whether the op has all of these traits.
    #[inline]
    pub fn has(self, ir: &Ir, traits: Traits) -> bool {
        self.kind(ir).has(traits)
    }

    /// Whether the op is isolated or unregistered, so that no new use may cross into its regions.
    #[inline]
    pub fn may_be_isolated(self, ir: &Ir) -> bool {
        self.has(ir, Traits::ISOLATED) || self.is::<Unregistered>(ir)
    }

    /// The op's implementation of an interface.
    #[inline]
    pub fn interface<I: Interface>(self, ir: &Ir) -> Option<&I> {
        ir.registry().interface(self.kind(ir))
    }

    /// Where the op came from.
    #[inline]
    pub fn loc(self, ir: &Ir) -> Loc {
        self.data(ir).loc
    }

    /// An error about the op. The message follows the op's quoted name.
    #[cold]
    pub fn error(self, ir: &Ir, message: impl Display) -> Diagnostic {
        Diagnostic::new(ir, self.loc(ir), format_args!("'{}' {message}", self.name(ir)))
    }

    /// The block that holds the op.
    #[inline]
    pub fn block(self, ir: &Ir) -> Option<Block> {
        self.data(ir).links.block
    }

    /// The region that holds the op.
    #[inline]
    pub fn parent_region(self, ir: &Ir) -> Option<Region> {
        self.block(ir)?.region(ir)
    }

    /// The op that holds the op.
    #[inline]
    pub fn parent(self, ir: &Ir) -> Option<Op> {
        self.block(ir)?.parent(ir)
    }

    /// The op itself, then each op that holds it, inside out.
    pub fn ancestors(self, ir: &Ir) -> impl Iterator<Item = Op> {
        std::iter::successors(Some(self), |op| op.parent(ir))
    }

    /// The innermost `V` that holds the op.
    pub fn enclosing<V: OpView>(self, ir: &Ir) -> Option<V> {
        self.ancestors(ir).skip(1).find_map(|op| op.get(ir))
    }

    /// The op before it in its block.
    #[inline]
    pub fn prev(self, ir: &Ir) -> Option<Op> {
        self.data(ir).links.prev
    }

    /// The op after it in its block.
    #[inline]
    pub fn next(self, ir: &Ir) -> Option<Op> {
        self.data(ir).links.next
    }

    /// Every operand: the declared ones, then the arguments for each successor.
    #[inline]
    pub fn operands(self, ir: &Ir) -> &[Value] {
        &ir.operands[self.data(ir).operands.range()]
    }

    /// The operands that an op had when it was erased. Each has lost a use by that.
    #[inline]
    pub fn former_operands(self, ir: &Ir) -> &[Value] {
        &ir.operands[ir.ops[self].operands.range()]
    }

    /// The type of each operand.
    pub fn operand_types(self, ir: &Ir) -> impl ExactSizeIterator<Item = Type> + Clone {
        self.operands(ir).iter().map(|value| value.ty(ir))
    }

    /// The use for each operand.
    #[inline]
    pub fn operand_uses(self, ir: &Ir) -> impl ExactSizeIterator<Item = Use> + use<> {
        self.data(ir).operands.range().map(Use::at)
    }

    /// The size of each group of operands, for an op that has to store them.
    pub fn segments(self, ir: &Ir) -> &[u32] {
        self.structure(ir).map_or(&[], |it| &ir.lists.segments[it.segments.range()])
    }

    /// How many operands come before the arguments for successors.
    #[inline(always)]
    pub fn declared_operand_count(self, ir: &Ir) -> usize {
        let passed = self.args_from_edge(ir).first();
        self.data(ir).operands.len as usize - passed.map_or(0, |&count| count as usize)
    }

    #[inline]
    fn args_from_edge(self, ir: &Ir) -> &[u32] {
        self.structure(ir).map_or(&[], |it| &ir.lists.args_from_edge[it.edges.range()])
    }

    /// The positions of the operands in a declared group.
    #[inline(always)]
    pub fn operand_range(self, ir: &Ir, group: usize) -> Range<usize> {
        let is_leading = group < self.kind(ir).signature().operand_count.leading;
        if is_leading { group..group + 1 } else { self.later_operand_range(ir, group) }
    }

    #[inline(never)]
    fn later_operand_range(self, ir: &Ir, group: usize) -> Range<usize> {
        let signature = self.kind(ir).signature();
        match self.segments(ir) {
            [] => signature.operand_count.range(self.declared_operand_count(ir), group),
            sizes => {
                let start = sizes[..group].iter().sum::<u32>() as usize;
                start..start + sizes[group] as usize
            }
        }
    }

    /// The operands in a declared group.
    #[inline(always)]
    pub fn operand_group(self, ir: &Ir, group: usize) -> &[Value] {
        &self.operands(ir)[self.operand_range(ir, group)]
    }

    /// Every result.
    #[inline]
    pub fn results(self, ir: &Ir) -> Values {
        Values(self.data(ir).results.range())
    }

    /// The first result.
    ///
    /// # Panics
    /// If the op has none.
    #[inline]
    pub fn result(self, ir: &Ir) -> Value {
        self.results(ir).next().expect("the op has a result")
    }

    /// The results in a declared group.
    #[inline]
    pub fn result_group(self, ir: &Ir, group: usize) -> Values {
        let results = self.results(ir);
        results.slice(self.kind(ir).signature().result_count.range(results.len(), group))
    }

    /// Whether some result has a use.
    #[inline]
    pub fn is_used(self, ir: &Ir) -> bool {
        self.results(ir).any(|result| result.is_used(ir))
    }

    /// The type of an attribute, or of the first value in a group.
    pub fn field_type(self, ir: &Ir, field: Field) -> Option<Type> {
        match field {
            Field::Operand(group) => Some(self.operand_group(ir, group).first()?.ty(ir)),
            Field::Result(group) => Some(self.result_group(ir, group).next()?.ty(ir)),
            Field::Attr(slot) => self.attr(ir, slot)?.ty(ir),
        }
    }

    /// The declared attributes, by slot. An attribute at its default value is `None`.
    #[inline]
    pub fn attrs(self, ir: &Ir) -> &[Option<Attr>] {
        &ir.attrs[self.data(ir).slots()]
    }

    /// One declared attribute.
    #[inline]
    pub fn attr(self, ir: &Ir, slot: Slot) -> Option<Attr> {
        self.attrs(ir)[usize::from(slot.0)]
    }

    /// One declared attribute, or else its default value.
    #[inline]
    pub fn attr_or_default(self, ir: &Ir, slot: Slot) -> Option<Attr> {
        let default = || self.kind(ir).signature().attrs[usize::from(slot.0)].default(ir);
        self.attr(ir, slot).or_else(default)
    }

    /// The dictionary of the attributes that the op doesn't declare, unless there are none.
    #[inline]
    pub fn discardable(self, ir: &Ir) -> Option<Attr> {
        let data = self.data(ir);
        if data.attrs & OpData::HAS_DICTIONARY == 0 {
            None
        } else {
            ir.attrs[data.first_slot() - 1]
        }
    }

    /// The attributes that the op doesn't declare, sorted by name.
    #[inline]
    pub fn discardable_attrs(self, ir: &Ir) -> &[NamedAttr] {
        let dictionary = self.discardable(ir).and_then(|attr| attr.get::<DictionaryAttr>(ir));
        dictionary.map_or(&[], DictionaryAttr::entries)
    }

    /// The attribute that the text form calls `name`, declared or not.
    pub fn attr_named(self, ir: &Ir, name: &str) -> Option<Attr> {
        match self.kind(ir).signature().slot(name) {
            Some(slot) => self.attr(ir, slot),
            None => self.discardable(ir)?.get::<DictionaryAttr>(ir)?.get(ir, name),
        }
    }

    /// The regions.
    #[inline]
    pub fn regions(self, ir: &Ir) -> &[Region] {
        self.structure(ir).map_or(&[], |it| &ir.lists.regions[it.regions.range()])
    }

    /// The successors.
    #[inline]
    pub fn edges(self, ir: &Ir) -> &[Edge] {
        self.structure(ir).map_or(&[], |it| &ir.lists.edges[it.edges.range()])
    }

    /// The positions of the operands that are passed to a successor.
    pub fn edge_range(self, ir: &Ir, edge: usize) -> Range<usize> {
        let start = self.operands(ir).len() - self.args_from_edge(ir)[edge] as usize;
        start..start + self.edges(ir)[edge].args as usize
    }

    /// The operands that are passed to a successor.
    pub fn edge_args(self, ir: &Ir, edge: usize) -> &[Value] {
        &self.operands(ir)[self.edge_range(ir, edge)]
    }

    /// Each successor with its arguments.
    pub fn successors(self, ir: &Ir) -> impl ExactSizeIterator<Item = (Block, &[Value])> {
        let edges = self.edges(ir).iter().enumerate();
        edges.map(move |(index, edge)| (edge.target, self.edge_args(ir, index)))
    }
}
