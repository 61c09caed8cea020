//! The ops that compute each element of a new tensor.

use gyre_interpreter::{Assembler, Indices, Next, Points, Register, Semantics, Sink};
use gyre_ir_core::{Op, Result};
use gyre_shapes::interpret::registers;

use super::{allocate, give};
use crate::*;

pub(super) fn define(s: &mut Semantics) {
    s.define(splat).define(from_elements).define(generate).define(pad).include::<Yield>();
    s.define(|asm, op: Empty| allocate(asm, *op, op.sizes(asm.ir())));
}

fn splat(asm: &mut Assembler, op: Splat) -> Result {
    allocate(asm, *op, op.sizes(asm.ir()))?;
    let (value, result) = (asm.lanes(op.value(asm)), asm.view(op.result(asm)));
    asm.step(move |m| m.fill(&m.view(result), value));
    Ok(())
}

fn from_elements(asm: &mut Assembler, op: FromElements) -> Result {
    allocate(asm, *op, &[])?;
    let elements = Vec::from_iter(op.elements(asm).iter().map(|&value| asm.lanes(value)));
    let result = asm.view(op.result(asm));
    asm.step(move |m| {
        let tensor = m.view(result);
        let mut places = Points::of(tensor.sizes()).zip(&elements);
        places.try_for_each(|(indices, &element)| m.store(&tensor, &indices, element))
    });
    Ok(())
}

/// The registers of the indices that an op's body takes.
fn counters(asm: &Assembler, op: Op) -> Vec<Register> {
    asm.scalars(op.regions(asm)[0].entry(asm).expect("the op has a body").args(asm))
}

/// Adds the steps of an op's body, and stores what it yields in the result.
fn compute_element(asm: &mut Assembler, op: Op) -> Result {
    let ir = asm.ir();
    asm.region(op.regions(ir)[0], |asm, end| {
        asm.store(op.result(ir), counters(asm, op), end.operands(ir)[0]);
        Ok(())
    })
}

fn generate(asm: &mut Assembler, op: Generate) -> Result {
    allocate(asm, *op, op.sizes(asm.ir()))?;
    let (result, counters) = (op.generated(asm), counters(asm, *op));
    asm.for_each_index(result, &counters, &mut |asm| compute_element(asm, *op))
}

/// A negative amount drops elements.
fn pad(asm: &mut Assembler, op: Pad) -> Result {
    let ir = asm.ir();
    let (input, result) = (asm.view(op.input(ir)), asm.view(op.padded(ir)));
    let (low, high) = (registers(asm, &op.low_padding(ir)), registers(asm, &op.high_padding(ir)));
    let amounts = [low.clone(), high];
    give(asm, *op, move |m| {
        let input = m.view(input);
        let mut sizes = Indices::from(input.sizes());
        for side in &amounts {
            for (size, amount) in sizes.iter_mut().zip(m.indices(side, Sink::Size)?) {
                *size = size.saturating_add(amount);
            }
        }
        m.allocate_tensor(input.element(), &sizes)
    })?;

    let counters = counters(asm, *op);
    asm.for_each_index(op.padded(ir), &counters, &mut |asm| {
        let (counters, low, done) = (counters.clone(), low.clone(), asm.label());
        asm.branch(move |m| {
            let (input, outer) = (m.view(input), m.indices(&counters, Sink::Address)?);
            let mut inner = outer.clone();
            for ((index, &low), &size) in inner.iter_mut().zip(&low).zip(input.sizes()) {
                *index = index.saturating_sub(m[low].bits.cast_signed());
                if !(0..size).contains(index) {
                    return Ok(Next::CONTINUE);
                }
            }
            m.copy_element(&input, &inner, &m.view(result), &outer)?;
            Ok(Next::jump(done))
        });
        compute_element(asm, *op)?;
        asm.place(done);
        Ok(())
    })
}
