//! The IR that each pass makes. What it computes is tested in the workspace's tests.
//!
//! A case is named after the dialect whose pass it is for.

use gyre_ir_core::{Context, Program, Registry, Source};
use gyre_passes::Catalog;

#[test]
fn each_pass_lowers_its_dialect() {
    let dialects = [
        gyre_arith::register,
        gyre_func::register,
        gyre_memref::register,
        gyre_spirv_dialect::register,
    ];
    let cx = Context::new(dialects.into_iter().fold(Registry::new(), Registry::with));
    let catalog = Catalog { passes: gyre_arith_to_spirv::PASSES, registry: cx.registry() };
    insta::glob!("cases/*.mlir", |path| {
        let dialect = path.file_prefix().unwrap().display();
        let pipeline =
            catalog.parse(&format!("builtin.module(convert-{dialect}-to-spirv)")).unwrap();
        let source = Source::new("case.mlir", std::fs::read_to_string(path).unwrap());
        let mut program = Program::read(&cx, &source, Default::default()).unwrap();
        pipeline.run(&mut program, &()).unwrap();
        insta::assert_snapshot!(program.to_string());
    });
}
