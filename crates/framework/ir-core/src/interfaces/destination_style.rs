//! Ops that put what they compute into some of their operands, the *destinations*.
//!
//! A destination that is a memref is written in place. One that is a tensor stays as it is, and
//! the op has a result with the changed copy. That result is *tied* to the destination.

use crate::def::{OpDef, Traits};
use crate::diagnostic::Result;
use crate::ensure;
use crate::ir::{Ir, Op, Value};
use crate::types::constraints::is_memref;

impl OpDef {
    /// Says that some operands are destinations, and that the op has no effects other than on the
    /// memrefs among its operands. So it has none on tensors, and is erased when it is unused.
    ///
    /// # Panics
    /// If the op has no such group. In a declaration, that is a compile error.
    pub const fn destination(mut self, operands: &str) -> Self {
        self.destinations = Some(self.operand_group(operands) as u8);
        self
    }
}

impl Op {
    /// The operands that the op [declares](OpDef::destination) as destinations.
    pub fn destinations(self, ir: &Ir) -> &[Value] {
        match self.kind(ir).def().destinations {
            Some(group) => self.operand_group(ir, group.into()),
            None => &[],
        }
    }

    /// Each destination that is a tensor, with the result that is its changed copy.
    pub fn tied_results(self, ir: &Ir) -> impl Iterator<Item = (Value, Value)> {
        self.tensor_destinations(ir).zip(self.results(ir))
    }

    /// Checks that the op's results are those that its destinations call for.
    ///
    /// # Errors
    /// Unless there is one for each tensor, with the same type.
    pub fn verify_tied_results(self, ir: &Ir) -> Result {
        let wanted = self.tensor_destinations(ir).map(|tensor| tensor.ty(ir));
        let fits = self.results(ir).types(ir).eq(wanted);
        ensure!(ir, self, fits, "has a result only for a tensor, of its type");
        Ok(())
    }

    fn tensor_destinations(self, ir: &Ir) -> impl Iterator<Item = Value> {
        self.destinations(ir).iter().copied().filter(|value| !is_memref(ir, value.ty(ir)))
    }

    /// Whether an op in destination style has no memory to act on, and hides none in its regions.
    #[cold]
    pub(crate) fn works_on_values(self, ir: &Ir) -> bool {
        let shows_effects = self.regions(ir).is_empty() || self.has(ir, Traits::NESTED_EFFECTS);
        shows_effects && !self.operand_types(ir).any(|ty| is_memref(ir, ty))
    }
}
