//! What each op means to the interpreter.

use gyre_interpreter::Semantics;

use crate::*;

/// Adds the meaning of each op.
pub fn define(s: &mut Semantics) {
    s.define(|asm, op: Func| asm.region_yielding(op.body(asm), &[]));
    s.define(|asm, op: Return| {
        asm.return_values(op.values(asm.ir()));
        Ok(())
    });
    s.define(|asm, op: Call| {
        let callee = asm.lookup(*op, op.callee(asm))?;
        asm.call(*op, callee, op.args(asm.ir()))
    });
    s.define(|asm, op: CallIndirect| {
        asm.call_indirect(*op, op.callee(asm), op.args(asm.ir()));
        Ok(())
    });
    s.define(|asm, op: Constant| {
        let function = asm.lookup(*op, op.value(asm))?;
        let routine = asm.routine(*op, function)?;
        asm.constant_lanes(op.result(asm), [routine.bits()]);
        Ok(())
    });
}
