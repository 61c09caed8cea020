//! The IR itself: ops, values, blocks and regions in flat arenas.
//!
//! Queries are methods of the handles, as in `op.operands(ir)`. Changes are methods of [`Ir`], and
//! every one of them passes through its [journal](Ir::checkpoint).
//!
//! - Lists of ops, blocks and uses are intrusive, so insertion and removal take constant time.
//! - Operands, results and attributes live in pools, so creating an op doesn't allocate.
//! - A slot is never reused. A stale handle can't name another op, and debug builds catch its use.
//!   [`Unit::compact`](crate::Unit::compact) gives the memory of erased ops back.

mod block;
mod builder;
mod clone;
mod edit;
mod journal;
mod layout;
mod op;
mod order;
mod rebuild;
mod region;
mod value;
mod walk;

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::{Arc, Mutex};

pub use self::block::Block;
use self::block::BlockData;
pub use self::builder::{Builder, NewOp};
pub use self::clone::Cloner;
use self::journal::Journal;
pub use self::journal::{Change, Checkpoint};
pub use self::layout::{BlockPoint, InsertPoint};
pub use self::op::{Edge, Op};
use self::op::{Lists, OpData, Structure, StructureId};
use self::order::Order;
pub use self::region::Region;
use self::region::RegionData;
use self::value::{ArgData, UseLinks, ValueData};
pub use self::value::{Definition, Use, Value, Values};
pub use self::walk::Walk;
use crate::attrs::Attr;
use crate::context::Context;
use crate::handle::{Arena, move_to_fit};

/// A run of items in a pool.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    len: u32,
}

impl Span {
    #[inline]
    fn new(start: usize, len: usize) -> Self {
        Self { start: start as u32, len: len as u32 }
    }

    #[inline]
    fn append<T: Copy>(pool: &mut Vec<T>, items: &[T]) -> Self {
        let span = Self::new(pool.len(), items.len());
        items.iter().for_each(|&item| pool.push(item));
        span
    }

    #[inline]
    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// The storage for some ops and everything in them. It dereferences to its [`Context`].
pub struct Ir {
    cx: Arc<Context>,
    ops: Arena<Op, OpData>,
    structures: Arena<StructureId, Structure>,
    lists: Lists,
    blocks: Arena<Block, BlockData>,
    regions: Arena<Region, RegionData>,
    values: Arena<Value, ValueData>,
    args: Vec<ArgData>,
    /// The value of each [`Use`], apart from its links so that an op's operands are a slice.
    operands: Vec<Value>,
    uses: Arena<Use, UseLinks>,
    attrs: Vec<Option<Attr>>,
    /// Locked, since queries fill it in. Boxed, so that nothing else changes behind a `&Ir`.
    order: Box<Mutex<Order>>,
    journal: Journal,
    erased_ops: usize,
}

impl fmt::Debug for Ir {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Ir")
            .field("live_ops", &self.live_ops())
            .field("erased_ops", &self.erased_ops)
            .finish_non_exhaustive()
    }
}

impl Ir {
    /// Empty storage.
    pub fn new(cx: &Arc<Context>) -> Self {
        Self {
            cx: Arc::clone(cx),
            ops: Arena::new(),
            structures: Arena::new(),
            lists: Lists::default(),
            blocks: Arena::new(),
            regions: Arena::new(),
            values: Arena::new(),
            args: Vec::new(),
            operands: Vec::new(),
            uses: Arena::new(),
            attrs: Vec::new(),
            order: Box::default(),
            journal: Journal::default(),
            erased_ops: 0,
        }
    }

    /// Reserves capacity for about this many more ops.
    pub fn reserve(&mut self, ops: usize) {
        self.ops.reserve(ops);
        self.values.reserve(ops);
        self.attrs.reserve(ops);
        self.operands.reserve(2 * ops);
        self.uses.reserve(2 * ops);
    }

    /// Frees the spare capacity, except for a few more ops.
    pub fn shrink_to_fit(&mut self) {
        self.ops.shrink_to_fit();
        self.structures.shrink_to_fit();
        self.blocks.shrink_to_fit();
        self.values.shrink_to_fit();
        move_to_fit(&mut self.attrs);
        move_to_fit(&mut self.operands);
        self.uses.shrink_to_fit();
    }

    /// The context that this IR's types and attributes belong to.
    pub fn context(&self) -> &Arc<Context> {
        &self.cx
    }

    /// How many ops have been created and not erased.
    pub fn live_ops(&self) -> usize {
        self.ops.len() - self.erased_ops
    }

    /// How many erased ops still take up memory.
    pub fn erased_ops(&self) -> usize {
        self.erased_ops
    }
}

impl Deref for Ir {
    type Target = Context;

    #[inline]
    fn deref(&self) -> &Context {
        &self.cx
    }
}
