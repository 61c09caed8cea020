//! Syntax and verifiers.

use gyre_dialect_testing::Tester;

fn tester() -> Tester {
    Tester::new(&[gyre_func::register, gyre_bufferization::register])
}

#[test]
fn every_op_reads_back() {
    tester().check_syntax(&[&gyre_bufferization::DIALECT], include_str!("cases/syntax.mlir"));
}

#[test]
fn invalid_ops_are_refused() {
    insta::assert_snapshot!(tester().refusals(include_str!("cases/invalid.mlir")));
}
