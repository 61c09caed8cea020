//! Where the elements of a memref are.

use gyre_ir_core::affine::AffineMap;
use gyre_ir_core::attrs::{AttrKind, StridedLayout};
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Context, Ir, Op, Result, Value};
use gyre_shapes::{dynamic_count, product};

/// The type of a value that its op declares to be a ranked memref.
///
/// # Panics
/// If it is of another type.
#[inline]
pub fn memref_type(ir: &Ir, value: Value) -> &MemRefType {
    value.ty(ir).get(ir).expect("the value is a ranked memref")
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
        Some(layout) => {
            layout.get(cx).cloned().or_else(|| layout.get::<AffineMap>(cx)?.strided_layout())
        }
    }
}

/// Whether a layout is the identity map, as none is, and `strided<[1]>` and `strided<[]>` are.
pub fn has_identity_layout(cx: &Context, ty: &MemRefType) -> bool {
    let is_identity = |layout: &StridedLayout| {
        layout.offset == Extent::Static(0) && matches!(layout.strides[..], [] | [Extent::Static(1)])
    };
    ty.layout.is_none_or(|layout| layout.get(cx).is_some_and(is_identity))
}

/// As [`strides`], for an op that needs them.
///
/// # Errors
/// If the layout has no strides.
pub fn strided(ir: &Ir, op: Op, ty: &MemRefType) -> Result<StridedLayout> {
    strides(ir, ty).ok_or_else(|| op.error(ir, "needs a memref whose layout has strides"))
}

/// Whether neighbours in the last dimension are known to be neighbours in memory.
pub fn has_unit_last_stride(cx: &Context, ty: &MemRefType) -> bool {
    let is_unit = |all: StridedLayout| all.strides.last().is_none_or(|&at| at == Extent::Static(1));
    ty.layout.is_none() || strides(cx, ty).is_some_and(is_unit)
}

/// How many values the layout of a memref needs at run time.
pub fn symbol_count(cx: &Context, ty: &MemRefType) -> usize {
    match ty.layout.map(|layout| layout.kind(cx)) {
        Some(AttrKind::Strided(StridedLayout { strides, offset })) => {
            dynamic_count(strides) + dynamic_count(&[*offset])
        }
        Some(AttrKind::AffineMap(map)) => map.symbols as usize,
        _ => 0,
    }
}
