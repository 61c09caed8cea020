//! Syntax, verifiers, what named ops stand for, and canonical forms.

use std::fmt::Write;

use gyre_dialect_testing::Tester;
use gyre_ir_core::{DeclaredOp, OpView, Unit};
use gyre_linalg::{DIALECT, IteratorType, Structured};

fn tester() -> Tester {
    Tester::new(&[
        gyre_arith::register,
        gyre_func::register,
        gyre_math::register,
        gyre_tensor::register,
        gyre_linalg::register,
    ])
}

#[test]
fn every_op_reads_back() {
    tester().check_syntax(&[&DIALECT], include_str!("cases/syntax.mlir"));
}

#[test]
fn loops_maps_and_bodies() {
    let Unit { ir, root } = tester().read(include_str!("cases/syntax.mlir")).unwrap().into_unit();
    let mut out = String::new();
    for op in root.walk(&ir).filter_map(|op| Structured::of(&ir, op)) {
        let letter = |iterator| if iterator == IteratorType::Parallel { 'p' } else { 'r' };
        let loops = String::from_iter(op.iterator_types(&ir).into_iter().map(letter));
        _ = write!(out, "{} {loops}", op.name(&ir));
        for map in op.indexing_maps(&ir) {
            _ = write!(out, " {}", map.to_string().split_once(" -> ").unwrap().1);
        }
        let body = Vec::from_iter(op.body(&ir).ops(&ir).map(|inner| inner.name(&ir)));
        _ = writeln!(out, "\n  {}", body.join(" "));
    }
    insta::assert_snapshot!(out);
}

#[test]
fn the_view_lists_the_kinds_that_it_matches() {
    for kind in DIALECT.kinds() {
        assert_eq!(Structured::KINDS.contains(&kind), Structured::matches(kind), "{kind:?}");
    }
}

#[test]
fn invalid_ops_are_refused() {
    insta::assert_snapshot!(tester().refusals(include_str!("cases/invalid.mlir")));
}

#[test]
fn canonical_forms() {
    insta::assert_snapshot!(tester().canonicalize(include_str!("cases/canonicalize.mlir")));
}
