//! The IR that the passes make. What it computes is tested in the workspace's tests.

use gyre_gpu_to_spirv::{ATTACH_TARGET, CONVERT_ALL, PASS, TO_BINARY};
use gyre_ir_core::{Context, Program, Registry, Source};
use gyre_passes::Catalog;

/// The first line of each case names its passes.
#[test]
fn cases() {
    let dialects = [
        gyre_arith::register,
        gyre_func::register,
        gyre_memref::register,
        gyre_scf::register,
        gyre_vector::register,
        gyre_gpu::register,
        gyre_spirv_dialect::register,
    ];
    let cx = Context::new(dialects.into_iter().fold(Registry::new(), Registry::with));
    let passes = [&PASS, &ATTACH_TARGET, &CONVERT_ALL, &TO_BINARY];
    let catalog = Catalog { passes: &passes, registry: cx.registry() };
    insta::glob!("cases/*.mlir", |path| {
        let text = std::fs::read_to_string(path).unwrap();
        let pipeline = text.lines().next().and_then(|line| line.strip_prefix("// ")).unwrap();
        let pipeline = catalog.parse(&format!("builtin.module({pipeline})")).unwrap();
        let source = Source::new("case.mlir", text);
        let mut program = Program::read(&cx, &source, Default::default()).unwrap();
        insta::assert_snapshot!(match pipeline.run(&mut program, &()) {
            Ok(()) => program.verify().map(|()| program.to_string()).unwrap(),
            Err(errors) => errors.render(&source),
        });
    });
}
