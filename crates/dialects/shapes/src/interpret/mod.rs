//! The meanings that ops on memrefs, tensors and vectors share.

mod affine;
mod layouts;

use gyre_interpreter::{Assembler, Lane, MistakeKind, Register, Sink};
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Op, Value};

pub use self::affine::*;
pub use self::layouts::*;
use crate::Mixed;

/// Whether the sizes that an op states for an array are compared with those that it has. Kernels
/// have memrefs, so for those it is left to the checks.
fn compares_sizes(asm: &Assembler, array: Value) -> bool {
    asm.is_checked() || !is_memref(asm, array.ty(asm))
}

/// The register of each number in a list.
pub fn registers(asm: &mut Assembler, list: &[Mixed]) -> Vec<Register> {
    let register = |number: &Mixed| match *number {
        Mixed::Static(known) => asm.constant_index(known),
        Mixed::Dynamic(value) => asm.scalar(value),
    };
    list.iter().map(register).collect()
}

/// An op that gives the size of a dimension, from an array and an index.
pub fn dim(asm: &mut Assembler, op: Op) {
    let (array, dim) = (asm.view(op.operands(asm)[0]), asm.scalar(op.operands(asm)[1]));
    let result = asm.scalar(op.result(asm));
    asm.step(move |m| {
        let (array, dim) = (m.view(array), m.defined(dim, Sink::Address)?);
        let Some(&size) = array.sizes().get(dim as usize) else {
            let (dim, rank) = (dim.cast_signed(), array.sizes().len());
            let message = format_args!("asks for dimension {dim}, and the rank is {rank}");
            return Err(m.mistake(MistakeKind::OutOfBounds, message));
        };
        m[result] = Lane::index(size);
        Ok(())
    });
}

/// An op that gives the rank of an array.
pub fn rank(asm: &mut Assembler, op: Op) {
    let (array, result) = (asm.view(op.operands(asm)[0]), asm.scalar(op.result(asm)));
    asm.step(move |m| {
        m[result] = Lane::new(m.view(array).sizes().len() as u64);
        Ok(())
    });
}

/// An op that gives an array another type, which must be true of it.
pub fn cast(asm: &mut Assembler, op: Op) {
    let (input, result) = (asm.view(op.operands(asm)[0]), asm.view(op.result(asm)));
    let ty = op.result(asm).ty(asm);
    let rank = ty.shape(asm).map(|shape| shape.len());
    let is_strict = compares_sizes(asm, op.result(asm));
    asm.step(move |m| {
        let view = m.view(input);
        let must_look = is_strict || rank.is_some_and(|rank| rank != view.sizes().len());
        if must_look && let Some(cause) = view.layout().disagreement(m.context(), ty) {
            let message = format_args!("gives a type that isn't true: {cause}");
            return Err(m.mistake(MistakeKind::OutOfBounds, message));
        }
        m.set_view(result, view);
        Ok(())
    });
}
