//! What each op means to the interpreter.

use gyre_interpreter::{Assembler, Cause, MistakeKind, Semantics, Storage};
use gyre_ir_core::Result;
use gyre_ir_core::types::TensorType;

use crate::{Poison, Unreachable};

/// Adds the meaning of each op.
pub fn define(semantics: &mut Semantics) {
    semantics.define(poison).define(|asm, _: Unreachable| {
        asm.step(|m| Err(m.mistake(MistakeKind::UndefinedBehavior, "is reached")));
        Ok(())
    });
}

/// A poison tensor is one that nothing has written, and a poison memref has no elements.
fn poison(asm: &mut Assembler, op: Poison) -> Result {
    let value = op.result(asm);
    match asm.storage(value) {
        Storage::Lanes(result) => asm.step(move |m| {
            let lane = m.poison(Cause::Placeholder, "gives poison");
            result.iter().for_each(|register| m[register] = lane);
            Ok(())
        }),
        Storage::View(result) => {
            let (ty, element) = (value.ty(asm), asm.element(value));
            let shape = ty.shape(asm).unwrap_or_default();
            let known =
                shape.iter().map(|size| size.as_static().filter(|_| ty.is::<TensorType>(asm)));
            let sizes = Vec::from_iter(known.map(|size| size.unwrap_or(0)));
            asm.step(move |m| {
                let view = m.allocate_tensor(element, &sizes)?;
                m.set_view(result, view);
                Ok(())
            });
        }
    }
    Ok(())
}
