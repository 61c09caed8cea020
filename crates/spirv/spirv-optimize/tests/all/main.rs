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

#[test]
fn a_loop_of_one_trip_goes_however_long_it_is() {
    let step = |n: usize| format!("%v{} = spirv.IMul %v{n}, %x : i32\n", n + 1);
    let text = format!(
        r#"spirv.module Logical GLSL450 {{ spirv.func @long(%x: i32) -> i32 "None" {{
          %c0 = spirv.Constant 0 : i32
          %c1 = spirv.Constant 1 : i32
          %r = spirv.mlir.loop -> i32 {{
            spirv.Branch ^header(%c0, %x : i32, i32)
          ^header(%i: i32, %v0: i32):
            %more = spirv.SLessThan %i, %c1 : i32
            spirv.BranchConditional %more, ^body, ^merge
          ^body:
            {}
            %after = spirv.IAdd %i, %c1 : i32
            spirv.Branch ^header(%after, %v200 : i32, i32)
          ^merge:
            spirv.mlir.merge %v0 : i32
          }}
          spirv.ReturnValue %r : i32
        }} }}"#,
        String::from_iter((0..200).map(step))
    );
    let tester = Tester::new(&[gyre_spirv_canonicalize::register]);
    let result = tester.run(PASSES, "spirv.module(spirv-simplify-control-flow)", &text);
    assert_eq!((result.matches("spirv.IMul").count(), result.contains("loop")), (200, false));
}
