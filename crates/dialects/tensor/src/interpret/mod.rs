//! What each op means to the interpreter, and the parts that other dialects reuse.

mod create;
mod rearrange;

use gyre_interpreter::{Assembler, Layout, Machine, MistakeKind, Outcome, Semantics, Sink, View};
use gyre_ir_core::{Op, Result, Value};
use gyre_shapes::interpret::{cast, dim, rank};

use crate::*;

/// Adds the meaning of each op.
pub fn define(s: &mut Semantics) {
    create::define(s);
    rearrange::define(s);
    s.define_plain::<Cast>(cast).define_plain::<Dim>(dim).define_plain::<Rank>(rank);
    s.define(|asm, op: Extract| {
        asm.load(op.tensor(asm), asm.scalars(op.indices(asm)), op.result(asm));
        Ok(())
    });
    s.define(|asm, op: Insert| {
        asm.copy_tensor(op.tensor(asm), op.result(asm));
        asm.store(op.result(asm), asm.scalars(op.indices(asm)), op.value(asm));
        Ok(())
    });
}

/// Adds a step that gives an op's result a tensor, which must have the shape that its type states.
///
/// # Errors
/// None. It has the type of a meaning.
pub fn give(
    asm: &mut Assembler,
    op: Op,
    tensor: impl Fn(&mut Machine) -> Outcome<View> + Send + Sync + 'static,
) -> Result {
    let (ty, result) = (op.result(asm).ty(asm), asm.view(op.result(asm)));
    asm.step(move |m| {
        let tensor = tensor(m)?;
        if let Some(cause) = tensor.layout().disagreement(m.context(), ty) {
            let message = format_args!("gives a type that isn't true: {cause}");
            return Err(m.mistake(MistakeKind::OutOfBounds, message));
        }
        m.set_view(result, tensor);
        Ok(())
    });
    Ok(())
}

/// Adds a step that gives an op's result undefined elements, from a value for each dynamic size.
///
/// # Errors
/// As [`give`].
pub fn allocate(asm: &mut Assembler, op: Op, sizes: &[Value]) -> Result {
    let (ty, element) = (op.result(asm).ty(asm), asm.element(op.result(asm)));
    let sizes = asm.scalars(sizes);
    give(asm, op, move |m| {
        let layout = Layout::of_type(m.context(), ty, &m.indices(&sizes, Sink::Size)?, &[]);
        m.allocate_tensor(element, &layout.unwrap_or_default().sizes)
    })
}
