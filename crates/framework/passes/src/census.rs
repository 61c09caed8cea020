//! What kinds of op and what types an op holds, so that a pass with nothing to do can be skipped.

use std::cell::OnceCell;

use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::types::{DialectType, TypeData};
use gyre_ir_core::{HandleMap, Ir, Op, OpKind, Type};

/// A summary of an op and all that is inside it.
///
/// It takes one walk, at the first question that needs it. A pipeline keeps the result until a pass
/// has run, so any number of skipped passes share that walk, and no pass has to predict what
/// another creates.
#[derive(Debug)]
pub struct Census<'a> {
    ir: &'a Ir,
    root: Op,
    counts: OnceCell<Counts>,
}

/// What the walk finds. Each list has an item once.
#[derive(Debug, Default)]
pub(crate) struct Counts {
    kinds: Vec<OpKind>,
    kinds_with_memrefs: Vec<OpKind>,
    types: Vec<Type>,
    has_branches: bool,
}

impl<'a> Census<'a> {
    /// The census of an op.
    pub fn of(ir: &'a Ir, root: Op) -> Self {
        Self::resume(ir, root, None)
    }

    /// The census that an op would have if it also held an op of some kind.
    pub fn with_kind(self, kind: OpKind) -> Self {
        let mut counts = self.counts.into_inner().unwrap_or_else(|| Counts::of(self.ir, self.root));
        counts.kinds.push(kind);
        Self::resume(self.ir, self.root, Some(counts))
    }

    pub(crate) fn resume(ir: &'a Ir, root: Op, counts: Option<Counts>) -> Self {
        Self { ir, root, counts: counts.map_or_else(OnceCell::new, OnceCell::from) }
    }

    pub(crate) fn into_counts(self) -> Option<Counts> {
        self.counts.into_inner()
    }

    fn counts(&self) -> &Counts {
        self.counts.get_or_init(|| Counts::of(self.ir, self.root))
    }

    /// The op that it describes.
    pub fn root(&self) -> Op {
        self.root
    }

    /// Whether there is an op of one of some kinds.
    pub fn has(&self, kinds: &[OpKind]) -> bool {
        self.has_kind(|kind| kinds.contains(&kind))
    }

    /// Whether the kind of some op passes a test.
    pub fn has_kind(&self, test: impl Fn(OpKind) -> bool) -> bool {
        self.counts().kinds.iter().copied().any(test)
    }

    /// The same among the ops with a memref for a result, or for an argument of a block.
    pub fn has_kind_with_memref(&self, test: impl Fn(OpKind) -> bool) -> bool {
        self.counts().kinds_with_memrefs.iter().copied().any(test)
    }

    /// Whether the type of some value passes a test.
    pub fn has_type(&self, test: impl Fn(Type) -> bool) -> bool {
        self.counts().types.iter().copied().any(test)
    }

    /// Whether the type of some value is a `T`. It takes no walk if the context has no such type.
    pub fn has_dialect_type<T: DialectType + TypeData>(&self) -> bool {
        self.ir.has_interned::<T>() && self.has_type(|ty| ty.is::<T>(self.ir))
    }

    /// Whether some region has several blocks.
    pub fn has_branches(&self) -> bool {
        self.counts().has_branches
    }
}

/// What the walk knows of a type.
#[derive(Clone, Copy, Default, PartialEq)]
enum Seen {
    #[default]
    Never,
    MemRef,
    Plain,
}

impl Counts {
    fn of(ir: &Ir, root: Op) -> Self {
        let mut counts = Self::default();
        let mut seen_kinds = HandleMap::<OpKind, bool>::new();
        let mut seen_types = HandleMap::<Type, Seen>::new();
        for op in root.walk(ir) {
            let kind = op.kind(ir);
            if !seen_kinds[kind] {
                seen_kinds[kind] = true;
                counts.kinds.push(kind);
            }
            for ty in op.results(ir).types(ir) {
                if seen_types[ty] != Seen::Plain {
                    seen_types[ty] = counts.add_type(ir, kind, ty, seen_types[ty]);
                }
            }
            for &region in op.regions(ir) {
                for block in region.blocks(ir) {
                    for ty in block.arg_types(ir) {
                        seen_types[ty] = counts.add_type(ir, kind, ty, seen_types[ty]);
                    }
                    counts.has_branches |= !block.is_entry(ir);
                }
            }
        }
        counts
    }

    /// Records that an op of some kind defines a value of a type.
    fn add_type(&mut self, ir: &Ir, kind: OpKind, ty: Type, mut seen: Seen) -> Seen {
        if seen == Seen::Never {
            self.types.push(ty);
            seen = if is_memref(ir, ty) { Seen::MemRef } else { Seen::Plain };
        }
        if seen == Seen::MemRef && !self.kinds_with_memrefs.contains(&kind) {
            self.kinds_with_memrefs.push(kind);
        }
        seen
    }
}
