//! What each op means to the interpreter. A tensor and a memref never share their buffer.

use gyre_interpreter::{
    Assembler, Lane, Layout, Lifetime, MistakeKind, Semantics, Sharing, Sink, View,
};
use gyre_ir_core::types::Extent;
use gyre_ir_core::{Op, Result, Value};
use gyre_shapes::shape_of;
use gyre_tensor::interpret::{allocate, give};

use crate::*;

/// Adds the meaning of each op.
pub fn define(s: &mut Semantics) {
    s.define_plain::<ToBuffer>(copy_to_buffer).define_plain::<CloneBuffer>(copy_to_buffer);
    s.define_plain::<DeallocTensor>(|_, _| {}).define(materialize).define(dealloc);
    s.define(|asm, op: ToTensor| copy_to_tensor(asm, *op, op.buffer(asm)));
    s.define(|asm, op: AllocTensor| match op.copy(asm) {
        Some(original) => copy_to_tensor(asm, *op, original),
        None => allocate(asm, *op, op.sizes(asm.ir())),
    });
}

fn copy_to_tensor(asm: &mut Assembler, op: Op, source: Value) -> Result {
    let source = asm.view(source);
    give(asm, op, move |m| m.tensor_from(&m.view(source)))
}

/// The buffer is dense, unless its type states other strides or another offset.
fn copy_to_buffer(asm: &mut Assembler, op: Op) {
    let (source, result) = (asm.view(op.operands(asm)[0]), asm.view(op.result(asm)));
    let (ty, shape) = (op.result(asm).ty(asm), shape_of(asm, op.result(asm)));
    asm.step(move |m| {
        let source = m.view(source);
        let mut layout = Layout::dense(source.sizes());
        if let Some(cause) = layout.disagreement(m.context(), ty) {
            let dims = shape.iter().zip(source.sizes());
            let dynamic = dims.filter(|(extent, _)| **extent == Extent::Dynamic);
            let sizes = Vec::from_iter(dynamic.map(|(_, &size)| size));
            layout = Layout::of_type(m.context(), ty, &sizes, &[]).ok_or_else(|| {
                let message = format_args!("can't give a buffer of its type: {cause}");
                m.mistake(MistakeKind::OutOfBounds, message)
            })?;
        }
        let buffer = m.allocate(source.element(), layout, Sharing::Program, Lifetime::Manual)?;
        m.copy(&source, &buffer)?;
        m.set_view(result, buffer);
        Ok(())
    });
}

fn materialize(asm: &mut Assembler, op: MaterializeInDestination) -> Result {
    let (dest, output) = (op.dest(asm), op.output(asm));
    if let Some(output) = output {
        asm.copy_tensor(dest, output);
    }
    let (input, target) = (asm.view(op.input(asm)), asm.view(output.unwrap_or(dest)));
    asm.step(move |m| m.copy(&m.view(input), &m.view(target)));
    Ok(())
}

fn dealloc(asm: &mut Assembler, op: Dealloc) -> Result {
    let ir = asm.ir();
    let [memrefs, retained] = [op.memrefs(ir), op.retained(ir)]
        .map(|values| Vec::from_iter(values.iter().map(|&value| asm.view(value))));
    let conditions = asm.scalars(op.conditions(ir));
    let results = asm.scalars(&Vec::from_iter(op.results(ir)));
    let shares_any = |view: &View, others: &[View]| others.iter().any(|it| it.shares_buffer(view));
    asm.step(move |m| {
        let mut owned = Vec::new();
        for (&memref, &condition) in memrefs.iter().zip(&conditions) {
            if m.defined(condition, Sink::Branch)? != 0 && !shares_any(&m.view(memref), &owned) {
                owned.push(m.view(memref));
            }
        }
        let retained = Vec::from_iter(retained.iter().map(|&memref| m.view(memref)));
        for (view, &result) in retained.iter().zip(&results) {
            m[result] = Lane::new(shares_any(view, &owned).into());
        }
        owned.iter().filter(|view| !shares_any(view, &retained)).try_for_each(|view| m.free(view))
    });
    Ok(())
}
