//! Which calls are inlined, and which are refused.
//!
//! The first line of each file in `cases/` is its pipeline.

use gyre_dialect_testing::Tester;

#[test]
fn cases() {
    let tester = Tester::new(&[
        gyre_arith::register,
        gyre_func::register,
        gyre_memref::register,
        gyre_gpu::register,
    ]);
    insta::glob!("cases/*.mlir", |path| insta::assert_snapshot!(
        tester.run_file(&[&gyre_inline_functions::INLINE_FUNCTIONS], path)
    ));
}
