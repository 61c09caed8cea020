//! What each op means to the interpreter.

mod nest;
mod pack;
mod softmax;

use gyre_interpreter::{Assembler, Semantics};
use gyre_ir_core::types::{Extent, Shape};
use gyre_ir_core::{Op, Value};

use crate::*;

/// Adds the meaning of each op.
pub fn define(s: &mut Semantics) {
    s.define(nest::assemble);
    // The op around an index sets it.
    s.define_plain::<Index>(|_, _| {}).include::<Yield>();
    s.define(softmax::assemble).define(pack::pack).define(pack::unpack);
}

/// What an op writes: its memrefs, or else its results, which start as its tensors.
fn targets(asm: &mut Assembler, op: Op) -> Vec<Value> {
    let ir = asm.ir();
    for (init, result) in op.tied_results(ir) {
        asm.copy_tensor(init, result);
    }
    if op.results(ir).is_empty() { op.destinations(ir).to_vec() } else { op.results(ir).collect() }
}

fn static_shape(sizes: &[i64]) -> Shape {
    sizes.iter().copied().map(Extent::Static).collect()
}
