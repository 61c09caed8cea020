//! The IR that each pass makes. What it computes is tested in the workspace's tests.
//!
//! A case is named after the dialect whose pass it is for.

use gyre_arith_to_spirv::PASSES;
use gyre_dialect_testing::Tester;

#[test]
fn each_pass_lowers_its_dialect() {
    let tester = Tester::new(&[
        gyre_arith::register,
        gyre_func::register,
        gyre_memref::register,
        gyre_spirv_dialect::register,
    ]);
    insta::glob!("cases/*.mlir", |path| {
        let pass = format!("convert-{}-to-spirv", path.file_prefix().unwrap().display());
        insta::assert_snapshot!(tester.run(PASSES, &pass, &std::fs::read_to_string(path).unwrap()));
    });
}
