//! Giving each dynamic index into an invocation's own array a value of its own.
//!
//! Mesa 22.3 may keep an index in one register with a phi that it is passed to, and read that
//! register after the phi has changed. The clamp is a form that it can't fold back into the index.

use gyre_ir_core::{Ir, Op, Type, Value};
use gyre_spirv_dialect::enums::StorageClass::{Function, Private};
use gyre_spirv_dialect::ops::{AccessChain, Constant, gl};
use gyre_spirv_dialect::types;

use crate::driver::Driver;
use crate::fault::{Fault, Workaround};

pub(crate) static FAULT: Fault = Fault {
    name: "stale indices into private arrays",
    drivers: &[Driver::Lavapipe],
    workaround: Workaround::EachOp { kinds: &[&[AccessChain::KIND]], is_affected, apply: clamp },
};

fn is_constant(ir: &Ir, index: Value) -> bool {
    index.defined_by::<Constant>(ir).is_some()
}

fn is_affected(ir: &Ir, op: Op) -> bool {
    op.get::<AccessChain>(ir).is_some_and(|chain| {
        matches!(types::storage_class(ir, chain.base(ir).ty(ir)), Some(Function | Private))
            && !chain.indices(ir).iter().all(|&index| is_constant(ir, index))
    })
}

fn clamp(ir: &mut Ir, op: Op) {
    let chain = op.get::<AccessChain>(ir).expect("the op is affected");
    let mut indices = chain.indices(ir).to_vec();
    for position in 0..indices.len() {
        let index = indices[position];
        let outer = AccessChain::result_type(ir, chain.base(ir).ty(ir), &indices[..position]);
        let array = outer.and_then(|pointer| types::pointee(ir, pointer));
        if let Some(len) = array.and_then(|array| types::member_count(ir, array))
            && index.ty(ir) == Type::I32
            && !is_constant(ir, index)
        {
            let b = &mut ir.builder_before(op);
            let last = Constant::integer(b, Type::I32, i64::from(len) - 1);
            let magnitude = gl::SAbs::build(b, index);
            indices[position] = gl::UMin::build(b, magnitude, last);
        }
    }
    ir.set_operand_group(op, 1, &indices);
}

#[test]
fn a_dynamic_index_is_clamped() {
    let ops = r#"
        spirv.func @f(%i: i32) "None" {
          %array = spirv.Variable : !spirv.ptr<!spirv.array<4 x f32>, Function>
          %element = spirv.AccessChain %array[%i]
            : !spirv.ptr<!spirv.array<4 x f32>, Function>, i32 -> !spirv.ptr<f32, Function>
          spirv.Return
        }
    "#;
    insta::assert_snapshot!(crate::testing::avoid(&FAULT, ops));
}
