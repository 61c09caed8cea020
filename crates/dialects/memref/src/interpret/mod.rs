//! What each op means to the interpreter, and the parts that other dialects reuse.

mod allocation;
mod views;

use gyre_interpreter::{Assembler, Datum, Semantics, Sink};
use gyre_ir_core::{Result, Value};
use gyre_shapes::interpret::{dim, rank};

pub use self::allocation::{allocate, free};
use crate::*;

/// Adds the meaning of each op.
pub fn define(s: &mut Semantics) {
    allocation::define(s);
    views::define(s);
    s.define_plain::<Dim>(dim).define_plain::<Rank>(rank);
    s.define_plain::<Prefetch>(|_, _| {});
    s.define(atomic_update).define(generic_atomic_update).include::<AtomicYield>();
    s.define(|asm, op: Load| {
        asm.load(op.memref(asm), asm.scalars(op.indices(asm)), op.result(asm));
        Ok(())
    });
    s.define(|asm, op: Store| {
        asm.store(op.memref(asm), asm.scalars(op.indices(asm)), op.value(asm));
        Ok(())
    });
    s.define(|asm, op: CopyElements| {
        copy(asm, op.source(asm), op.target(asm));
        Ok(())
    });
}

/// Adds a step that writes each element of one memref to another.
pub fn copy(asm: &mut Assembler, source: Value, target: Value) {
    let (source, target) = (asm.view(source), asm.view(target));
    asm.step(move |m| {
        let (source, target) = (m.view(source), m.view(target));
        m.require_no_overlap(&source, &target)?;
        m.copy(&source, &target)
    });
}

fn atomic_update(asm: &mut Assembler, op: AtomicRmw) -> Result {
    let (memref, indices) = (asm.view(op.memref(asm)), asm.scalars(op.indices(asm)));
    let (value, result) = (asm.scalar(op.value(asm)), asm.scalar(op.result(asm)));
    let (kind, format) = (op.operation(asm), asm.format(op.value(asm)));
    asm.step(move |m| {
        let (memref, indices) = (m.view(memref), m.indices(&indices, Sink::Address)?);
        let place = m.locate(&memref, &indices)?;
        m[result] = m.update(place, |m, old| Ok(kind.apply(m, format, old, m[value])))?;
        Ok(())
    });
    Ok(())
}

fn generic_atomic_update(asm: &mut Assembler, op: GenericAtomicRmw) -> Result {
    let ir = asm.ir();
    let (memref, indices) = (asm.view(op.memref(ir)), asm.scalars(op.indices(ir)));
    let parameters = op.body(ir).entry(ir).expect("the op has a body").args(ir);
    let body = asm.outline(op.body(ir), parameters, |_| Ok(()))?;
    let result = asm.scalar(op.result(ir));
    asm.step(move |m| {
        let (memref, indices) = (m.view(memref), m.indices(&indices, Sink::Address)?);
        let place = m.locate(&memref, &indices)?;
        m[result] = m.update(place, |m, old| {
            let args = body.arguments(m, [Datum::from(old)]);
            Ok(m.call(body.routine, args)?[0].lanes()[0])
        })?;
        Ok(())
    });
    Ok(())
}
