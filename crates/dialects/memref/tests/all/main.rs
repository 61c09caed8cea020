//! Syntax, verifiers and canonical forms.

use gyre_dialect_testing::Tester;

fn tester() -> Tester {
    Tester::new(&[gyre_arith::register, gyre_func::register, gyre_memref::register])
}

#[test]
fn every_op_reads_back() {
    tester().check_syntax(&[&gyre_memref::DIALECT], include_str!("../cases/syntax.mlir"));
}

#[test]
fn invalid_ops_are_refused() {
    insta::assert_snapshot!(tester().refusals(include_str!("../cases/invalid.mlir")));
}

#[test]
fn canonical_forms() {
    insta::assert_snapshot!(tester().canonicalize(include_str!("../cases/canonicalize.mlir")));
}

#[test]
fn a_unit_stride_is_the_identity_layout_and_empty_memrefs_have_any_strides() {
    let text = "!row = memref<6xi8, strided<[1]>>
    func.func @f(%row: !row, %empty: memref<8x0xi8>, %i: index) {
      %a = memref.expand_shape %row [[0, 1]] output_shape [2, 3] : !row into memref<2x3xi8>
      %b = memref.expand_shape %row [[0, 1]] output_shape [2, 3]
        : !row into memref<2x3xi8, strided<[3, 1]>>
      %c = memref.collapse_shape %row [[0]] : !row into memref<6xi8>
      %d = memref.view %row[%i][] : !row to memref<i16>
      %e = memref.subview %empty[%i, %i] [2, 0] [1, 1]
        : memref<8x0xi8> to memref<2x0xi8, strided<[?, 1], offset: ?>>
      return
    }";
    assert!(!tester().canonicalize(text).to_string().contains("memref."));
}
