//! What an atomic update computes, and how it is ordered.

use gyre_arith::{self as arith, AtomicKind};
use gyre_ir_core::OpKind;
use gyre_spirv_dialect::enums::MemorySemantics;

/// The op that gives the new element from the old one and the operand.
pub(crate) fn arithmetic(operation: AtomicKind) -> Option<OpKind> {
    Some(match operation {
        AtomicKind::Assign => return None,
        AtomicKind::AddF => arith::AddF::KIND,
        AtomicKind::AddI => arith::AddI::KIND,
        AtomicKind::AndI => arith::AndI::KIND,
        AtomicKind::MaximumF => arith::MaximumF::KIND,
        AtomicKind::MaxNumF => arith::MaxNumF::KIND,
        AtomicKind::MaxS => arith::MaxSI::KIND,
        AtomicKind::MaxU => arith::MaxUI::KIND,
        AtomicKind::MinimumF => arith::MinimumF::KIND,
        AtomicKind::MinNumF => arith::MinNumF::KIND,
        AtomicKind::MinS => arith::MinSI::KIND,
        AtomicKind::MinU => arith::MinUI::KIND,
        AtomicKind::MulF => arith::MulF::KIND,
        AtomicKind::MulI => arith::MulI::KIND,
        AtomicKind::OrI => arith::OrI::KIND,
        AtomicKind::XOrI => arith::XOrI::KIND,
    })
}

/// An update is indivisible, and orders no other access. Some drivers treat one that does as a
/// barrier, and lose updates if the invocations make different numbers of them.
pub(crate) const RELAXED: MemorySemantics = MemorySemantics::empty();
