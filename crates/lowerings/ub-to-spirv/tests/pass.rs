//! The IR that the pass makes.

use gyre_dialect_testing::Tester;

#[test]
fn the_pass_lowers_its_dialect() {
    let tester =
        Tester::new(&[gyre_ub::register, gyre_func::register, gyre_spirv_dialect::register]);
    let text = "func.func @f() { cf.br ^next  ^next: %x = ub.poison : index  ub.unreachable }";
    let lowered = tester.run(&[&gyre_ub_to_spirv::PASS], "convert-ub-to-spirv", text);
    assert!(lowered.contains("spirv.Undef : i32\n    spirv.Unreachable"), "{lowered}");
}
