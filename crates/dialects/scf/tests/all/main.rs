//! The dialect's syntax, verifiers and canonical forms.

use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::types::constraints::TENSOR;
use gyre_ir_core::{Context, Diagnostics, Dialect, Program, Registry, Source, ops};
use gyre_rewrite_driver::{Folder, GreedyConfig, GreedyDriver, Order, PatternSet};
use gyre_scf::UpdatesShared;
use pretty_assertions::assert_eq;

ops! {
    /// Writes to a tensor that a `scf.forall` shares.
    Update = "toy.update"(target: TENSOR)
        .implements(&UpdatesShared(|ir, op| op.operands(ir)[0]))
        .format("$target attr-dict : type($target)");
}
static TOY: Dialect = Dialect::new("toy", &[OPS]);

fn read(text: &str) -> Result<Program, Diagnostics> {
    let registry = Registry::new().with(gyre_arith::register).with(gyre_func::register);
    let registry = registry.with(gyre_scf::register).with(|registry| _ = registry.add(&TOY));
    let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
    Program::read(&Context::new(registry), &Source::new("test.mlir", text), options)
}

fn canonicalize(text: &str, order: Order) -> String {
    let mut unit = read(text).unwrap().into_unit();
    let (patterns, folder) =
        (PatternSet::canonical(unit.ir.registry()), Folder::new(unit.ir.registry()));
    let config = GreedyConfig { order, ..GreedyConfig::default() };
    let driver = GreedyDriver { patterns: &patterns, folder: Some(&folder), config };
    driver.run(&mut unit.ir, unit.root).unwrap();
    unit.root.verify(&unit.ir).unwrap();
    Program::from(unit).to_string()
}

#[test]
fn both_forms_read_back() {
    let program = read(include_str!("../cases/syntax.mlir")).unwrap();
    let (custom, generic) = (
        program.to_string(),
        program.to_text(PrintOptions { generic: true, ..PrintOptions::default() }),
    );
    assert_eq!(read(&custom).unwrap().to_string(), custom);
    assert_eq!(read(&generic).unwrap().to_string(), custom);
    insta::assert_snapshot!("custom", custom);
    insta::assert_snapshot!("generic", generic);
}

#[test]
fn invalid_ops_are_refused() {
    let refusal = |case: &str| {
        let title = case.lines().next().unwrap();
        let Err(errors) = read(case) else { panic!("accepted: {title}") };
        let rendered = errors.render(&Source::new("test.mlir", case));
        format!("{title}\n{}\n", rendered.lines().next().unwrap())
    };
    let cases = include_str!("../cases/invalid.mlir").split("// -----\n");
    insta::assert_snapshot!("invalid", String::from_iter(cases.map(refusal)));
}

#[test]
fn a_forall_updates_only_its_shared_tensors() {
    let updating = |target: &str| {
        read(&format!(
            "func.func @f(%t: tensor<4xf32>) {{
               %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xf32> {{
                 scf.forall.in_parallel {{ toy.update {target} : tensor<4xf32> }}
               }}
               return
             }}"
        ))
    };
    assert!(updating("%o").unwrap().to_string().contains("toy.update %arg2"));
    let error = updating("%t").err().unwrap();
    assert_eq!(error.to_string(), "'toy.update' may write only to a shared tensor");
}

#[test]
fn canonical_forms() {
    insta::glob!("../cases", "canonicalize/*.mlir", |path| {
        let text = std::fs::read_to_string(path).unwrap();
        for order in [Order::BottomUp, Order::TopDown] {
            let canonical = canonicalize(&text, order);
            assert_eq!(canonicalize(&canonical, order), canonical);
        }
        insta::assert_snapshot!(canonicalize(&text, Order::TopDown));
    });
}

#[test]
fn a_long_run_of_branches_becomes_one() {
    let branch = "scf.if %c { \"test.step\"() : () -> () }\n";
    let text = format!("func.func @f(%c: i1) {{ {} return }}", branch.repeat(5_000));
    let canonical = canonicalize(&text, Order::BottomUp);
    assert_eq!(canonical.matches("scf.if").count(), 1);
    assert_eq!(canonical.matches("test.step").count(), 5_000);
}
