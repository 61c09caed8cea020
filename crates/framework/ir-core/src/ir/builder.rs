//! Creating ops.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use super::journal::Entry;
use super::op::{OpData, Structure, StructureId};
use super::value::{Origin, ValueData};
use super::{Block, Edge, InsertPoint, Ir, Op, Region, Span, Value};
use crate::attrs::Attr;
use crate::def::{Arity, Field, OpKind};
use crate::location::Loc;
use crate::types::Type;

/// The parts of an op that is to be created.
#[derive(Clone, Copy, Debug)]
pub struct NewOp<'a> {
    /// Which op it is.
    pub kind: OpKind,
    /// The declared operands, then the arguments for each successor.
    pub operands: &'a [Value],
    /// The size of each group of operands, if the signature is segmented.
    pub segments: &'a [u32],
    /// The type of each result.
    pub result_types: &'a [Type],
    /// The declared attributes, by slot. Missing slots are empty.
    pub attrs: &'a [Option<Attr>],
    /// A dictionary of further attributes, unless there are none.
    pub discardable: Option<Attr>,
    /// Regions that belong to no op yet.
    pub regions: &'a [Region],
    /// The successors.
    pub edges: &'a [Edge],
}

impl<'a> NewOp<'a> {
    /// An op with only operands and results.
    #[inline]
    pub fn new(kind: OpKind, operands: &'a [Value], result_types: &'a [Type]) -> Self {
        Self {
            kind,
            operands,
            segments: &[],
            result_types,
            attrs: &[],
            discardable: None,
            regions: &[],
            edges: &[],
        }
    }
}

impl Ir {
    /// Creates an op. Nothing is checked until the IR is verified.
    pub fn create_op(&mut self, new: NewOp, loc: Loc, at: InsertPoint) -> Op {
        self.add_op(new, loc, at)
    }

    /// Inlined, so that [`Builder::build`] gets a copy without the parts that it never has.
    #[inline(always)]
    fn add_op(&mut self, new: NewOp, loc: Loc, at: InsertPoint) -> Op {
        let NewOp { kind, regions, edges, segments, .. } = new;
        let op = self.ops.next_handle();
        let is_plain = regions.is_empty() && edges.is_empty() && segments.is_empty();
        let data = OpData {
            kind,
            loc,
            links: self.link_neighbours(op, at),
            operands: Span::new(self.operands.len(), new.operands.len()),
            results: Span::new(self.values.len(), new.result_types.len()),
            attrs: self.start_attrs(new.discardable),
            structure: (!is_plain).then(|| self.add_structure(op, regions, edges, segments)),
        };
        self.ops.push(data);
        self.push_uses(op, new.operands);
        for &ty in new.result_types {
            self.values.push(ValueData { ty, first_use: None, origin: Origin::result(op) });
        }
        for (slot, def) in kind.signature().attrs.iter().enumerate() {
            self.attrs.push(def.stored(&self.cx, new.attrs.get(slot).copied().flatten()));
        }
        self.journal.record(Entry::Created(op));
        op
    }

    /// The [`OpData::attrs`] of an op whose slots are the next to be added to the pool.
    #[inline]
    pub(super) fn start_attrs(&mut self, discardable: Option<Attr>) -> u32 {
        if discardable.is_some() {
            self.attrs.push(discardable);
        }
        assert!(self.attrs.len() < OpData::HAS_DICTIONARY as usize, "the pool is below 4 GiB");
        self.attrs.len() as u32 | discardable.map_or(0, |_| OpData::HAS_DICTIONARY)
    }

    #[inline(never)]
    fn add_structure(
        &mut self,
        op: Op,
        regions: &[Region],
        edges: &[Edge],
        segments: &[u32],
    ) -> StructureId {
        for (position, &region) in (0..).zip(regions) {
            let region = &mut self.regions[region];
            debug_assert!(region.parent.is_none(), "a region belongs to one op");
            region.parent = Some(op);
            region.position = position;
        }
        let structure = self.structures.push(Structure {
            regions: Span::append(&mut self.lists.regions, regions),
            edges: self.lists.add_edges(edges),
            segments: Span::append(&mut self.lists.segments, segments),
        });
        self.count_edges_of(structure, 1);
        structure
    }

