//! The IR that each pass makes. What it computes is tested in the workspace's tests.
//!
//! A case is named after the dialect whose pass it is for.

use gyre_dialect_testing::Tester;

#[test]
fn each_pass_lowers_its_dialect() {
    let tester = Tester::new(&[
        gyre_arith::register,
        gyre_func::register,
        gyre_math::register,
        gyre_index::register,
        gyre_complex::register,
        gyre_tensor::register,
        gyre_memref::register,
        gyre_spirv_dialect::register,
    ]);
    let passes = [gyre_arith_to_spirv::PASSES, &[&gyre_convert_to_spirv::TENSOR]].concat();
    insta::glob!("cases/*.mlir", |path| {
        let pass = format!("convert-{}-to-spirv", path.file_prefix().unwrap().display());
        let text = std::fs::read_to_string(path).unwrap();
        insta::assert_snapshot!(tester.run(&passes, &pass, &text));
    });
}
