//! The `affine` dialect.

use gyre_memref::affine::DIALECT;

use crate::tester;

#[test]
fn every_op_reads_back() {
    tester().check_syntax(&[&DIALECT], include_str!("../cases/affine.mlir"));
}

#[test]
fn invalid_ops_are_refused() {
    insta::assert_snapshot!(tester().refusals(include_str!("../cases/affine-invalid.mlir")));
}
