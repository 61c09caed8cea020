//! Each pass on small modules. The package `gyre-tests` executes what the optimizer makes.

use gyre_ir_core::{Context, Program, Registry, Source};
use gyre_passes::Catalog;

/// The result of a pass, which must be valid.
fn run(pass: &str, source: &Source) -> String {
    let cx = Context::new(Registry::new().with(gyre_spirv_canonicalize::register));
    let read = |source: &Source| {
        let program = Program::read(&cx, source, Default::default());
        program.unwrap_or_else(|errors| panic!("{}", errors.render(source)))
    };
    let catalog = Catalog { passes: gyre_spirv_optimize::PASSES, registry: cx.registry() };
    let pipeline = catalog.parse(&format!("builtin.module(spirv.module({pass}))")).unwrap();
    let mut program = read(source);
    pipeline.run(&mut program, &()).unwrap();
    read(&Source::new("result.mlir", program.to_string())).to_string()
}

/// Each file is named after a pass.
#[test]
fn passes() {
    insta::glob!("../cases", "*.mlir", |path| {
        let pass = path.file_stem().unwrap().to_str().unwrap();
        let source = Source::new("test.mlir", std::fs::read_to_string(path).unwrap());
        insta::assert_snapshot!(run(pass, &source));
    });
}
