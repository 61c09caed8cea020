//! Computing `sin`, `cos` and `tan` lane by lane.
//!
//! A large angle in one lane spoils the small ones in the others.

use gyre_ir_core::{Ir, Op, Type};
use gyre_spirv_dialect::ops::cl;

use super::lanes::{is_plain_on_vectors, scalarize};
use crate::driver::Driver;
use crate::fault::{Fault, Workaround};

pub(crate) static FAULT: Fault = Fault {
    name: "large angles in vectors",
    drivers: &[Driver::Pocl],
    workaround: Workaround::EachOp {
        kinds: &[&[cl::Cos::KIND, cl::Sin::KIND, cl::Tan::KIND]],
        is_affected,
        apply: scalarize,
    },
};

/// Vectors of `f16` are [widened](super::half_functions) first.
fn is_affected(ir: &Ir, op: Op) -> bool {
    is_plain_on_vectors(ir, op) && op.result(ir).ty(ir).scalar(ir) != Type::F16
}

#[test]
fn each_lane_has_its_own_call() {
    let ops = r#"
        spirv.func @f(%x: vector<2xf32>) -> vector<2xf32> "None" {
          %r = spirv.CL.sin %x : vector<2xf32>
          spirv.ReturnValue %r : vector<2xf32>
        }
    "#;
    insta::assert_snapshot!(crate::testing::avoid(&FAULT, ops));
}
