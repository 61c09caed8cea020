//! The kernels that launches become.
//!
//! The first line of each file in `cases/` is its pipeline.

use gyre_dialect_testing::Tester;
use gyre_outline_kernels::{Outliner, replace_launches};
use gyre_passes::{PassDef, pass};

static OUTLINE: PassDef = PassDef::new("outline", "Outline each gpu.launch", |_, _| {
    pass(|ir, root| {
        let mut outliner = Outliner::new(ir, root);
        let mut outlined = Vec::new();
        for launch in Vec::from_iter(root.walk(ir).filter_map(|op| op.get(ir))) {
            outlined.push(outliner.outline(ir, launch)?);
        }
        replace_launches(ir, outlined);
        Ok(())
    })
});

#[test]
fn cases() {
    let tester = Tester::new(&[
        gyre_arith::register,
        gyre_func::register,
        gyre_memref::register,
        gyre_gpu::register,
    ]);
    insta::glob!("cases/*.mlir", |path| insta::assert_snapshot!(
        tester.run_file(&[&OUTLINE], path)
    ));
}
