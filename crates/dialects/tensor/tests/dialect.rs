//! Syntax, verifiers and canonical forms.

use gyre_dialect_testing::Tester;

fn tester() -> Tester {
    Tester::new(&[
        gyre_arith::register,
        gyre_func::register,
        gyre_scf::register,
        gyre_tensor::register,
    ])
}

#[test]
fn every_op_reads_back() {
    tester().check_syntax(&[&gyre_tensor::DIALECT], include_str!("cases/syntax.mlir"));
}

#[test]
fn invalid_ops_are_refused() {
    insta::assert_snapshot!(tester().refusals(include_str!("cases/invalid.mlir")));
}

#[test]
fn canonical_forms() {
    insta::assert_snapshot!(tester().canonicalize(include_str!("cases/canonicalize.mlir")));
}
