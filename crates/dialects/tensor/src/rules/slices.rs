//! Slices and concatenations.

use gyre_ir_core::attrs::ElementsAttr;
use gyre_ir_core::types::Extent;
use gyre_ir_core::{Attr, Builder, Ir, Registry, Type, Value};
use gyre_rewrite_driver::Rules;
use gyre_shapes::{Bounds, Mixed, shape_of};

use super::with_shape;
use crate::*;

pub(super) fn register(r: &mut Registry) {
    r.fold(|ir, op: ExtractSlice| is_everything(ir, op.slice()).then(|| op.input(ir)));
    r.fold(|ir, op: InsertSlice| is_everything(ir, op.slice()).then(|| op.input(ir)));
    r.fold(slice_of_splat).fold(extract_inserted).fold(insert_extracted).fold(insert_nothing);
    r.canonicalize(insert_twice).canonicalize(sharpen_extract).canonicalize(sharpen_insert);
    r.canonicalize(concat_one).canonicalize(concat_nothing);
}

/// Whether a slice is all of a tensor, in the same type.
fn is_everything(ir: &Ir, op: Slice) -> bool {
    let sizes = Mixed::join(&shape_of(ir, op.whole(ir)), &[]);
    let all = Bounds::contiguous(vec![Mixed::Static(0); sizes.len()], sizes);
    op.part(ir).ty(ir) == op.whole(ir).ty(ir) && op.bounds(ir) == all
}

fn are_alike(ir: &Ir, one: Slice, other: Slice) -> bool {
    one.bounds(ir) == other.bounds(ir) && one.part(ir).ty(ir) == other.part(ir).ty(ir)
}

fn slice_of_splat(ir: &Ir, op: ExtractSlice) -> Option<Attr> {
    let splat = op.input(ir).constant(ir)?.get::<ElementsAttr>(ir).filter(|it| it.is_splat())?;
    Some(ir.attr(splat.with_type(ir, op.result(ir).ty(ir))?))
}

/// extract(insert(x, t, at), at) = x
fn extract_inserted(ir: &Ir, op: ExtractSlice) -> Option<Value> {
    let insert = op.input(ir).defined_by::<InsertSlice>(ir)?;
    are_alike(ir, op.slice(), insert.slice()).then(|| insert.input(ir))
}

/// insert(extract(t, at), t, at) = t
fn insert_extracted(ir: &Ir, op: InsertSlice) -> Option<Value> {
    let extract = op.input(ir).defined_by::<ExtractSlice>(ir)?;
    let is_same = extract.input(ir) == op.dest(ir) && are_alike(ir, op.slice(), extract.slice());
    is_same.then(|| op.dest(ir))
}

fn insert_nothing(ir: &Ir, op: InsertSlice) -> Option<Value> {
    op.static_sizes(ir).contains(&Extent::Static(0)).then(|| op.dest(ir))
}

/// insert(y, insert(x, t, at), at) = insert(y, t, at)
fn insert_twice(b: &mut Builder, op: InsertSlice) -> Option<()> {
    let earlier = op.dest(b).defined_by::<InsertSlice>(b)?;
    let dest = earlier.dest(b);
    are_alike(b, op.slice(), earlier.slice()).then(|| b.set_operand(*op, 1, dest))
}

/// A slice with its constant bounds made static, and without the cast of its whole.
struct Sharpened {
    whole: Value,
    bounds: Bounds,
    part_type: Type,
}

impl Sharpened {
    /// `None` if nothing changes, or the slice would turn out to be invalid.
    fn new(ir: &Ir, op: Slice) -> Option<Self> {
        let whole = Cast::sharper_input(ir, op.whole(ir)).unwrap_or(op.whole(ir));
        let bounds = op.bounds(ir).simplified(ir);
        let is_unchanged = whole == op.whole(ir) && bounds == op.bounds(ir);
        if is_unchanged || bounds.overrun(&shape_of(ir, whole)).is_some() {
            return None;
        }
        let shape = op.kept_dims(ir).into_iter().map(|dim| bounds.sizes[dim].extent()).collect();
        Some(Self { whole, bounds, part_type: with_shape(ir, op.part(ir), shape)? })
    }
}

fn sharpen_extract(b: &mut Builder, op: ExtractSlice) -> Option<Value> {
    let Sharpened { whole, bounds, part_type } = Sharpened::new(b, op.slice())?;
    let part = ExtractSlice::with_bounds(b, whole, &bounds, part_type);
    Some(Cast::if_needed(b, part, op.result(b).ty(b)))
}

fn sharpen_insert(b: &mut Builder, op: InsertSlice) -> Option<Value> {
    let Sharpened { whole, bounds, part_type } = Sharpened::new(b, op.slice())?;
    let part = Cast::if_needed(b, op.input(b), part_type);
    let changed = InsertSlice::with_bounds(b, part, whole, &bounds);
    Some(Cast::if_needed(b, changed, op.result(b).ty(b)))
}

/// concat(x) = x
fn concat_one(b: &mut Builder, op: Concat) -> Option<Value> {
    let &[input] = op.inputs(b) else { return None };
    Some(Cast::if_needed(b, input, op.result(b).ty(b)))
}

/// An input without extent adds nothing.
fn concat_nothing(b: &mut Builder, op: Concat) -> Option<()> {
    let has_extent = |input: &Value| shape_of(b, *input)[op.dim(b) as usize] != Extent::Static(0);
    let kept = Vec::from_iter(op.inputs(b).iter().copied().filter(has_extent));
    (1..op.inputs(b).len()).contains(&kept.len()).then(|| b.set_operand_group(*op, 0, &kept))
}
