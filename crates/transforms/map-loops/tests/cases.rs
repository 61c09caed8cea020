//! What the host's parallel loops become.
//!
//! The first line of each file in `cases/` is its pipeline.

use gyre_dialect_testing::Tester;

#[test]
fn cases() {
    let tester = Tester::new(&[
        gyre_affine::register,
        gyre_arith::register,
        gyre_func::register,
        gyre_gpu::register,
        gyre_memref::register,
        gyre_scf::register,
        gyre_vector::register,
    ]);
    insta::glob!("cases/*.mlir", |path| insta::assert_snapshot!(
        tester.run_file(&[&gyre_map_loops::MAP_PARALLEL_LOOPS], path)
    ));
}
