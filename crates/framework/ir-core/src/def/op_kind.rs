//! The identity of an op's definition, and typed views of ops.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{Effects, OpDef, Signature, Traits};
use crate::format::Format;
use crate::handle::Handle;
use crate::ir::{Ir, Op};

/// A definition, with what is asked of it most often and what is worked out when first needed.
///
/// These few words are all that is ever written, so starting a program copies few pages.
pub struct OpRow {
    def: &'static OpDef,
    signature: &'static Signature,
    pub(crate) traits: Traits,
    /// One more than the op's index in dense tables, or zero.
    id: AtomicU32,
    pub(crate) compiled_format: OnceLock<Box<Format>>,
}

impl fmt::Debug for OpRow {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("OpRow").field("def", &self.def).finish_non_exhaustive()
    }
}

impl OpRow {
    /// The row of a definition. It belongs in a `static`.
    pub const fn new(def: &'static OpDef) -> Self {
        let OpDef { signature, traits, .. } = *def;
        Self { def, signature, traits, id: AtomicU32::new(0), compiled_format: OnceLock::new() }
    }
}

/// Which op an [`Op`] is: `arith.addi`, `scf.for`.
#[derive(Clone, Copy)]
pub struct OpKind(pub(crate) &'static OpRow);

impl OpKind {
    /// The kind that a row defines.
    pub const fn new(row: &'static OpRow) -> Self {
        Self(row)
    }

    #[inline]
    pub(crate) fn def(self) -> &'static OpDef {
        self.0.def
    }

    /// The full name, with the dialect.
    #[inline]
    pub fn name(self) -> &'static str {
        self.def().name
    }

    /// The name of the dialect.
    pub fn dialect(self) -> &'static str {
        self.def().name.split_once('.').map_or("", |(dialect, _)| dialect)
    }

    /// What the op declares about its parts.
    #[inline]
    pub fn signature(self) -> &'static Signature {
        self.0.signature
    }

    /// Whether the op has all of these traits.
    #[inline]
    pub fn has(self, traits: Traits) -> bool {
        self.0.traits.contains(traits)
    }

    /// The op's own effects, without those of the ops inside it.
    #[inline]
    pub fn effects(self) -> Effects {
        self.def().effects
    }

    /// The op that ends each of this op's blocks, if it is always the same.
    pub fn terminator(self) -> Option<Self> {
        self.def().terminator
    }

    #[cold]
    fn assign_id(self) -> u32 {
        static LAST: AtomicU32 = AtomicU32::new(0);
        let fresh = LAST.fetch_add(1, Relaxed) + 1;
        self.0.id.compare_exchange(0, fresh, Relaxed, Relaxed).err().unwrap_or(fresh)
    }
}

/// Kinds are numbered in the order of their first use, so that they can key a dense map.
impl Handle for OpKind {
    #[inline]
    fn index(self) -> usize {
        let id = self.0.id.load(Relaxed);
        (if id == 0 { self.assign_id() } else { id }) as usize - 1
    }
}

impl PartialEq for OpKind {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for OpKind {}

impl Hash for OpKind {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl fmt::Debug for OpKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// An [`Op`] that is known to be of one kind, of one family, or to have some trait.
pub trait OpView: Copy + 'static {
    /// Whether ops of a kind can be viewed this way.
    fn matches(kind: OpKind) -> bool;

    /// Views an op that the caller knows to match. Prefer [`Op::get`].
    fn assume(op: Op) -> Self;

    /// The plain op.
    fn op(self) -> Op;
}

impl OpView for Op {
    fn matches(_: OpKind) -> bool {
        true
    }

    fn assume(op: Op) -> Self {
        op
    }

    fn op(self) -> Op {
        self
    }
}

/// A view that [`ops!`](crate::ops) declared: an op, or a family of ops with one signature.
pub trait DeclaredOp: OpView {
    /// Every kind that the view matches.
    const KINDS: &'static [OpKind];

    /// A struct with one field per group of operands.
    type Operands<'a, V: 'a>;

    /// Sorts a list with one item per operand, such as their replacements, into named groups.
    fn name_operands<'a, V: Copy>(self, ir: &Ir, values: &'a [V]) -> Self::Operands<'a, V>;
}

/// A view of exactly one kind of op.
pub trait SingleOp: DeclaredOp {
    /// The kind.
    const KIND: OpKind;
}
