//! The IR that the passes make. What it computes is tested in the workspace's tests.

use gyre_convert_to_spirv::VECTOR;
use gyre_dialect_testing::Tester;

/// The first line of each case names its passes.
#[test]
fn cases() {
    let tester = Tester::new(&[
        gyre_arith::register,
        gyre_func::register,
        gyre_memref::register,
        gyre_vector::register,
        gyre_spirv_dialect::register,
    ]);
    insta::glob!("cases/*.mlir", |path| insta::assert_snapshot!(tester.run_file(&[&VECTOR], path)));
}
