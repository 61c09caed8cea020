//! What each op means to the interpreter. A scalable vector has its least size: `vscale` is 1.

mod lanes;
mod memory;
mod print;
mod reduce;

use gyre_interpreter::{Indices, Semantics};
use gyre_ir_core::{Ir, Value};

pub use self::print::{printed, printed_shape};
use crate::types::dims_of;

/// Adds the meaning of each op.
pub fn define(semantics: &mut Semantics) {
    lanes::define(semantics);
    memory::define(semantics);
    reduce::define(semantics);
    semantics.define(print::print);
}

/// The sizes of a vector. A scalar has none.
fn shape(ir: &Ir, value: Value) -> Indices {
    dims_of(ir, value.ty(ir)).iter().map(|dim| dim.size.cast_signed()).collect()
}

/// The row-major number of the lane at some indices.
fn lane_at(shape: &[i64], indices: impl IntoIterator<Item = i64>) -> usize {
    shape.iter().zip(indices).fold(0, |lane, (size, index)| lane * size + index) as usize
}
