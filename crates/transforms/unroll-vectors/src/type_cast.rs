//! `vector.type_cast`. A memref of wide vectors becomes one of their lanes, so a load or a store
//! through a cast can name its place in the source.

use gyre_dialect_conversion::{Outcome, TypeConverter, require};
use gyre_ir_core::{Ir, Op, OpKind, Value};
use gyre_memref as memref;
use gyre_vector::{Load, Store, TypeCast};

use crate::pieces::{Pieces, Rewriter};

const SEE_THROUGH: &[OpKind] =
    &[Load::KIND, Store::KIND, memref::Load::KIND, memref::Store::KIND, TypeCast::KIND];

/// The memref that another is a cast of, or else that one itself.
pub(crate) fn uncast(ir: &Ir, mut memref: Value) -> Value {
    while let Some(cast) = memref.defined_by::<TypeCast>(ir) {
        memref = cast.memref(ir);
    }
    memref
}

/// Whether an op is a load or a store through a cast.
pub(crate) fn goes_through_cast(ir: &Ir, op: Op) -> bool {
    SEE_THROUGH.contains(&op.kind(ir))
        && op.operands(ir).iter().take(2).any(|it| it.defined_by::<TypeCast>(ir).is_some())
}

pub(crate) fn type_cast(rewriter: &mut Rewriter, op: Op) -> Outcome {
    let result = op.result(rewriter);
    let source = rewriter.converted_value(uncast(rewriter, result))?;
    let wanted = Pieces.convert(rewriter, result.ty(rewriter));
    if wanted.is_ok_and(|types| types[..] == [source.ty(rewriter)]) {
        rewriter.replace_on_commit(op, &[source]);
        return Ok(());
    }
    let is_accessed = result.users(rewriter).all(|it| SEE_THROUGH.contains(&it.kind(rewriter)));
    require!(is_accessed, "gives rows of up to four lanes, which only loads and stores can use");
    rewriter.erase_on_commit(op);
    Ok(())
}
