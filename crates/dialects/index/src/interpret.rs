//! What each op means to the interpreter.

use gyre_arith::interpret::resize;
use gyre_interpreter::{Lane, Semantics};
use gyre_ir_core::Int;

use crate::*;

/// Adds the meaning of each op.
pub fn define(s: &mut Semantics) {
    rules::associative_ops(s);
    rules::other_binary_ops(s);
    resize::<CastS>(s, Int::sext);
    resize::<CastU>(s, Int::zext);
    s.define(|asm, op: Cmp| {
        let predicate = op.predicate(asm);
        asm.lanewise([op.lhs(asm), op.rhs(asm)], op.result(asm), move |[a, b], _| {
            Ok(predicate.holds(a.int(), b.int()))
        });
        Ok(())
    });
    s.define(|asm, op: SizeOf| {
        let result = asm.scalar(op.result(asm));
        asm.step(move |m| {
            m[result] = Lane::index(if m.thread_id().is_some() { 32 } else { 64 });
            Ok(())
        });
        Ok(())
    });
    s.define(|asm, op: Constant| {
        asm.constant_lanes(op.result(asm), [op.value(asm).cast_unsigned()]);
        Ok(())
    });
    s.define(|asm, op: BoolConstant| {
        asm.constant_lanes(op.result(asm), [op.value(asm).into()]);
        Ok(())
    });
}
