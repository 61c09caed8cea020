//! Gives each tensor of a [generalized](gyre_generalize) function a buffer.
//!
//! Each buffer has one owner at a time. An op that updates a tensor takes its buffer if nothing
//! needs the old value later, and a copy otherwise. A buffer is freed after its last use.
//!
//! A tensor argument becomes a memref that is never written. A result is a new buffer, which the
//! caller owns. A constant becomes a `memref.global`.

mod boundary;
mod convert;
mod copies;
mod in_kernels;
mod in_place;
mod ownership;

use gyre_generalize::{has_tensors_or_linalg, tensor_functions};
use gyre_ir_core::{Ir, Op, Result, Value};
use gyre_passes::{PassDef, pass};

use self::boundary::Globals;

/// `--assign-buffers`.
pub static ASSIGN_BUFFERS: PassDef = PassDef::new(
    "assign-buffers",
    "Replace the tensors of generalized functions by memrefs, in place after a last use",
    |_, _| pass(assign_buffers),
)
.only_if(has_tensors_or_linalg);

/// Replaces the tensors of the host's functions in `root` by memrefs.
///
/// # Errors
/// If an op on tensors has no lowering, or a tensor has an encoding.
pub fn assign_buffers(ir: &mut Ir, root: Op) -> Result {
    let mut globals = Globals::default();
    for function in tensor_functions(ir, root) {
        boundary::convert_signature(ir, function)?;
        let in_place = in_place::find(ir, *function);
        ownership::make_explicit(ir, *function, &in_place)?;
        let constants = globals.add_constants(ir, *function);
        convert::to_memrefs(ir, *function, in_place, constants)?;
        gyre_elemental::erase_dead_ops(ir, *function);
    }
    Ok(())
}

/// The tensor that a value is a cast of, through any number of casts. Both have one buffer.
fn root_of(ir: &Ir, mut tensor: Value) -> Value {
    while let Some(cast) = tensor.defined_by::<gyre_tensor::Cast>(ir) {
        tensor = cast.input(ir);
    }
    tensor
}
