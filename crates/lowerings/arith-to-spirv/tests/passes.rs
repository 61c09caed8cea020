//! The IR that the pass makes. What it computes is tested in the workspace's tests.

use gyre_dialect_testing::Tester;

#[test]
fn the_pass_lowers_its_dialect() {
    let tester =
        Tester::new(&[gyre_arith::register, gyre_func::register, gyre_spirv_dialect::register]);
    insta::glob!("cases/*.mlir", |path| {
        let text = std::fs::read_to_string(path).unwrap();
        let lowered = tester.run(&[&gyre_arith_to_spirv::PASS], "convert-arith-to-spirv", &text);
        insta::assert_snapshot!(lowered);
    });
}
