//! The folds and canonicalization patterns of `tensor`.

mod elements;
mod reshapes;
mod sizes;
mod slices;

use gyre_ir_core::types::{Shape, TensorType};
use gyre_ir_core::{Ir, Registry, Type, Value};

pub(crate) fn register(r: &mut Registry) {
    elements::register(r);
    sizes::register(r);
    slices::register(r);
    reshapes::register(r);
}

/// The type of a ranked tensor with another shape.
fn with_shape(ir: &Ir, tensor: Value, shape: Shape) -> Option<Type> {
    Some(ir.ty(TensorType { shape, ..*tensor.ty(ir).get::<TensorType>(ir)? }))
}
