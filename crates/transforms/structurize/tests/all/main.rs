//! Lifting `cf` to `scf`.

mod interpreter;
mod random;

use std::fmt::Write;

use gyre_ir_core::parse::{MAX_NESTING, ParseOptions};
use gyre_ir_core::{Context, Program, Registry, Result, Source, Unit};
use gyre_structurize::lift_cf_to_scf;

use self::interpreter::trace;

fn read(text: &str) -> Unit {
    let registry = Registry::new().with(gyre_arith::register).with(gyre_func::register);
    let cx = Context::new(registry.with(gyre_scf::register));
    let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
    let source = Source::new("test.mlir", text);
    let program = Program::read(&cx, &source, options);
    program.unwrap_or_else(|errors| panic!("{}", errors.render(&source))).into_unit()
}

fn lift(text: &str) -> Result<Unit> {
    let mut unit = read(text);
    lift_cf_to_scf(&mut unit.ir, unit.root)?;
    unit.root.verify(&unit.ir).unwrap();
    Ok(unit)
}

/// A function with the text for each number, which ends in the block `^b{count}`.
fn chain(count: usize, link: impl Fn(usize, usize) -> String, end: &str) -> String {
    let mut text = String::from("func.func @f(%x: i32) -> i32 { cf.br ^b0(%x : i32)\n");
    for i in 0..count {
        let test =
            format!("%k{i} = arith.constant {i} : i32 %c{i} = arith.cmpi eq, %x, %k{i} : i32");
        let sum = format!("%s{i} = arith.addi %a{i}, %k{i} : i32");
        writeln!(text, "^b{i}(%a{i}: i32): {test} {sum} {}", link(i, i + 1)).unwrap();
    }
    text + &format!("^b{count}(%last: i32): {end} }}")
}

#[test]
fn shapes() {
    insta::glob!("../cases", "*.mlir", |path| {
        let lifted = lift(&std::fs::read_to_string(path).unwrap()).unwrap();
        insta::assert_snapshot!(Program::from(lifted).to_string());
    });
}

#[test]
fn a_long_row_of_diamonds_needs_no_nesting() {
    let link = |i, next| {
        format!("cf.cond_br %c{i}, ^t{i}, ^b{next}(%a{i} : i32) ^t{i}: cf.br ^b{next}(%s{i} : i32)")
    };
    let Unit { ir, root } = lift(&chain(3_000, link, "return %last : i32")).unwrap();
    let branches = Vec::from_iter(root.walk(&ir).filter(|op| op.is::<gyre_scf::If>(&ir)));
    assert_eq!(branches.len(), 3_000);
    assert!(branches.iter().all(|op| op.ancestors(&ir).count() == 3));
}

#[test]
fn a_long_chain_of_early_returns_nests_little() {
    let link = |i, next| {
        format!("cf.cond_br %c{i}, ^r{i}, ^b{next}(%s{i} : i32) ^r{i}: return %s{i} : i32")
    };
    let text = chain(3_000, link, "%r = arith.addi %last, %s200 : i32 return %r : i32");
    let (before, after) = (read(&text), lift(&text).unwrap());
    let deepest = after.root.walk(&after.ir).map(|op| op.ancestors(&after.ir).count()).max();
    assert!(deepest < Some(200));
    for input in [0, 127, 128, 129, 1_500, 2_999, 3_000] {
        assert_eq!(trace(&after, input), trace(&before, input));
    }
}

#[test]
fn loops_past_the_nesting_limit_are_refused() {
    let count = MAX_NESTING + 1;
    let link = |i, next| {
        let latch = format!("cf.cond_br %c{i}, ^b{i}(%s{i} : i32), ^l{i}");
        format!("cf.br ^b{next}(%s{i} : i32) ^l{next}: {latch}")
    };
    let text = chain(count, link, &format!("cf.br ^l{count} ^l0: return %x : i32"));
    let error = lift(&text).err().unwrap();
    assert_eq!(error.to_string(), "as structured control flow, this nests over 1024 levels");
}

#[test]
fn different_ways_out_are_refused() {
    let text =
        r#"func.func @f(%c: i1) { cf.cond_br %c, ^a, ^b ^a: return ^b: "a.b"() : () -> () }"#;
    let error = lift(text).err().unwrap().to_string();
    assert!(error.starts_with("'a.b' leaves its region in a second way"), "{error}");
}
