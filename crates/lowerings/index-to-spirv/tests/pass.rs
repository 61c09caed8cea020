//! The IR that the pass makes. What it computes is tested in the workspace's tests.

use gyre_dialect_testing::Tester;

#[test]
fn the_pass_lowers_its_dialect() {
    let tester = Tester::new(&[
        gyre_arith::register,
        gyre_func::register,
        gyre_index::register,
        gyre_spirv_dialect::register,
    ]);
    let lowered = tester.run(
        &[&gyre_index_to_spirv::PASS],
        "convert-index-to-spirv",
        include_str!("index.mlir"),
    );
    insta::assert_snapshot!(lowered);
}
