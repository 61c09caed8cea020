//! The bytes of a constant are stored once.

use gyre_ir_core::attrs::{DenseResourceAttr, ElementsAttr};
use gyre_ir_core::parse::Parser;
use gyre_ir_core::{Attr, Program, Unit};

use crate::toy::{Constant, context, read};

fn value(program: &Program) -> Attr {
    let Unit { ir, root } = &program.units()[0];
    root.walk(ir).find_map(|op| op.get::<Constant>(ir)).unwrap().value(ir)
}

#[test]
fn a_resource_and_each_shape_of_it_share_their_bytes() {
    let mut program = read(
        r#"%w = toy.constant dense_resource<w> : tensor<2x2xi8>
           {-# dialect_resources: { builtin: { w: "0x0100000001020304" } } #-}"#,
    );
    let cx = program.units()[0].ir.context().clone();
    let name = value(&program).get::<DenseResourceAttr>(&cx).unwrap().name;
    program.write_out_resources();
    let stored = &program.resources().blob(name).unwrap().data[..];

    let elements = value(&program).get::<ElementsAttr>(&cx).unwrap();
    let ty = |text| Parser::read(&cx, text, Parser::ty).unwrap();
    let flat = elements.with_type(&cx, ty("tensor<2xi16>")).unwrap();
    assert_eq!(Vec::from_iter(flat.stored_bits()), [0x0201, 0x0403]);
    assert!(std::ptr::eq(elements.stored_bytes(), stored));
    assert!(std::ptr::eq(flat.stored_bytes(), stored));
    assert_eq!(elements.with_type(&cx, ty("tensor<3xi8>")), None);
}

#[test]
fn only_equal_elements_are_a_splat() {
    let cx = context();
    let ty = Parser::read(&cx, "tensor<3xi16>", Parser::ty).unwrap();
    let is_splat =
        |bytes: [u8; 6]| ElementsAttr::from_bytes(&cx, ty, bytes.into()).unwrap().is_splat();
    assert!(is_splat([1, 2, 1, 2, 1, 2]));
    assert!(!is_splat([1, 2, 1, 2, 1, 3]) && !is_splat([0, 2, 1, 2, 1, 2]));
}
