//! What each op means to the interpreter.
//!
//! The host waits for each op, so a token stands for nothing, and it can use the device's memory.

mod collective;
mod ids;
mod launch;
mod matrix;

use gyre_interpreter::{
    Assembler, Format, Lifetime, MistakeKind, Semantics, Sharing, Sink, printf,
};
use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::{Result, ensure};
use gyre_memref::interpret::{allocate, copy, free};

use crate::*;

/// Adds the meaning of each op.
pub fn define(s: &mut Semantics) {
    s.define_types(|cx, ty| ty.is::<TokenType>(cx).then_some(0));
    s.define_memory_spaces(|cx, space| {
        Some(match AddressSpace::decode(cx, space)? {
            AddressSpace::Global => Sharing::Program,
            AddressSpace::Workgroup => Sharing::Block,
            AddressSpace::Private => Sharing::Thread,
        })
    });
    collective::define(s);
    ids::define(s);
    launch::define(s);
    matrix::define(s);

    s.define(print);
    s.define(|_, _: Wait| Ok(())).define(|_, _: Registration| Ok(()));
    s.define(|_, _: SetDefaultDevice| Ok(()));
    s.define(|asm, op: Alloc| {
        allocate(asm, *op, [op.dynamic_sizes(asm.ir()), op.symbols(asm.ir())], Lifetime::Manual)
    });
    s.define(|asm, op: Dealloc| {
        free(asm, op.memref(asm));
        Ok(())
    });
    s.define(|asm, op: Memcpy| {
        copy(asm, op.source(asm), op.target(asm));
        Ok(())
    });
    s.define(|asm, op: Memset| {
        let has_numbers = Format::of(asm, op.value(asm).ty(asm)).is_some();
        ensure!(asm, op, has_numbers, "can only be interpreted with numbers");
        let (target, value) = (asm.view(op.target(asm)), asm.lanes(op.value(asm)));
        asm.step(move |m| m.fill(&m.view(target), value));
        Ok(())
    });
}

fn print(asm: &mut Assembler, op: Printf) -> Result {
    let text = op.format(asm).as_str(asm).to_owned();
    let args = Vec::from_iter(op.args(asm).iter().map(|&arg| (asm.scalar(arg), asm.format(arg))));
    asm.step(move |m| {
        let mut values = Vec::new();
        for &(register, format) in &args {
            if format == Format::Index {
                m.whole_index(register, Sink::Print)?;
            }
            values.push(format.scalar(m.defined(register, Sink::Print)?));
        }
        match printf::format(&text, &values) {
            Ok(line) => m.print(line),
            Err(error) => Err(m.mistake(MistakeKind::UndefinedBehavior, error)),
        }
    });
    Ok(())
}
