//! What the ops of `affine` become.
//!
//! The first line of each file in `cases/` is its pipeline.

use gyre_dialect_testing::Tester;

#[test]
fn cases() {
    let tester = Tester::new(&[
        gyre_arith::register,
        gyre_func::register,
        gyre_scf::register,
        gyre_memref::register,
        gyre_vector::register,
        gyre_affine::register,
    ]);
    insta::glob!("cases/*.mlir", |path| insta::assert_snapshot!(
        tester.run_file(&[&gyre_lower_affine::LOWER_AFFINE], path)
    ));
}
