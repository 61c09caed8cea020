//! The formulas that ops on tensors become.
//!
//! The first line of each file in `cases/` is its pipeline.

use gyre_dialect_testing::Tester;

#[test]
fn cases() {
    let tester = Tester::new(&[
        gyre_affine::register,
        gyre_arith::register,
        gyre_bufferization::register,
        gyre_cf::register,
        gyre_func::register,
        gyre_linalg::register,
        gyre_math::register,
        gyre_memref::register,
        gyre_scf::register,
        gyre_tensor::register,
        gyre_ub::register,
    ]);
    let passes = [&gyre_generalize::FLATTEN_FUNCTIONS, &gyre_generalize::GENERALIZE];
    insta::glob!("cases/*.mlir", |path| insta::assert_snapshot!(tester.run_file(&passes, path)));
}
