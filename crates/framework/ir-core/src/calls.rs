//! The interfaces through which an inliner sees calls, returns and what can't be inlined.

use crate::attrs::SymbolRef;
use crate::context::Name;
use crate::def::{Interface, Slot};
use crate::ir::{Block, Builder, Ir, Op, Value};

/// An op that calls a [`Function`](crate::Function) with its operands, and has its results.
#[derive(Clone, Copy, Debug)]
pub struct CallsFunction {
    /// The slot of the reference to the callee, which is in the nearest symbol table.
    pub callee: Slot,
    /// Whether the call asks not to be inlined.
    pub must_stay: fn(&Ir, Op) -> bool,
    /// Creates a jump to a block, which takes the place of a return in a callee of several blocks.
    pub branch: fn(&mut Builder, Block, &[Value]),
}

impl Interface for CallsFunction {}

impl CallsFunction {
    /// The name of the function that an op with this interface calls.
    pub fn callee_of(&self, ir: &Ir, op: Op) -> Option<Name> {
        Some(op.attr(ir, self.callee)?.get::<SymbolRef>(ir)?.root)
    }
}

/// A terminator that leaves its function, with its operands as the results.
#[derive(Clone, Copy, Debug)]
pub struct Returns;

impl Interface for Returns {}

/// The calls that a function can be inlined at, from fewest to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum InlineAt {
    /// None.
    Nowhere,
    /// Those directly in a function or another affine scope, and not in a region of one of its ops.
    TopLevel,
    /// All.
    Anywhere,
}

/// Limits where a function can be inlined, as the function itself or as any op in it.
#[derive(Clone, Copy, Debug)]
pub struct LimitsInlining(pub fn(&Ir, Op) -> InlineAt);

impl Interface for LimitsInlining {}

impl InlineAt {
    /// [`InlineAt::Nowhere`] if a condition holds, and no limit if not.
    pub fn nowhere_if(condition: bool) -> Self {
        if condition { Self::Nowhere } else { Self::Anywhere }
    }
}

impl Op {
    /// Whether the op may rely on the values of its function being defined at the
    /// [top level](InlineAt::TopLevel), as an affine op does for its symbols.
    pub fn needs_top_level_values(self, ir: &Ir) -> bool {
        self.interface(ir).is_some_and(|LimitsInlining(of)| of(ir, self) == InlineAt::TopLevel)
    }
}
