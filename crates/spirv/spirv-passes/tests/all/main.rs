//! Each pass on small modules. The package `gyre-tests` executes what the passes make.

use gyre_ir_core::{Context, Program, Registry, Source};
use gyre_passes::Catalog;
use gyre_spirv_passes::PASSES;

/// The result of a pass, or its error.
fn run(pass: &str, source: &Source) -> String {
    let cx = Context::new(Registry::new().with(gyre_spirv_dialect::register));
    let mut program = Program::read(&cx, source, Default::default())
        .unwrap_or_else(|errors| panic!("{}", errors.render(source)));
    let pipeline = Catalog { passes: PASSES, registry: cx.registry() }
        .parse(&format!("builtin.module(spirv.module({pass}))"))
        .unwrap();
    match pipeline.run(&mut program, &()) {
        Ok(()) => program.to_string(),
        Err(errors) => format!("error: {}\n", errors[0].cause().message),
    }
}

/// Each file is named after a pass, and has cases between lines of dashes.
#[test]
fn passes() {
    insta::glob!("../cases", "*.mlir", |path| {
        let pass = path.file_stem().unwrap().to_str().unwrap();
        let source = Source::new("test.mlir", std::fs::read_to_string(path).unwrap());
        let cases = source.split_at_lines("// -----");
        let results = Vec::from_iter(cases.iter().map(|case| run(pass, case)));
        insta::assert_snapshot!(results.join("// -----\n"));
    });
}
