//! What each op means to the interpreter, and the parts that other dialects reuse.
//!
//! The arithmetic is that of the folds.

mod cast;
mod combine;
mod float;
mod integer;

use gyre_interpreter::{Assembler, Semantics, Sink, Storage};
use gyre_ir_core::Result;

pub use self::cast::{convert, resize};
pub use self::combine::{combine, combine_numbers, multiply_add, number_register};
pub use self::float::{floats, fused_multiply_add};
use crate::{Constant, Select};

/// Adds the meaning of each op.
pub fn define(semantics: &mut Semantics) {
    semantics.define(|asm, op: Constant| asm.constant(*op, op.value(asm))).define(select);
    integer::define(semantics);
    float::define(semantics);
    cast::define(semantics);
}

/// What is not chosen may be poison.
fn select(asm: &mut Assembler, op: Select) -> Result {
    let condition = asm.lanes(op.condition(asm));
    let arms = [op.false_value(asm), op.true_value(asm)];
    match asm.storage(op.result(asm)) {
        Storage::Lanes(result) => {
            let arms = arms.map(|arm| asm.lanes(arm));
            asm.step(move |m| {
                for (lane, register) in result.iter().enumerate() {
                    let choice = m[condition.at(lane.min(condition.len() - 1))];
                    m[register] = m[arms[choice.bits as usize].at(lane)].depending_on(choice);
                }
                Ok(())
            });
        }
        Storage::View(result) => {
            let arms = arms.map(|arm| asm.view(arm));
            asm.step(move |m| {
                let choice = m.defined(condition.at(0), Sink::Address)?;
                m.set_view(result, m.view(arms[choice as usize]));
                Ok(())
            });
        }
    }
    Ok(())
}