    /// A builder that creates ops at a place, with a location.
    pub fn builder(&mut self, at: InsertPoint, loc: Loc) -> Builder<'_> {
        Builder { ir: self, at, loc }
    }

    /// A builder that creates ops before an op, with that op's location.
    #[inline]
    pub fn builder_before(&mut self, op: Op) -> Builder<'_> {
        Builder { at: InsertPoint::Before(op), loc: op.loc(self), ir: self }
    }
}

/// An [`Ir`] together with the place and the location for new ops.
///
/// Each declared op has a `create` function that takes one, as in `Add::create(builder, x, y)`.
#[derive(Debug)]
pub struct Builder<'a> {
    ir: &'a mut Ir,
    /// Where new ops go.
    pub at: InsertPoint,
    /// The location that new ops get.
    pub loc: Loc,
}

impl Builder<'_> {
    /// Creates an op.
    #[inline]
    pub fn create(&mut self, new: NewOp) -> Op {
        self.ir.create_op(new, self.loc, self.at)
    }

    /// Creates an op with one result and nothing but operands, and returns the result.
    pub fn build(&mut self, kind: OpKind, operands: &[Value], ty: Type) -> Value {
        self.ir.add_op(NewOp::new(kind, operands, &[ty]), self.loc, self.at).result(self)
    }

    /// Runs `build` with another place for new ops.
    pub fn with_point<T>(&mut self, at: InsertPoint, build: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.at, at);
        let built = build(self);
        self.at = before;
        built
    }

    /// Creates an op from one slice per declared group, with empty regions.
    ///
    /// A result whose type follows from its declaration has an empty slice.
    #[doc(hidden)]
    pub fn create_declared(
        &mut self,
        kind: OpKind,
        operand_groups: &[&[Value]],
        result_groups: &[&[Type]],
        attrs: &[Option<Attr>],
        successors: &[(Block, &[Value])],
        region_count: usize,
    ) -> Op {
        let signature = kind.signature();
        let mut operands = SmallVec::<[Value; 8]>::new();
        for group in operand_groups.iter().copied().chain(successors.iter().map(|edge| edge.1)) {
            group.iter().for_each(|&operand| operands.push(operand));
        }
        let mut result_types = SmallVec::<[Type; 4]>::new();
        for (def, given) in signature.results.iter().zip(result_groups) {
            given.iter().for_each(|&ty| result_types.push(ty));
            if def.arity == Arity::One && given.is_empty() {
                let ty = def.rule.infer(self, |field| match field {
                    Field::Operand(group) => Some(operand_groups[group].first()?.ty(self)),
                    Field::Result(group) => result_types.get(group).copied(),
                    Field::Attr(slot) => attrs[usize::from(slot.0)]?.ty(self),
                });
                // With operands of the wrong types, there is none. The verifier will say so.
                result_types.push(ty.unwrap_or(Type::NONE));
            }
        }
        let plain = NewOp { attrs, ..NewOp::new(kind, &operands, &result_types) };
        if !signature.segmented && successors.is_empty() && region_count == 0 {
            return self.create(plain);
        }
        let sized = operand_groups.iter().filter(|_| signature.segmented);
        let segments: SmallVec<[u32; 4]> = sized.map(|group| group.len() as u32).collect();
        let edges = Edge::list(successors);
        let regions: SmallVec<[Region; 4]> =
            (0..region_count).map(|_| self.create_region()).collect();
        self.create(NewOp { segments: &segments, edges: &edges, regions: &regions, ..plain })
    }
}

impl Edge {
    pub(super) fn list(successors: &[(Block, &[Value])]) -> SmallVec<[Edge; 2]> {
        successors.iter().map(|&(target, args)| Edge { target, args: args.len() as u32 }).collect()
    }
}

impl Deref for Builder<'_> {
    type Target = Ir;

    #[inline]
    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl DerefMut for Builder<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Ir {
        self.ir
    }
}
