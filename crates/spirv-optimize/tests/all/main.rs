//! Each pass on small modules. The package `gyre-tests` executes what the optimizer makes.

use gyre_dialect_testing::Tester;
use gyre_spirv_optimize::PASSES;

/// Each file is named after a pass.
#[test]
fn passes() {
    let tester = Tester::new(&[gyre_spirv_canonicalize::register]);
    insta::glob!("../cases", "*.mlir", |path| {
        let pass = format!("spirv.module({})", path.file_stem().unwrap().display());
        insta::assert_snapshot!(tester.run(PASSES, &pass, &std::fs::read_to_string(path).unwrap()));
    });
}
