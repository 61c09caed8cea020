//! Finding the part that a `CompositeExtract` reads.

use gyre_ir_core::attrs::{ArrayAttr, AttrKind, ElementsAttr};
use gyre_ir_core::{Attr, Context, Ir, Registry, Type, Value, recursive};
use gyre_rewrite_driver::{Folded, Rules};
use gyre_spirv_dialect::ops::{CompositeConstruct, CompositeExtract, CompositeInsert};
use gyre_spirv_dialect::types;

/// How many ops an extraction looks back through. Without a limit, reading every member at the end
/// of a chain of insertions would take quadratic time.
const MAX_LOOKBACK: usize = 64;

pub(crate) fn register(registry: &mut Registry) {
    registry.fold(known_part);
}

/// insert(x, _, path)\[path\] = x, construct(.., x, ..)\[i\] = x, and a part of a constant
fn known_part(ir: &Ir, op: CompositeExtract) -> Option<Folded> {
    let indices = op.indices(ir);
    let mut whole = op.composite(ir);
    let mut path = &indices[..];
    for _ in 0..MAX_LOOKBACK {
        if let Some(constant) = whole.constant(ir) {
            return constant_part(ir, constant, whole.ty(ir), path).map(Folded::from);
        }
        (whole, path) = source_of(ir, whole, path)?;
        if path.is_empty() {
            return Some(whole.into());
        }
    }
    None
}

/// Where the op that defines `whole` took the part at `path` from: an operand, and a path in that.
fn source_of<'p>(ir: &Ir, whole: Value, path: &'p [i32]) -> Option<(Value, &'p [i32])> {
    if let Some(insert) = whole.defined_by::<CompositeInsert>(ir) {
        let replaced = insert.indices(ir);
        return match path.strip_prefix(&replaced[..]) {
            Some(within) => Some((insert.object(ir), within)),
            // A part with a replaced member inside comes from both operands.
            None => (!replaced.starts_with(path)).then(|| (insert.composite(ir), path)),
        };
    }
    let members = whole.defined_by::<CompositeConstruct>(ir)?.constituents(ir);
    let (&index, within) = path.split_first()?;
    // A vector may be joined from shorter ones.
    let is_one_each = types::member_count(ir, whole.ty(ir))? as usize == members.len();
    Some((*members.get(index as usize).filter(|_| is_one_each)?, within))
}

/// The part at `path` of a constant of type `ty`.
#[recursive]
fn constant_part(cx: &Context, constant: Attr, ty: Type, path: &[i32]) -> Option<Attr> {
    let Some((&index, within)) = path.split_first() else { return Some(constant) };
    match constant.kind(cx) {
        AttrKind::Array(ArrayAttr(members)) => {
            let member_type = types::member_type(cx, ty, index as u32)?;
            constant_part(cx, *members.get(index as usize)?, member_type, within)
        }
        AttrKind::Elements(elements) => element_at(cx, elements, ty, path),
        _ => None,
    }
}

/// The scalar at `path` in the flat list of the elements of a vector or of nested arrays.
fn element_at(cx: &Context, elements: &ElementsAttr, mut ty: Type, path: &[i32]) -> Option<Attr> {
    let mut position = 0;
    for &index in path {
        position = position * u64::from(types::member_count(cx, ty)?) + index as u64;
        ty = types::member_type(cx, ty, index as u32)?;
    }
    let is_element = ty == elements.element_type(cx) && position < elements.len();
    is_element.then(|| Attr::from_bits(cx, ty, [elements.bits(position)]))?
}
