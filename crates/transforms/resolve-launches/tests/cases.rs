//! What kernels learn from their launches.
//!
//! The first line of each file in `cases/` is its pipeline.

use gyre_dialect_testing::Tester;
use gyre_passes::{PassDef, pass};
use gyre_resolve_launches::{Conventions, erase_launches, resolve_launches};

static RESOLVE: PassDef = PassDef::new("resolve", "Resolve and erase the launches", |_, _| {
    pass(|ir, root| {
        resolve_launches(ir, root, Conventions::default())?;
        erase_launches(ir, root);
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
        tester.run_file(&[&RESOLVE], path)
    ));
}
