//! Making the exit of a nested loop seem to depend on the invocation.
//!
//! PoCL puts barriers of its own into a loop that all invocations run alike, and may then take the
//! wrong side of a branch around it.

use gyre_ir_core::{Ir, Op, OpView, Type};
use gyre_spirv_dialect::enums::{AddressingModel, BuiltIn};
use gyre_spirv_dialect::ops::*;

use crate::built_ins::Coordinates;
use crate::driver::Driver;
use crate::fault::{Fault, Workaround};

pub(crate) static FAULT: Fault = Fault {
    name: "branches around uniform loops",
    drivers: &[Driver::Pocl],
    workaround: Workaround::WholeModule { kinds: &[&[Loop::KIND]], apply: work_around },
};

fn work_around(ir: &mut Ir, module: Module, loops: &[Op]) {
    let is_nested = |op: &&Op| op.parent(ir).is_some_and(|parent| !parent.is::<Func>(ir));
    let nested = Vec::from_iter(loops.iter().filter(is_nested));
    if nested.is_empty() {
        return;
    }
    let is_wide = module.addressing_model(ir) == AddressingModel::Physical64;
    let size_type = if is_wide { Type::I64 } else { Type::I32 };
    let local_ids = Coordinates::of(ir, module, BuiltIn::LocalInvocationId, size_type);
    for &op in nested {
        hide_uniformity(ir, Loop::assume(op), local_ids);
    }
}

fn hide_uniformity(ir: &mut Ir, op: Loop, local_ids: Coordinates) {
    let merge = op.merge_block(ir);
    let ends = op.body(ir).blocks(ir).filter_map(|block| block.last(ir)?.get(ir));
    let leaves =
        |it: &BranchConditional| [it.on_true(ir), it.on_false(ir)].map(Some).contains(&merge);
    for exit in Vec::from_iter(ends.filter(leaves)) {
        let b = &mut ir.builder_before(*exit);
        let id = local_ids.load_x(b);
        let impossible = Constant::integer(b, id.ty(b), i32::MAX.into());
        let never = IEqual::build(b, id, impossible);
        let condition = exit.condition(b);
        let disguised = LogicalNotEqual::build(b, condition, never);
        ir.set_operand(*exit, 0, disguised);
    }
}

#[test]
fn a_loop_in_a_branch_reads_the_id() {
    let ops = r#"
        spirv.func @f(%again: i1) "None" {
          spirv.mlir.selection {
            spirv.BranchConditional %again, ^then, ^end
          ^then:
            spirv.mlir.loop {
              spirv.Branch ^header
            ^header:
              spirv.BranchConditional %again, ^body, ^merge
            ^body:
              spirv.Branch ^header
            ^merge:
              spirv.mlir.merge
            }
            spirv.Branch ^end
          ^end:
            spirv.mlir.merge
          }
          spirv.Return
        }
    "#;
    insta::assert_snapshot!(crate::testing::avoid(&FAULT, ops));
}
