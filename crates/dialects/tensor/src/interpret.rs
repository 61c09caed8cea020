//! What each op means to the interpreter.

use gyre_interpreter::{Assembler, Layout, Machine, Outcome, Points, Semantics, Sink, View};
use gyre_ir_core::{Op, Result, Value};
use gyre_shapes::interpret::{cast, dim, rank};

use crate::*;

/// Adds the meaning of each op.
pub fn define(s: &mut Semantics) {
    s.define(extract).define(insert);
    s.define(|asm, op: Empty| create(asm, *op, op.sizes(asm.ir()), |_, _| Ok(())));
    s.define(|asm, op: Splat| {
        let value = asm.lanes(op.value(asm));
        create(asm, *op, op.sizes(asm.ir()), move |m, tensor| m.fill(tensor, value))
    });
    s.define(|asm, op: FromElements| {
        let elements = Vec::from_iter(op.elements(asm).iter().map(|&value| asm.lanes(value)));
        create(asm, *op, &[], move |m, tensor| {
            let mut places = Points::of(tensor.sizes()).zip(&elements);
            places.try_for_each(|(indices, &element)| m.store(tensor, &indices, element))
        })
    });
    s.define_plain::<Cast>(cast).define_plain::<Dim>(dim).define_plain::<Rank>(rank);
}

fn create(
    asm: &mut Assembler,
    op: Op,
    sizes: &[Value],
    fill: impl Fn(&mut Machine, &View) -> Outcome + Send + Sync + 'static,
) -> Result {
    let value = op.result(asm);
    let (ty, element, result) = (value.ty(asm), asm.element(value), asm.view(value));
    let sizes = asm.scalars(sizes);
    asm.step(move |m| {
        let layout = Layout::of_type(m.context(), ty, &m.indices(&sizes, Sink::Size)?, &[]);
        let tensor = m.allocate_tensor(element, &layout.expect("the tensor has a rank").sizes)?;
        fill(m, &tensor)?;
        m.set_view(result, tensor);
        Ok(())
    });
    Ok(())
}

fn extract(asm: &mut Assembler, op: Extract) -> Result {
    asm.load(op.tensor(asm), asm.scalars(op.indices(asm)), op.result(asm));
    Ok(())
}

fn insert(asm: &mut Assembler, op: Insert) -> Result {
    asm.copy_tensor(op.tensor(asm), op.result(asm));
    asm.store(op.result(asm), asm.scalars(op.indices(asm)), op.value(asm));
    Ok(())
}
