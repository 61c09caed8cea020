//! The canonical forms of small functions, and the cost of long chains.
//!
//! The package `gyre-tests` executes the folds and patterns on boundary values.

use gyre_ir_core::{Context, Program, Registry, Source};
use gyre_passes::{Canonicalize, Catalog, Pass};
use gyre_rewrite_driver::{Order, PatternSet};
use gyre_spirv_canonicalize::{PASSES, add_proven_clamps};

fn read(text: &str) -> Program {
    let registry = Registry::new().with(gyre_arith::register).with(gyre_func::register);
    let cx = Context::new(registry.with(gyre_spirv_canonicalize::register));
    let source = Source::new("test.mlir", text);
    Program::read(&cx, &source, Default::default())
        .unwrap_or_else(|errors| panic!("{}", errors.render(&source)))
}

fn canonicalize_with(text: &str, order: Order, add: fn(&mut PatternSet)) -> String {
    let mut unit = read(text).into_unit();
    let mut pass = Canonicalize { must_converge: true, ..Canonicalize::new(unit.ir.registry()) };
    pass.config.order = order;
    add(&mut pass.patterns);
    pass.run(&mut unit.ir, unit.root).unwrap();
    unit.root.verify(&unit.ir).unwrap();
    Program::from(unit).to_string()
}

fn canonicalize(text: &str, order: Order) -> String {
    canonicalize_with(text, order, |_| {})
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

const CLAMPS: &str = include_str!("../cases/requested/clamps.mlir");

#[test]
fn the_pass_assumes_that_bounds_are_ordered() {
    let mut program = read(CLAMPS);
    let cx = program.units()[0].ir.context().clone();
    let catalog = Catalog { passes: PASSES, registry: cx.registry() };
    let pipeline = catalog.parse("builtin.module(spirv-canonicalize-gl)").unwrap();
    pipeline.run(&mut program, &()).unwrap();
    insta::assert_snapshot!("assumed_clamps", program.to_string());
}

#[test]
fn proven_clamps_assume_nothing() {
    assert!(!canonicalize(CLAMPS, Order::TopDown).contains("spirv.GL"));
    let proven = canonicalize_with(CLAMPS, Order::TopDown, add_proven_clamps);
    insta::assert_snapshot!("proven_clamps", proven);
}

#[test]
fn an_access_chain_stays_within_the_limit_on_indices() {
    let mut text = String::from("!t0 = i32\n");
    text.extend((0..300).map(|n| format!("!t{} = !spirv.array<1 x !t{n}>\n", n + 1)));
    let pointer = |depth| format!("!spirv.ptr<!t{depth}, Function>");
    text += &format!("func.func @f(%p300: {}, %i: i32) -> {} {{\n", pointer(300), pointer(0));
    text.extend((0..300).rev().map(|n| {
        let (from, to) = (pointer(n + 1), pointer(n));
        format!("%p{n} = spirv.AccessChain %p{}[%i] : {from}, i32 -> {to}\n", n + 1)
    }));
    text += &format!("return %p0 : {} }}", pointer(0));

    let canonical = canonicalize(&text, Order::TopDown);
    let chains = canonical.lines().filter(|line| line.contains("spirv.AccessChain"));
    assert_eq!(Vec::from_iter(chains.map(|line| line.matches("%arg1").count())), [255, 45]);
}

#[test]
fn extractions_look_back_a_bounded_way() {
    let (count, array) = (2_000, "!spirv.array<2000 x i32>");
    let mut text = format!("func.func @f(%a0: {array}, %x: i32, %s0: i32) -> i32 {{\n");
    text.extend((0..count).map(|n| {
        format!("%a{} = spirv.CompositeInsert %x, %a{n}[{n} : i32] : i32 into {array}\n", n + 1)
    }));
    text.extend((0..count).map(|n| {
        let extract = format!("%e{n} = spirv.CompositeExtract %a{count}[{n} : i32] : {array}");
        format!("{extract}\n%s{} = spirv.IAdd %s{n}, %e{n} : i32\n", n + 1)
    }));
    text += &format!("return %s{count} : i32 }}");
    let canonical = canonicalize(&text, Order::TopDown);
    assert_eq!(canonical.matches("spirv.CompositeExtract").count(), count - 64);
}
