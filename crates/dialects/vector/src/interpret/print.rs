//! `vector.print`, as MLIR's runtime prints.

use gyre_interpreter::{Assembler, Format, Points, Sink, printf};
use gyre_ir_core::Result;
use gyre_ir_core::types::VectorType;

use super::shape;
use crate::{Print, Punctuation};

pub(super) fn print(asm: &mut Assembler, op: Print) -> Result {
    let ending = match (op.text(asm), op.punctuation(asm)) {
        (Some(text), _) => text.as_str(asm),
        (None, Punctuation::None) => "",
        (None, Punctuation::Newline) => "\n",
        (None, Punctuation::Comma) => ", ",
        (None, Punctuation::Open) => "( ",
        (None, Punctuation::Close) => " )",
    };
    let ending = ending.to_owned();
    let Some(value) = op.value(asm) else {
        asm.step(move |m| m.print(&ending));
        return Ok(());
    };
    let (lanes, format, mut sizes) = (asm.lanes(value), asm.format(value), shape(asm, value));
    if sizes.is_empty() && value.ty(asm).is::<VectorType>(asm) {
        sizes.push(1);
    }
    asm.step(move |m| {
        let mut text = String::new();
        for (at, register) in Points::of(&sizes).zip(lanes.iter()) {
            if format == Format::Index {
                m.whole_index(register, Sink::Print)?;
            }
            let opened = at.iter().rev().take_while(|&&index| index == 0).count();
            let closed = at.iter().zip(&sizes).rev().take_while(|(at, size)| *at + 1 == **size);
            text += if text.is_empty() { "" } else { ", " };
            text += &"( ".repeat(opened);
            text += &printf::plain(format.scalar(m.defined(register, Sink::Print)?));
            text += &" )".repeat(closed.count());
        }
        m.print(text + &ending)
    });
    Ok(())
}
