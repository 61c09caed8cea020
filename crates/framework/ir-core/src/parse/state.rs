//! The parts of an op while it is being read.

use std::fmt;

use crate::attrs::{Attr, DictionaryAttr, NamedAttr};
use crate::builtin::Unregistered;
use crate::context::Context;
use crate::def::{OpKind, Slot};
use crate::ir::{Block, Edge, InsertPoint, Ir, NewOp, Op, Region, Value};
use crate::location::Loc;
use crate::types::Type;

/// What has been read of an op. A custom parser fills it in.
pub struct OpState {
    kind: OpKind,
    pub(crate) offset: usize,
    /// The declared operands, in order. See [`OpState::end_group`].
    pub operands: Vec<Value>,
    /// The type of each result.
    pub result_types: Vec<Type>,
    /// The regions, in order.
    pub regions: Vec<Region>,
    pub(crate) segments: Vec<u32>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) edge_args: Vec<Value>,
    pub(crate) discardable: Vec<NamedAttr>,
    attrs: Vec<Option<Attr>>,
    pub(crate) fields: crate::format::Fields,
}

impl fmt::Debug for OpState {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("OpState")
            .field("kind", &self.kind)
            .field("offset", &self.offset)
            .finish_non_exhaustive()
    }
}

impl OpState {
    pub(super) fn new() -> Self {
        Self {
            kind: Unregistered::KIND,
            offset: 0,
            operands: Vec::new(),
            result_types: Vec::new(),
            regions: Vec::new(),
            segments: Vec::new(),
            edges: Vec::new(),
            edge_args: Vec::new(),
            discardable: Vec::new(),
            attrs: Vec::new(),
            fields: Default::default(),
        }
    }

    #[inline]
    pub(crate) fn reset(&mut self, kind: OpKind, offset: usize) {
        self.kind = kind;
        self.offset = offset;
        self.operands.clear();
        self.result_types.clear();
        self.regions.clear();
        self.segments.clear();
        self.edges.clear();
        self.edge_args.clear();
        self.discardable.clear();
        self.attrs.clear();
        self.attrs.resize(kind.signature().attrs.len(), None);
    }

    /// Which op is being read.
    pub fn kind(&self) -> OpKind {
        self.kind
    }

    /// Where the op's name is.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// A declared attribute.
    pub fn get(&self, slot: Slot) -> Option<Attr> {
        self.attrs[usize::from(slot.0)]
    }

    /// Sets or clears a declared attribute.
    #[inline]
    pub fn set(&mut self, slot: Slot, attr: impl Into<Option<Attr>>) {
        self.attrs[usize::from(slot.0)] = attr.into();
    }

    /// Sets the attribute that the text form calls `name`, declared or not.
    pub fn set_named(&mut self, cx: &Context, name: &str, value: Attr) {
        match self.kind.signature().slot(name) {
            Some(slot) => self.set(slot, value),
            None => self.discardable.push(NamedAttr { name: cx.name(name), value }),
        }
    }

    /// Ends a declared group of operands. An op with several groups that vary in size needs this
    /// after each of its groups.
    #[inline]
    pub fn end_group(&mut self) {
        if self.kind.signature().segmented {
            self.segments.push(self.operands.len() as u32 - self.segments.iter().sum::<u32>());
        }
    }

    /// Adds a successor with its arguments.
    pub fn add_successor(&mut self, target: Block, args: &[Value]) {
        self.edges.push(Edge { target, args: args.len() as u32 });
        self.edge_args.extend(args);
    }

    #[inline]
    pub(super) fn create(&mut self, ir: &mut Ir, loc: Loc, block: Block) -> Op {
        self.edge_args.iter().for_each(|&arg| self.operands.push(arg));
        let discardable = (!self.discardable.is_empty())
            .then(|| ir.attr(DictionaryAttr::new(ir, self.discardable.drain(..))));
        let Self { kind, operands, segments, result_types, attrs, regions, edges, .. } = self;
        let new = NewOp {
            kind: *kind,
            operands,
            segments,
            result_types,
            attrs,
            discardable,
            regions,
            edges,
        };
        ir.create_op(new, loc, InsertPoint::End(block))
    }
}
