//! Syntax, verifiers and canonical forms.

use gyre_dialect_testing::Tester;

fn tester() -> Tester {
    Tester::new(&[gyre_arith::register, gyre_func::register])
}

#[test]
fn every_op_reads_back() {
    tester().check_syntax(&[&gyre_ub::DIALECT], include_str!("cases/syntax.mlir"));
}
