//! The IR that the passes make. What it computes is tested in the workspace's tests.

use gyre_convert_to_spirv::{EVERYTHING, GPU};
use gyre_dialect_testing::Tester;
use gyre_gpu_to_spirv::{ATTACH_TARGET, TO_BINARY};

/// The first line of each case names its passes.
#[test]
fn cases() {
    let tester = Tester::new(&[
        gyre_arith::register,
        gyre_func::register,
        gyre_memref::register,
        gyre_scf::register,
        gyre_vector::register,
        gyre_gpu::register,
        gyre_spirv_dialect::register,
    ]);
    let passes = [&GPU, &ATTACH_TARGET, &EVERYTHING, &TO_BINARY];
    insta::glob!("cases/*.mlir", |path| insta::assert_snapshot!(tester.run_file(&passes, path)));
}
