//! The IR that `--convert-scf-to-spirv` makes. What it computes is tested in the workspace's tests.

use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::{Context, Program, Registry, Source};
use gyre_passes::Catalog;

#[test]
fn each_op_becomes_its_construct() {
    let dialects = [
        gyre_arith::register,
        gyre_func::register,
        gyre_scf::register,
        gyre_spirv_dialect::register,
    ];
    let cx = Context::new(dialects.into_iter().fold(Registry::new(), Registry::with));
    let catalog = Catalog { passes: &[&gyre_convert_to_spirv::SCF], registry: cx.registry() };
    let pipeline = catalog.parse("builtin.module(convert-scf-to-spirv)").unwrap();
    insta::glob!("cases/*.mlir", |path| {
        let source = Source::new("case.mlir", std::fs::read_to_string(path).unwrap());
        let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
        let mut program = Program::read(&cx, &source, options).unwrap();
        pipeline.run(&mut program, &()).unwrap();
        insta::assert_snapshot!(program.to_string());
    });
}
