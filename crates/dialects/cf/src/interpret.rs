//! What each op means to the interpreter.

use gyre_interpreter::{Assembler, MistakeKind, Semantics, Sink};
use gyre_ir_core::{Block, Ir, Op, Result, Value};

use crate::{Assert, Br, CondBr, Switch};

/// Adds the meaning of each op.
pub fn define(semantics: &mut Semantics) {
    semantics.define(assert).define(switch).define(branch_on_condition);
    semantics.define(|asm, op: Br| {
        asm.go_to(successor(asm.ir(), *op, 0));
        Ok(())
    });
}

fn successor(ir: &Ir, op: Op, index: usize) -> (Block, &[Value]) {
    op.successors(ir).nth(index).expect("the op has its successors")
}

fn assert(asm: &mut Assembler, op: Assert) -> Result {
    let (condition, message) = (asm.scalar(op.condition(asm)), op.message(asm));
    asm.step(move |m| {
        if m.defined(condition, Sink::Branch)? == 0 {
            let message = message.as_str(m.context());
            return Err(m.mistake(MistakeKind::FailedAssertion, format_args!("fails: {message}")));
        }
        Ok(())
    });
    Ok(())
}

fn branch_on_condition(asm: &mut Assembler, op: CondBr) -> Result {
    let (ir, otherwise) = (asm.ir(), asm.label());
    asm.jump_unless(asm.scalar(op.condition(ir)), otherwise);
    asm.go_to(successor(ir, *op, 0));
    asm.place(otherwise);
    asm.go_to(successor(ir, *op, 1));
    Ok(())
}

fn switch(asm: &mut Assembler, op: Switch) -> Result {
    let ir = asm.ir();
    let arms = asm.switch(op.flag(ir), op.values(ir).map(|value| value.unsigned()));
    asm.go_to(successor(ir, *op, 0));
    for (arm, case) in arms.into_iter().zip(op.cases(ir)) {
        asm.place(arm);
        asm.go_to(case);
    }
    Ok(())
}
