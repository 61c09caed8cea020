//! Getting and releasing memory.

use gyre_interpreter::{
    Assembler, Layout, Lifetime, MemoryKey, MistakeKind, Semantics, Sharing, Sink,
};
use gyre_ir_core::{Attr, Op, Result, Value, ensure};

use crate::layout::{memref_type, strided};
use crate::*;

pub(super) fn define(s: &mut Semantics) {
    s.define(|asm, op: Allocation| {
        let ir = asm.ir();
        let lifetime = if op.is::<Alloca>(ir) { Lifetime::Automatic } else { Lifetime::Manual };
        allocate(asm, *op, [op.dynamic_sizes(ir), op.symbols(ir)], lifetime)
    });
    s.define(|asm, op: Dealloc| {
        free(asm, op.memref(asm));
        Ok(())
    });
    s.define(|asm, op: AllocaScope| {
        let results = Vec::from_iter(op.results(asm));
        asm.scope(|asm| asm.region_yielding(op.body(asm), &results))
    });
    s.define(reallocate).define(get_global).include::<Global>().include::<AllocaScopeReturn>();
}

/// Adds a step that makes an op's first result a new buffer, from its dynamic sizes and its
/// symbols. In a kernel, the threads of a block get one buffer together if its memory space says
/// so.
///
/// # Errors
/// If its layout has no strides.
pub fn allocate(asm: &mut Assembler, op: Op, dynamic: [&[Value]; 2], lifetime: Lifetime) -> Result {
    let (ir, memref) = (asm.ir(), op.result(asm));
    strided(ir, op, memref_type(ir, memref))?;
    let is_of_block = asm.sharing(memref_type(ir, memref).memory_space) == Some(Sharing::Block);
    let (ty, element, result) = (memref.ty(ir), asm.element(memref), asm.view(memref));
    let [sizes, symbols] = dynamic.map(|values| asm.scalars(values));
    let key = MemoryKey::of(op);
    asm.step(move |m| {
        let (sizes, symbols) = (m.indices(&sizes, Sink::Size)?, m.indices(&symbols, Sink::Size)?);
        let Some(layout) = Layout::of_type(m.context(), ty, &sizes, &symbols) else {
            return Err(m.mistake(MistakeKind::Resources, "has a layout that overflows"));
        };
        let view = match m.thread_id() {
            Some(_) if is_of_block => m.memory(key, Sharing::Block, |m, sharing| {
                m.allocate(element, layout, sharing, lifetime)
            }),
            Some(_) => m.allocate(element, layout, Sharing::Thread, lifetime),
            None => m.allocate(element, layout, Sharing::Program, lifetime),
        };
        m.set_view(result, view?);
        Ok(())
    });
    if lifetime == Lifetime::Automatic && !is_of_block {
        asm.keep_local(result);
    }
    Ok(())
}

/// Adds a step that frees the buffer of a memref.
pub fn free(asm: &mut Assembler, memref: Value) {
    let memref = asm.view(memref);
    asm.step(move |m| m.free(&m.view(memref)));
}

fn reallocate(asm: &mut Assembler, op: Realloc) -> Result {
    allocate(asm, *op, [op.size(asm).as_slice(), &[]], Lifetime::Manual)?;
    let (old, new) = (asm.view(op.input(asm)), asm.view(op.result(asm)));
    asm.step(move |m| {
        let (old, new) = (m.view(old), m.view(new));
        let kept = Layout::dense(&[old.sizes()[0].min(new.sizes()[0])]);
        m.copy(&old.with_layout(kept.clone()), &new.with_layout(kept))?;
        m.free(&old)
    });
    Ok(())
}

fn get_global(asm: &mut Assembler, op: GetGlobal) -> Result {
    let ir = asm.ir();
    let global: Global = asm.lookup(*op, op.global(ir))?;
    let memref = op.result(ir);
    let sharing = asm.sharing(memref_type(ir, memref).memory_space).unwrap_or(Sharing::Program);
    let is_here = global.initial_value(ir).is_some() || sharing != Sharing::Program;
    ensure!(ir, op, is_here, "uses @{}, which is defined elsewhere", op.global(ir).as_str(ir));

    let contents = global.initial_value(ir).filter(|&value| value != Attr::UNIT);
    let lifetime = if global.constant(ir) { Lifetime::Constant } else { Lifetime::Static };
    let create = asm.initialized_memory(*global, memref.ty(ir), contents, lifetime)?;
    // All threads can share what none of them writes.
    let sharing = if global.constant(ir) { Sharing::Program } else { sharing };
    let (key, result) = (MemoryKey::of(*global), asm.view(memref));
    asm.step(move |m| {
        let view = m.memory(key, sharing, &create)?;
        m.set_view(result, view);
        Ok(())
    });
    Ok(())
}
