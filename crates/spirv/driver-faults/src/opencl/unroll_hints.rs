//! Dropping the hint to unroll a loop.
//!
//! A loop with barriers and this hint gives wrong results. LLVM unrolls small loops unasked.

use gyre_ir_core::{Ir, Op, OpView};
use gyre_spirv_dialect::enums::LoopControl;
use gyre_spirv_dialect::ops::Loop;

use crate::driver::Driver;
use crate::fault::{Fault, Workaround};

pub(crate) static FAULT: Fault = Fault {
    name: "hints to unroll",
    drivers: &[Driver::Pocl],
    workaround: Workaround::EachOp {
        kinds: &[&[Loop::KIND]],
        is_affected: |_, _| true,
        apply: drop_hint,
    },
};

fn drop_hint(ir: &mut Ir, op: Op) {
    let op = Loop::assume(op);
    op.set_control(ir, op.control(ir).difference(LoopControl::UNROLL));
}

#[test]
fn the_hint_goes() {
    let ops = r#"
        spirv.func @f(%again: i1) "None" {
          spirv.mlir.loop control(Unroll) {
            spirv.Branch ^header
          ^header:
            spirv.BranchConditional %again, ^body, ^merge
          ^body:
            spirv.Branch ^header
          ^merge:
            spirv.mlir.merge
          }
          spirv.Return
        }
    "#;
    insta::assert_snapshot!(crate::testing::avoid(&FAULT, ops));
}
