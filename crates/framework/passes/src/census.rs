//! What kinds of op and what types an op holds, so that a pass with nothing to do can be skipped.

use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{HandleMap, Ir, Op, OpKind, Type};

/// A summary of an op and all that is inside it.
///
/// It takes one walk. A pipeline keeps it until a pass has run, so any number of skipped passes
/// share that walk, and no pass has to predict what another creates.
#[derive(Debug)]
pub struct Census {
    root: Op,
    kinds: Vec<OpKind>,
    kinds_with_memrefs: Vec<OpKind>,
    types: Vec<Type>,
    has_branches: bool,
}

impl Census {
    /// Takes the census of an op.
    pub fn of(ir: &Ir, root: Op) -> Self {
        let mut census = Self {
            root,
            kinds: Vec::new(),
            kinds_with_memrefs: Vec::new(),
            types: Vec::new(),
            has_branches: false,
        };
        let mut seen_kinds = HandleMap::<OpKind, bool>::new();
        // For each type that has been seen, whether it is a memref.
        let mut seen_types = HandleMap::<Type, Option<bool>>::new();
        for op in root.walk(ir) {
            let kind = op.kind(ir);
            if !seen_kinds[kind] {
                seen_kinds[kind] = true;
                census.kinds.push(kind);
            }
            let mut defines_memref = false;
            let mut record = |ty: Type| {
                defines_memref |= *seen_types[ty].get_or_insert_with(|| {
                    census.types.push(ty);
                    is_memref(ir, ty)
                });
            };
            op.results(ir).types(ir).for_each(&mut record);
            for region in op.regions(ir) {
                for block in region.blocks(ir) {
                    block.arg_types(ir).for_each(&mut record);
                    census.has_branches |= !block.is_entry(ir);
                }
            }
            if defines_memref && !census.kinds_with_memrefs.contains(&kind) {
                census.kinds_with_memrefs.push(kind);
            }
        }
        census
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
        self.kinds.iter().copied().any(test)
    }

    /// The same among the ops with a memref for a result, or for an argument of a block.
    pub fn has_kind_with_memref(&self, test: impl Fn(OpKind) -> bool) -> bool {
        self.kinds_with_memrefs.iter().copied().any(test)
    }

    /// Whether the type of some value passes a test.
    pub fn has_type(&self, test: impl Fn(Type) -> bool) -> bool {
        self.types.iter().copied().any(test)
    }

    /// Whether some region has several blocks.
    pub fn has_branches(&self) -> bool {
        self.has_branches
    }
}
