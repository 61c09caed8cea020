//! Blocks and their arguments.

use smallvec::SmallVec;

use super::journal::Entry;
use super::value::{ArgData, Origin, ValueData};
use super::{Edge, Ir, Op, Region, Value};
use crate::def::Traits;
use crate::handle::handle;
use crate::location::Loc;
use crate::types::Type;

handle! {
    /// A list of ops, with arguments.
    pub Block
}

#[derive(Default)]
pub(super) struct BlockData {
    pub(super) region: Option<Region>,
    pub(super) prev: Option<Block>,
    pub(super) next: Option<Block>,
    pub(super) first: Option<Op>,
    pub(super) last: Option<Op>,
    pub(super) args: SmallVec<[Value; 4]>,
    pub(super) incoming_edges: u32,
}

impl Block {
    /// The region that holds the block.
    #[inline]
    pub fn region(self, ir: &Ir) -> Option<Region> {
        ir.blocks[self].region
    }

    /// The op that holds the block.
    #[inline]
    pub fn parent(self, ir: &Ir) -> Option<Op> {
        self.region(ir)?.parent(ir)
    }

    /// The block before it in its region.
    #[inline]
    pub fn prev(self, ir: &Ir) -> Option<Block> {
        ir.blocks[self].prev
    }

    /// The block after it in its region.
    #[inline]
    pub fn next(self, ir: &Ir) -> Option<Block> {
        ir.blocks[self].next
    }

    /// Whether it is the first block of a region.
    pub fn is_entry(self, ir: &Ir) -> bool {
        self.region(ir).is_some() && self.prev(ir).is_none()
    }

    /// The arguments.
    #[inline]
    pub fn args(self, ir: &Ir) -> &[Value] {
        &ir.blocks[self].args
    }

    /// The type of each argument.
    pub fn arg_types(self, ir: &Ir) -> impl ExactSizeIterator<Item = Type> + Clone {
        self.args(ir).iter().map(|arg| arg.ty(ir))
    }

    /// The first op.
    #[inline]
    pub fn first(self, ir: &Ir) -> Option<Op> {
        ir.blocks[self].first
    }

    /// The last op.
    #[inline]
    pub fn last(self, ir: &Ir) -> Option<Op> {
        ir.blocks[self].last
    }

    /// The last op, if it is a terminator.
    #[inline]
    pub fn terminator(self, ir: &Ir) -> Option<Op> {
        self.last(ir).filter(|op| op.has(ir, Traits::TERMINATOR))
    }

    /// The ops, first to last.
    #[inline]
    pub fn ops(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        std::iter::successors(self.first(ir), |op| op.next(ir))
    }

    /// The ops, last to first.
    pub fn ops_backwards(self, ir: &Ir) -> impl Iterator<Item = Op> {
        std::iter::successors(self.last(ir), |op| op.prev(ir))
    }

    /// The successors of the last op.
    #[inline]
    pub fn edges(self, ir: &Ir) -> &[Edge] {
        self.last(ir).map_or(&[], |op| op.edges(ir))
    }

    /// How many edges lead to the block. [`Cfg`](crate::analysis::Cfg) says from where.
    #[inline]
    pub fn incoming_edges(self, ir: &Ir) -> usize {
        ir.blocks[self].incoming_edges as usize
    }
}

impl Ir {
    /// Creates an empty block in no region.
    pub fn create_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    /// Adds an argument after a block's others.
    pub fn add_arg(&mut self, block: Block, ty: Type, loc: Loc) -> Value {
        let origin = Origin::arg(self.args.len());
        self.args.push(ArgData { block, index: block.args(self).len() as u32, loc });
        let arg = self.values.push(ValueData { ty, first_use: None, origin });
        self.blocks[block].args.push(arg);
        self.journal.record(Entry::ArgAdded(block));
        arg
    }

    /// Takes away the arguments of a block for which `keep` is false. They keep their types and
    /// their uses, which the caller must replace.
    pub fn retain_args(&mut self, block: Block, mut keep: impl FnMut(usize) -> bool) {
        let old = std::mem::take(&mut self.blocks[block].args);
        let kept = old.iter().enumerate().filter(|&(index, _)| keep(index));
        self.store_args(block, kept.map(|(_, &arg)| arg).collect());
        self.journal.record_args(block, &old);
    }

    pub(super) fn store_args(&mut self, block: Block, args: SmallVec<[Value; 4]>) {
        for (index, &arg) in args.iter().enumerate() {
            let data = self.values[arg].origin.as_arg().expect("a block holds only arguments");
            self.args[data].index = index as u32;
        }
        self.blocks[block].args = args;
    }
}
