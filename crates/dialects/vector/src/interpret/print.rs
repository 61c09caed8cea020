//! `vector.print`, as MLIR's runtime prints.

use gyre_interpreter::{Assembler, Format, Indices, Points, Scalar, Sink, printf};
use gyre_ir_core::types::VectorType;
use gyre_ir_core::{Ir, Result, Value};

use super::shape;
use crate::{Print, Punctuation};

pub(super) fn print(asm: &mut Assembler, op: Print) -> Result {
    let ending = op.ending(asm).to_owned();
    let Some(value) = op.value(asm) else {
        asm.step(move |m| m.print(&ending));
        return Ok(());
    };
    let (lanes, format, sizes) = (asm.lanes(value), asm.format(value), printed_shape(asm, value));
    asm.step(move |m| {
        let mut numbers = Vec::new();
        for register in lanes.iter() {
            if format == Format::Index {
                m.whole_index(register, Sink::Print)?;
            }
            numbers.push(format.scalar(m.defined(register, Sink::Print)?));
        }
        m.print(printed(&sizes, &numbers) + &ending)
    });
    Ok(())
}

impl Print {
    /// What it writes after its value.
    pub fn ending(self, ir: &Ir) -> &str {
        match (self.text(ir), self.punctuation(ir)) {
            (Some(text), _) => text.as_str(ir),
            (None, Punctuation::None) => "",
            (None, Punctuation::Newline) => "\n",
            (None, Punctuation::Comma) => ", ",
            (None, Punctuation::Open) => "( ",
            (None, Punctuation::Close) => " )",
        }
    }
}

/// The shape in which a [`Print`] writes a value. Only a scalar has no dimension.
pub fn printed_shape(ir: &Ir, value: Value) -> Indices {
    let mut sizes = shape(ir, value);
    if sizes.is_empty() && value.ty(ir).is::<VectorType>(ir) {
        sizes.push(1);
    }
    sizes
}

/// What a [`Print`] writes for the numbers of a [shape](printed_shape).
pub fn printed(sizes: &[i64], numbers: &[Scalar]) -> String {
    let mut text = String::new();
    for (at, &number) in Points::of(sizes).zip(numbers) {
        let opened = at.iter().rev().take_while(|&&index| index == 0).count();
        let closed = at.iter().zip(sizes).rev().take_while(|(at, size)| *at + 1 == **size);
        text += if text.is_empty() { "" } else { ", " };
        text += &"( ".repeat(opened);
        text += &printf::plain(number);
        text += &" )".repeat(closed.count());
    }
    text
}
