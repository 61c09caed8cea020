//! The operands of an op as an array, to be taken apart by a pattern.

use gyre_ir_core::{Ir, OpView, Value};

/// The operands of an op that has at least `N`.
#[inline]
pub(crate) fn operands<const N: usize>(ir: &Ir, op: impl OpView) -> [Value; N] {
    *op.op().operands(ir).first_chunk().expect("the op has its operands")
}

/// The operands of the op that defines a value, if that is a `V`.
#[inline]
pub(crate) fn operands_of<V: OpView, const N: usize>(ir: &Ir, value: Value) -> Option<[Value; N]> {
    value.defined_by::<V>(ir).map(|op| operands(ir, op))
}
