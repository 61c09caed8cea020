//! What wide vectors become.
//!
//! The first line of each file in `cases/` is its pipeline.

use gyre_dialect_testing::Tester;
use gyre_ir_core::interfaces::RegionBranch;
use gyre_ir_core::types::constraints::ANY;
use gyre_ir_core::{Dialect, Type, ops};

ops! {
    /// Half of each lane.
    Halve = "toy.halve"(input: ANY) -> (result = input).pure().elementwise();

    /// Runs its body some number of times.
    Repeat = "toy.repeat"(count = Type::INDEX, inits: [ANY]) -> (outputs: [ANY]) regions(body)
        .implements(&RegionBranch::REPEAT).forwards("inits");

    /// Ends the body.
    Next = "toy.next"(values: [ANY]).terminator().forwards("values");
}

static TOY: Dialect = Dialect::new("toy", &[OPS]);

#[test]
fn cases() {
    let tester = Tester::new(&[
        gyre_arith::register,
        gyre_math::register,
        gyre_func::register,
        gyre_scf::register,
        gyre_memref::register,
        gyre_vector::register,
        |registry| _ = registry.add(&TOY),
    ]);
    insta::glob!("cases/*.mlir", |path| insta::assert_snapshot!(
        tester.run_file(&[&gyre_unroll_vectors::UNROLL_VECTORS, &gyre_passes::CANONICALIZE], path)
    ));
}
