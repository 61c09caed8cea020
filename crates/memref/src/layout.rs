//! Where the elements of a memref are.

use gyre_ir_core::attrs::StridedLayout;
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Context, Ir, Value};

/// The type of a value that its op declares to be a ranked memref.
///
/// # Panics
/// If it is of another type.
#[inline]
pub fn memref_type(ir: &Ir, value: Value) -> &MemRefType {
    value.ty(ir).get(ir).expect("the value is a ranked memref")
}

/// The product of two extents, which is unknown if it doesn't fit.
pub fn product(a: Extent, b: Extent) -> Extent {
    match (a, b) {
        (Extent::Static(0), _) | (_, Extent::Static(0)) => Extent::Static(0),
        (Extent::Static(a), Extent::Static(b)) => {
            a.checked_mul(b).map_or(Extent::Dynamic, Extent::Static)
        }
        _ => Extent::Dynamic,
    }
}

/// Whether two extents can be equal at run time.
pub fn may_agree(a: Extent, b: Extent) -> bool {
    a == b || a == Extent::Dynamic || b == Extent::Dynamic
}

/// Whether two lists of extents can be equal at run time.
pub fn may_all_agree(a: &[Extent], b: &[Extent]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| may_agree(a, b))
}

/// The dense, row-major layout of a shape.
pub fn row_major(shape: &[Extent]) -> StridedLayout {
    let mut layout = StridedLayout { strides: shape.into(), offset: Extent::Static(0) };
    let mut distance = Extent::Static(1);
    for stride in layout.strides.iter_mut().rev() {
        (*stride, distance) = (distance, product(distance, *stride));
    }
    layout
}

/// The strides and the offset of a memref, if its layout has them.
pub fn strides(cx: &Context, ty: &MemRefType) -> Option<StridedLayout> {
    match ty.layout {
        None => Some(row_major(&ty.shape)),
        Some(layout) => layout.get(cx).cloned(),
    }
}

/// How many of some extents are left to run time.
pub fn dynamic_count(extents: &[Extent]) -> usize {
    extents.iter().filter(|&&extent| extent == Extent::Dynamic).count()
}

/// How many values the layout of a memref needs at run time.
pub fn symbol_count(cx: &Context, ty: &MemRefType) -> usize {
    let layout = ty.layout.and_then(|layout| layout.get::<StridedLayout>(cx));
    layout.map_or(0, |layout| dynamic_count(&layout.strides) + dynamic_count(&[layout.offset]))
}
