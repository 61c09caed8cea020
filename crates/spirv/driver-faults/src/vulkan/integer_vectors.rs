//! Doing some ops on vectors of integers lane by lane, as a GPU does anyway.
//!
//! Where a divisor is selected from two vectors and one has a zero in any lane, NVIDIA's driver
//! takes the other in every lane. With lanes of 64 bits, it also fuses a conversion wrongly with
//! the op before it.

use gyre_ir_core::{DeclaredOp, Ir, Op, Type};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types;

use crate::driver::Driver;
use crate::fault::{Fault, Workaround};

pub(crate) static FAULT: Fault = Fault {
    name: "divisions and conversions of vectors",
    drivers: &[Driver::Nvidia],
    workaround: Workaround::EachOp {
        kinds: &[
            &[SDiv::KIND, UDiv::KIND],
            IntegerRemainder::KINDS,
            IntegerToFloat::KINDS,
            FloatToInteger::KINDS,
            &[gl::SAbs::KIND],
        ],
        is_affected,
        apply: scalarize,
    },
};

fn is_affected(ir: &Ir, op: Op) -> bool {
    if !types::is_vector(ir, op.result(ir).ty(ir)) {
        return false;
    }
    let is_division = op.operands(ir).len() == 2;
    let mut types = op.operand_types(ir).chain(op.results(ir).types(ir));
    types.any(|ty| ty.scalar(ir) == Type::I64)
        || is_division && op.operands(ir)[1].defined_by::<Constant>(ir).is_none()
}

fn scalarize(ir: &mut Ir, op: Op) {
    let vectors = op.operands(ir).to_vec();
    let ty = op.result(ir).ty(ir);
    let scalar = [ty.scalar(ir)];
    let b = &mut ir.builder_before(op);
    let mut lanes = Vec::new();
    for lane in 0..types::lanes(b, ty) as i32 {
        let operands =
            Vec::from_iter(vectors.iter().map(|&it| CompositeExtract::at(b, it, &[lane])));
        let new = b.rebuild_with(op, &operands, &scalar);
        lanes.push(new.result(b));
    }
    let result = CompositeConstruct::build(b, &lanes, ty);
    ir.replace_op(op, &[result]);
}

#[test]
fn only_a_constant_divisor_stays_a_vector() {
    let ops = r#"
        spirv.func @f(%x: vector<2xi32>, %y: vector<2xi32>) -> vector<2xi32> "None" {
          %known = spirv.Constant dense<[3, 5]> : vector<2xi32>
          %part = spirv.UDiv %x, %known : vector<2xi32>
          %r = spirv.UDiv %part, %y : vector<2xi32>
          spirv.ReturnValue %r : vector<2xi32>
        }
    "#;
    insta::assert_snapshot!(crate::testing::avoid(&FAULT, ops));
}
