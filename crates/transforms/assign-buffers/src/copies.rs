//! Explicit copies of tensors.

use gyre_bufferization::MaterializeInDestination;
use gyre_elemental::{Emitter, Graph};
use gyre_ir_core::{Builder, Value};
use gyre_linalg::element_type;
use gyre_tensor::Cast;

/// An empty tensor with the type and the sizes of a ranked one. The sizes are those that the tensor
/// was first created with, so that the host can bound them within a parallel loop.
pub(crate) fn new_like(graph: &Graph, b: &mut Builder, tensor: Value) -> Value {
    let (shape, ty) = (graph.shape(b, tensor), tensor.ty(b));
    let (element, at, loc) = (element_type(b, ty), b.at, b.loc);
    let empty = Emitter::new(graph, b.builder(at, loc)).empty_tensor(&shape, element);
    if empty.ty(b) == ty { empty } else { Cast::build(b, empty, ty) }
}

/// The elements of a tensor, in the buffer of another.
pub(crate) fn copy_into(b: &mut Builder, tensor: Value, destination: Value) -> Value {
    let ty = destination.ty(b);
    MaterializeInDestination::create(b, tensor, destination, Some(ty)).result(b)
}
