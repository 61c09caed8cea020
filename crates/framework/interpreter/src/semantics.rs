//! The table that says what each op means.

use std::fmt;
use std::sync::Arc;

use gyre_ir_core::types::FunctionType;
use gyre_ir_core::{Attr, Context, DeclaredOp, Op, OpKind, Result, Type};
use hashbrown::HashMap;

use crate::assembler::Assembler;
use crate::machine::Machine;
use crate::memory::Sharing;
use crate::mistake::Outcome;
use crate::register::Datum;

type Assemble = dyn Fn(&mut Assembler, Op) -> Result + Send + Sync;
type Link = dyn Fn(&Context, &str, &FunctionType) -> Result<External, Unlinked> + Send + Sync;

/// A function that a program only declares, from its arguments to its results.
pub type External = Box<dyn Fn(&mut Machine, &[Datum]) -> Outcome<Vec<Datum>> + Send + Sync>;

/// Why there is no [`External`] for a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unlinked {
    /// No function has its name.
    Name,
    /// The function of its name has another signature.
    Signature,
}

#[derive(Clone)]
pub(crate) enum Meaning {
    Own(Arc<Assemble>),
    /// Another op's meaning includes it.
    Included,
}

/// The meanings of ops, types, memory spaces and external functions.
#[derive(Clone, Default)]
pub struct Semantics {
    pub(crate) ops: HashMap<OpKind, Meaning>,
    pub(crate) types: Vec<fn(&Context, Type) -> Option<u64>>,
    pub(crate) memory_spaces: Vec<fn(&Context, Attr) -> Option<Sharing>>,
    pub(crate) libraries: Vec<Arc<Link>>,
    pub(crate) instruments: Vec<Arc<Assemble>>,
}

impl fmt::Debug for Semantics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Semantics").field("ops", &self.ops.len()).finish_non_exhaustive()
    }
}

impl Semantics {
    /// A table without ops.
    pub fn new() -> Self {
        Self::default()
    }

    /// Applies a dialect's `define` function.
    #[must_use]
    pub fn with(mut self, define: impl FnOnce(&mut Self)) -> Self {
        define(&mut self);
        self
    }

    /// Gives an op, or each op of a family, its meaning. It replaces an earlier one.
    pub fn define<V: DeclaredOp>(
        &mut self,
        assemble: impl Fn(&mut Assembler, V) -> Result + Send + Sync + 'static,
    ) -> &mut Self {
        let meaning = Meaning::Own(Arc::new(move |asm, op| assemble(asm, V::assume(op))));
        self.ops.extend(V::KINDS.iter().map(|&kind| (kind, meaning.clone())));
        self
    }

    /// As [`Semantics::define`], for a meaning that takes any op and refuses none.
    pub fn define_plain<V: DeclaredOp>(&mut self, assemble: fn(&mut Assembler, Op)) -> &mut Self {
        self.define(move |asm, op: V| {
            assemble(asm, op.op());
            Ok(())
        })
    }

    /// Says that an op is part of another's meaning: a terminator that the op around it handles, or
    /// a symbol that its users do.
    pub fn include<V: DeclaredOp>(&mut self) -> &mut Self {
        self.ops.extend(V::KINDS.iter().map(|&kind| (kind, Meaning::Included)));
        self
    }

    /// Adds types: `lanes` says how many lanes a value of one takes.
    pub fn define_types(&mut self, lanes: fn(&Context, Type) -> Option<u64>) -> &mut Self {
        self.types.push(lanes);
        self
    }

    /// Adds memory spaces: `sharing` says which threads see one allocation in them.
    pub fn define_memory_spaces(
        &mut self,
        sharing: fn(&Context, Attr) -> Option<Sharing>,
    ) -> &mut Self {
        self.memory_spaces.push(sharing);
        self
    }

    /// Adds external functions: `link` gives the one of a name, if it can have that signature.
    pub fn define_externals(
        &mut self,
        link: impl Fn(&Context, &str, &FunctionType) -> Result<External, Unlinked>
        + Send
        + Sync
        + 'static,
    ) -> &mut Self {
        self.libraries.push(Arc::new(link));
        self
    }

    /// Lets a tool add steps after each op that has results or destinations, to watch or to change
    /// them. For an elementwise op on tensors, it does so for each element.
    pub fn instrument(
        &mut self,
        assemble: impl Fn(&mut Assembler, Op) -> Result + Send + Sync + 'static,
    ) -> &mut Self {
        self.instruments.push(Arc::new(assemble));
        self
    }

    /// Whether ops of a kind have a meaning.
    pub fn covers(&self, kind: OpKind) -> bool {
        self.ops.contains_key(&kind)
    }
}
