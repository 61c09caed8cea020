//! Copying ops, within one [`Ir`] or from another.

use std::fmt;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{Block, BlockPoint, Edge, InsertPoint, Ir, NewOp, Op, Region, Use, Value};
use crate::attrs::Attr;
use crate::handle::PagedMap;
use crate::recursive;
use crate::types::Type;

/// Copies ops, and remembers the copy of each value and block.
///
/// Within one IR, a value or block from outside what is copied stands for itself unless it was
/// [mapped](Cloner::map_value).
pub struct Cloner<'a> {
    /// Where the originals are, if not in the IR that gets the copies.
    source: Option<&'a Ir>,
    values: ValueMap,
    blocks: HashMap<Block, Block>,
    /// Operands whose values had no copy yet when their op was copied.
    pending: Vec<(Use, Value)>,
    /// Used in place of such a value when it is in another IR.
    placeholder: Option<Value>,
    parts: Parts,
}

impl fmt::Debug for Cloner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Cloner").field("source", &self.source).finish_non_exhaustive()
    }
}

/// Copies between IRs are large and want an array. Copies within one are small and many.
enum ValueMap {
    Dense(PagedMap<Value, Option<Value>>),
    Sparse(HashMap<Value, Value>),
}

#[derive(Default)]
struct Parts {
    operands: Vec<Value>,
    segments: Vec<u32>,
    result_types: Vec<Type>,
    attrs: Vec<Option<Attr>>,
    edges: Vec<Edge>,
}

fn refill<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    list.clear();
    list.extend(items);
}

impl<'a> Cloner<'a> {
    /// A cloner whose copies go to the IR of the originals.
    pub fn within() -> Self {
        Self::new(None, ValueMap::Sparse(HashMap::new()))
    }

    /// A cloner of the ops in `source`, whose copies go to another IR of the same context.
    pub fn from(source: &'a Ir) -> Self {
        Self::new(Some(source), ValueMap::Dense(PagedMap::default()))
    }

    fn new(source: Option<&'a Ir>, values: ValueMap) -> Self {
        Self {
            source,
            values,
            blocks: HashMap::new(),
            pending: Vec::new(),
            placeholder: None,
            parts: Parts::default(),
        }
    }

    /// Makes copies use `new` where the originals use `old`.
    pub fn map_value(&mut self, old: Value, new: Value) {
        match &mut self.values {
            ValueMap::Dense(map) => map[old] = Some(new),
            ValueMap::Sparse(map) => _ = map.insert(old, new),
        }
    }

    /// The copy of a value, or what it was mapped to.
    pub fn value(&self, old: Value) -> Option<Value> {
        match &self.values {
            ValueMap::Dense(map) => map[old],
            ValueMap::Sparse(map) => map.get(&old).copied(),
        }
    }

    /// The copy of a block.
    pub fn block(&self, old: Block) -> Option<Block> {
        self.blocks.get(&old).copied()
    }

    /// Copies an op and everything in it.
    ///
    /// # Panics
    /// If the op is in another IR, and uses a value from outside itself that has no copy and isn't
    /// mapped.
    pub fn clone_op(&mut self, ir: &mut Ir, op: Op, to: InsertPoint) -> Op {
        let copy = self.copy_op(ir, op, to);
        self.resolve_pending(ir);
        copy
    }

    /// Copies an op with empty regions.
    pub fn clone_shell(&mut self, ir: &mut Ir, op: Op, to: InsertPoint) -> Op {
        let count = op.regions(self.source.unwrap_or(ir)).len();
        let regions = Vec::from_iter((0..count).map(|_| ir.create_region()));
        let copy = self.create_like(ir, op, &regions, to);
        self.resolve_pending(ir);
        copy
    }

    /// Copies the blocks of a region.
    pub fn clone_blocks(&mut self, ir: &mut Ir, region: Region, to: BlockPoint) {
        self.copy_blocks(ir, region, to);
        self.resolve_pending(ir);
    }

    fn resolve_pending(&mut self, ir: &mut Ir) {
        while let Some((operand, old)) = self.pending.pop() {
            match self.value(old) {
                Some(new) => ir.set_use(operand, new),
                None => assert!(self.source.is_none(), "a copy uses a value of another IR"),
            }
        }
    }

    fn copy_op(&mut self, ir: &mut Ir, op: Op, to: InsertPoint) -> Op {
        let mut regions = SmallVec::<[Region; 4]>::new();
        while let Some(&region) = op.regions(self.source.unwrap_or(ir)).get(regions.len()) {
            let copy = ir.create_region();
            self.copy_blocks(ir, region, BlockPoint::End(copy));
            regions.push(copy);
        }
        self.create_like(ir, op, &regions, to)
    }

    #[recursive]
    fn copy_blocks(&mut self, ir: &mut Ir, region: Region, to: BlockPoint) {
        let blocks: SmallVec<[Block; 8]> = region.blocks(self.source.unwrap_or(ir)).collect();
        for &block in &blocks {
            let copy = ir.create_block();
            ir.move_block(copy, to);
            self.blocks.insert(block, copy);
            for index in 0..block.args(self.source.unwrap_or(ir)).len() {
                let source = self.source.unwrap_or(ir);
                let arg = block.args(source)[index];
                let (ty, loc) = (arg.ty(source), arg.loc(source));
                self.map_value(arg, ir.add_arg(copy, ty, loc));
            }
        }
        for block in blocks {
            let end = InsertPoint::End(self.blocks[&block]);
            let mut next = block.first(self.source.unwrap_or(ir));
            while let Some(op) = next {
                next = op.next(self.source.unwrap_or(ir));
                self.copy_op(ir, op, end);
            }
        }
    }

    fn create_like(&mut self, ir: &mut Ir, op: Op, regions: &[Region], to: InsertPoint) -> Op {
        let mut parts = std::mem::take(&mut self.parts);
        let source = self.source.unwrap_or(ir);
        refill(&mut parts.operands, op.operands(source).iter().copied());
        refill(&mut parts.segments, op.segments(source).iter().copied());
        refill(&mut parts.result_types, op.results(source).types(source));
        refill(&mut parts.attrs, op.attrs(source).iter().copied());
        let retarget =
            |edge: &Edge| Edge { target: self.block(edge.target).unwrap_or(edge.target), ..*edge };
        refill(&mut parts.edges, op.edges(source).iter().map(retarget));
        let (kind, loc, discardable) = (op.kind(source), op.loc(source), op.discardable(source));
        let results = op.results(source);

        let first_use = ir.operands.len();
        for (position, operand) in parts.operands.iter_mut().enumerate() {
            *operand = self.value(*operand).unwrap_or_else(|| {
                self.pending.push((Use::at(first_use + position), *operand));
                if self.source.is_none() { *operand } else { self.placeholder(ir) }
            });
        }
        let Parts { operands, segments, result_types, attrs, edges } = &parts;
        let new =
            NewOp { kind, operands, segments, result_types, attrs, discardable, regions, edges };
        let copy = ir.create_op(new, loc, to);
        results.zip(copy.results(ir)).for_each(|(old, new)| self.map_value(old, new));
        self.parts = parts;
        copy
    }

    fn placeholder(&mut self, ir: &mut Ir) -> Value {
        *self.placeholder.get_or_insert_with(|| ir.create_placeholder(Type::NONE))
    }
}

impl Ir {
    /// A value that nothing defines, to be used until the real one exists.
    pub fn create_placeholder(&mut self, ty: Type) -> Value {
        let block = self.create_block();
        self.add_arg(block, ty, crate::Loc::UNKNOWN)
    }
}
