//! Converting vectors from and to `f16` lane by lane.
//!
//! A conversion of a vector becomes a call, and the library of a device without `cl_khr_fp16` lacks
//! `f16`, though LLVM computes with it.

use gyre_ir_core::{DeclaredOp, Ir, Op};
use gyre_spirv_dialect::ops::{FConvert, FloatToInteger, IntegerToFloat};

use super::lanes::{has_halves, is_plain_on_vectors, scalarize};
use crate::driver::Driver;
use crate::fault::{Fault, Workaround};

pub(crate) static FAULT: Fault = Fault {
    name: "conversions of vectors of f16",
    drivers: &[Driver::Pocl],
    workaround: Workaround::EachOp {
        kinds: &[FloatToInteger::KINDS, IntegerToFloat::KINDS, &[FConvert::KIND]],
        is_affected,
        apply: scalarize,
    },
};

fn is_affected(ir: &Ir, op: Op) -> bool {
    is_plain_on_vectors(ir, op) && has_halves(ir, op)
}

#[test]
fn each_lane_is_converted() {
    let ops = r#"
        spirv.func @f(%x: vector<2xf16>) -> vector<2xf32> "None" {
          %r = spirv.FConvert %x : vector<2xf16> to vector<2xf32>
          spirv.ReturnValue %r : vector<2xf32>
        }
    "#;
    insta::assert_snapshot!(crate::testing::avoid(&FAULT, ops));
}
