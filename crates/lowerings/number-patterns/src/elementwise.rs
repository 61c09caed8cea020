//! Patterns for ops that treat each lane on its own.

use gyre_ir_core::types::TensorType;
use gyre_ir_core::{Op, OpKind, Type, Value};
use gyre_rewrite_driver::Replacement;
use gyre_spirv_conversion::{Outcome, Pattern, Rewriter, require};

/// A pattern for ops on scalars and vectors. No instruction works on the array of a tensor.
pub fn elementwise<R: Replacement>(
    kinds: &[OpKind],
    convert: impl Fn(&mut Rewriter, Op, &[Value]) -> Outcome<R> + Send + Sync + 'static,
) -> Pattern {
    Pattern::for_kinds(kinds, move |rewriter, op, new| {
        let source = source_type(rewriter, op);
        require!(!source.is::<TensorType>(rewriter), "works on a whole tensor");
        convert(rewriter, op, new)
    })
}

/// The source type of an op's first operand.
pub fn source_type(rewriter: &Rewriter, op: Op) -> Type {
    op.operands(rewriter)[0].ty(rewriter)
}

/// The source types of a cast's operand and result.
pub fn source_types(rewriter: &Rewriter, op: Op) -> (Type, Type) {
    (op.operands(rewriter)[0].ty(rewriter), op.result(rewriter).ty(rewriter))
}
