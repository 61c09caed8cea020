//! What narrow floats become on a target that has none. The kernel tests check the numbers.
//!
//! The first line of each file in `cases/` is its pipeline.

use gyre_dialect_testing::Tester;
use gyre_ir_core::types::constraints::ANY;
use gyre_ir_core::{Dialect, ops};
use gyre_passes::{PassDef, pass};

static EMULATE: PassDef = PassDef::new("emulate", "Emulate each narrow float", |_, _| {
    pass(|ir, root| {
        gyre_emulate_floats::emulate_floats(ir, root, &|_, _| Err("uses a narrow float".into()))
    })
});

ops! {
    /// Whether a float is a whole number.
    IsWhole = "toy.is_whole"(input: ANY) -> (result: ANY).pure().elementwise();
}

static TOY: Dialect = Dialect::new("toy", &[OPS]);

#[test]
fn cases() {
    let tester = Tester::new(&[
        gyre_arith::register,
        gyre_math::register,
        gyre_func::register,
        gyre_memref::register,
        |registry| _ = registry.add(&TOY),
    ]);
    insta::glob!("cases/*.mlir", |path| insta::assert_snapshot!(
        tester.run_file(&[&EMULATE, &gyre_passes::CANONICALIZE], path)
    ));
}
