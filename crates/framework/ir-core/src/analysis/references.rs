//! Finding the symbols that an op names.

use crate::attrs::{AttrKind, SymbolRef};
use crate::{Attr, Ir, Op, recursive};

/// Calls `found` with each reference in an op's attributes, at any depth.
pub fn each_reference<'a>(ir: &'a Ir, op: Op, found: &mut impl FnMut(&'a SymbolRef)) {
    for &attr in op.attrs(ir).iter().flatten().chain(&op.discardable(ir)) {
        each_reference_in(ir, attr, found);
    }
}

/// Calls `found` with each reference in an attribute, at any depth.
#[recursive]
fn each_reference_in<'a>(ir: &'a Ir, attr: Attr, found: &mut impl FnMut(&'a SymbolRef)) {
    let mut visit = |inner| each_reference_in(ir, inner, found);
    match attr.kind(ir) {
        AttrKind::Array(array) => array.0.iter().copied().for_each(visit),
        AttrKind::Dictionary(all) => all.entries().iter().for_each(|entry| visit(entry.value)),
        AttrKind::Distinct(distinct) => visit(distinct.value),
        AttrKind::SymbolRef(path) => found(path),
        _ => {}
    }
}
