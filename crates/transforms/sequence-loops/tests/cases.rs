//! What parallel loops become.
//!
//! The first line of each file in `cases/` is its pipeline.

use gyre_dialect_testing::Tester;
use gyre_ir_core::interfaces::{Iterations, LoopLike, LoopRange};
use gyre_ir_core::{Dialect, Type, ops};

ops! {
    /// Runs its body for each index below a count, in any order.
    Each = "toy.each"(count = Type::INDEX) regions(body).implements(&EACH);

    /// Ends the body.
    End = "toy.end"().terminator();
}

static EACH: LoopLike = LoopLike {
    iterations: Iterations::Parallel,
    induction_variables: |ir, op| op.regions(ir)[0].entry(ir).unwrap().args(ir),
    ranges: |b, op| {
        let [lower, step] = [0, 1].map(|number| gyre_arith::Constant::index(b, number));
        Some(vec![LoopRange { lower, upper: op.operands(b)[0], step }])
    },
};

static TOY: Dialect = Dialect::new("toy", &[OPS]);

#[test]
fn cases() {
    let tester = Tester::new(&[
        gyre_arith::register,
        gyre_func::register,
        gyre_scf::register,
        gyre_memref::register,
        |registry| _ = registry.add(&TOY),
    ]);
    insta::glob!("cases/*.mlir", |path| insta::assert_snapshot!(
        tester.run_file(&[&gyre_sequence_loops::SEQUENCE_LOOPS], path)
    ));
}
