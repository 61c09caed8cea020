//! Arithmetic on sizes, strides and offsets that may be unknown.

use gyre_ir_core::types::{Extent, Shape};
use gyre_ir_core::{Ir, Value};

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

/// The sum of two extents, which is unknown if it doesn't fit.
pub fn sum(a: Extent, b: Extent) -> Extent {
    let both = a.as_static().zip(b.as_static());
    both.and_then(|(a, b)| a.checked_add(b)).map_or(Extent::Dynamic, Extent::Static)
}

/// Whether two extents can be equal at run time.
pub fn may_agree(a: Extent, b: Extent) -> bool {
    a == b || a == Extent::Dynamic || b == Extent::Dynamic
}

/// Whether two lists of extents can be equal at run time.
pub fn may_all_agree(a: &[Extent], b: &[Extent]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| may_agree(a, b))
}

/// How many of some extents are left to run time.
pub fn dynamic_count(extents: &[Extent]) -> usize {
    extents.iter().filter(|&&extent| extent == Extent::Dynamic).count()
}

/// The shape of a value's type. A scalar has no dimensions, and neither has an unranked array.
pub fn shape_of(ir: &Ir, value: Value) -> Shape {
    value.ty(ir).shape(ir).unwrap_or_default()
}

/// What is known of an extent that must equal each of two.
pub fn most_known(a: Extent, b: Extent) -> Extent {
    if a == Extent::Dynamic { b } else { a }
}

/// Whether a shape states every size that another does.
pub fn is_as_known(shape: &[Extent], other: &[Extent]) -> bool {
    shape.len() == other.len()
        && shape.iter().zip(other).all(|(&a, &b)| b == a || b == Extent::Dynamic)
}
