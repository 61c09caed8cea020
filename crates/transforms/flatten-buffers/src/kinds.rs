//! The ops that take a memref as a whole.

use gyre_arith::Select;
use gyre_ir_core::interfaces::RegionBranch;
use gyre_ir_core::{Ir, OpKind};
use gyre_memref::{Dim, ExtractStridedMetadata, Rank};
use gyre_ub::Poison;

/// Whether an op of a kind asks for the numbers of a memref.
pub(crate) fn is_query(kind: OpKind) -> bool {
    [Dim::KIND, Rank::KIND, ExtractStridedMetadata::KIND].contains(&kind)
}

/// Whether an op of a kind can pass a memref on without looking at it.
pub(crate) fn may_choose(ir: &Ir, kind: OpKind) -> bool {
    kind == Select::KIND
        || kind == Poison::KIND
        || kind.forwarded_group().is_some()
        || ir.registry().interface::<RegionBranch>(kind).is_some()
}
