//! Pipelines, options, and what can be wrong with them.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::Duration;

use gyre_ir_core::{Ir, Op, Result};
use gyre_passes::{Catalog, Observer, OptionDef, PassDef, PassScope, pass};
use pretty_assertions::assert_eq;

use crate::toy::{Func, Make, read, run};

static ANYWHERE: PassDef = PassDef::new("anywhere", "Do nothing", |_, _| pass(|_, _| Ok(())))
    .with_options(&[OptionDef("on", ""), OptionDef("size", ""), OptionDef("names", "")]);
static ON_FUNC: PassDef = PassDef { name: "on-func", ..ANYWHERE.on(Func::KIND) };
static FAIL: PassDef =
    PassDef::new("fail", "Fail", |_, _| pass(|ir, op| Err(op.error(ir, "fails"))));
static BREAK: PassDef = PassDef::new("break", "Erase an op that is used", |_, _| {
    pass(|ir, op| {
        let make = op.walk(ir).find(|op| op.is::<Make>(ir)).unwrap();
        ir.erase_op(make);
        Ok(())
    })
});

#[derive(Default)]
struct Log(Mutex<Vec<String>>);

impl Observer for Log {
    fn after_pass(&self, pass: &PassDef, ir: &Ir, op: Op, _: Duration) -> Result {
        self.0.lock().unwrap().push(format!("{} {}", pass.name, op.name(ir)));
        Ok(())
    }
}

/// Each run of a pass with its op, and then any error.
fn runs(pipeline: &str, text: &str) -> Vec<String> {
    let (mut program, log) = (read(text), Log::default());
    let passes = &[&ANYWHERE, &ON_FUNC, &FAIL, &BREAK];
    let catalog = Catalog { passes, registry: program.units()[0].ir.registry() };
    let error = catalog.parse(pipeline).unwrap().run(&mut program, &log).err();
    log.0.into_inner().unwrap().into_iter().chain(error.map(|error| error.to_string())).collect()
}

const NESTED: &str =
    "toy.func { %x = make : i8  store %x : i8  end }  toy.repeat {}  module { toy.func { end } }";

#[test]
fn a_nested_pipeline_runs_on_the_ops_directly_inside() {
    assert_eq!(
        runs("builtin.module(toy.func(anywhere), anywhere)", NESTED),
        ["anywhere toy.func", "anywhere builtin.module"]
    );
    assert_eq!(
        runs(" any( any( anywhere{on}, on-func ) ) ", NESTED),
        ["anywhere toy.func", "on-func toy.func", "anywhere builtin.module", "on-func toy.func"]
    );
}

#[test]
fn an_error_ends_the_pipeline_and_so_does_invalid_output() {
    assert_eq!(runs("any(toy.func(fail, anywhere), anywhere)", NESTED), ["'toy.func' fails"]);
    assert_eq!(
        runs("any(break)", NESTED),
        ["break builtin.module", "'toy.store' uses the result of an op that was erased"]
    );
}

const FUNCTION: &str = "toy.func { %x = make : i8  %y = make : i8  store %x, %y : i8, i8  end }\n";
/// Enough copies of [`FUNCTION`] for a module to be divided.
const MANY: usize = 1_000;

/// Records how many functions the top-level op held for each run of the pass `anywhere`.
#[derive(Default)]
struct VisibleFunctions(Mutex<BTreeSet<usize>>);

impl Observer for VisibleFunctions {
    fn after_pass(&self, pass: &PassDef, ir: &Ir, op: Op, _: Duration) -> Result {
        if pass.name == ANYWHERE.name {
            let root = op.ancestors(ir).last().unwrap();
            self.0.lock().unwrap().insert(root.regions(ir)[0].ops(ir).count());
        }
        Ok(())
    }
}

/// Whether a pass that is named `anywhere` always sees all of a large module.
fn sees_all(def: PassDef, pipeline: &str) -> bool {
    let mut program = read(&FUNCTION.repeat(MANY));
    let passes = &[&gyre_passes::CSE, Box::leak(Box::new(def))];
    let catalog = Catalog { passes, registry: program.units()[0].ir.registry() };
    let visible = VisibleFunctions::default();
    catalog.parse(pipeline).unwrap().run(&mut program, &visible).unwrap();
    let counts = visible.0.into_inner().unwrap();
    *counts.first().expect("the pass has run") == MANY
}

#[test]
fn a_pass_sees_the_whole_module_by_default() {
    assert!(matches!(ANYWHERE.scope, PassScope::WholeModule));
    assert!(sees_all(ANYWHERE, "any(cse, anywhere, cse)"));
    assert!(sees_all(ANYWHERE, "any(cse, toy.func(cse, anywhere))"));
    assert!(sees_all(ANYWHERE.on(Func::KIND), "any(cse, anywhere)"));
}

#[test]
fn a_large_module_is_divided_for_the_passes_that_allow_it() {
    assert!(!sees_all(ANYWHERE.on_parts(), "any(anywhere)"));
    assert!(!sees_all(ANYWHERE.on_parts(), "any(toy.func(anywhere))"));

    assert!(sees_all(ANYWHERE.within_own_op(), "any(cse, anywhere)"));
    assert!(!sees_all(ANYWHERE.within_own_op(), "any(toy.func(anywhere))"));

    assert!(sees_all(ANYWHERE.on_parts_unless(|ir, op| op.is::<Make>(ir)), "any(cse, anywhere)"));
    assert!(!sees_all(ANYWHERE.on_parts_unless(|_, _| false), "any(cse, anywhere)"));
}

#[test]
fn dividing_a_module_does_not_show_in_the_result() {
    let merged = "toy.func { %x = make : i8  store %x, %x : i8, i8  end }\n".repeat(MANY);
    assert_eq!(run("any(cse)", &FUNCTION.repeat(MANY)).unwrap(), read(&merged).to_string());
}

#[test]
fn options_have_several_forms() {
    let options = ANYWHERE.parse_options("size=1 on  names={a, 'b c',(d, e)} size='2'").unwrap();
    assert_eq!(options.flag("on", false), Ok(true));
    assert_eq!(options.number("size", 0), Ok(2));
    assert_eq!(options.list("names"), ["a", "b c", "(d, e)"]);

    let none = ANYWHERE.parse_options("").unwrap();
    assert_eq!((none.flag("on", true), none.number("size", 7)), (Ok(true), Ok(7)));
    assert!(none.list("names").is_empty());
}

#[test]
fn options_reach_the_canonicalizer() {
    let text = "toy.func { %dead = make : i8  end ^unreachable: end }";
    let with = |options: &str| run(&format!("any(canonicalize{{{options}}})"), text);
    assert_eq!(with("").unwrap(), read("toy.func { end }").to_string());
    assert!(with("region-simplify=disabled top-down=false").unwrap().contains("^bb1"));
    assert_eq!(with("max-iterations=1"), with("max-iterations=-1 test-convergence"));
    assert_eq!(
        with("max-iterations=1 test-convergence").unwrap_err(),
        "'builtin.module' still changes after 1 iterations and 1 rewrites"
    );
}

#[test]
fn a_wrong_pipeline_says_what_is_wrong() {
    let deep = format!("{}{}", "any(".repeat(100), ")".repeat(100));
    let wrong = [
        "cse",
        "any(cse",
        "any(cs)",
        "toy.fun(cse)",
        "toy.func(cse)",
        "any(cse{fast})",
        "any(canonicalize{top-down)",
        "any(canonicalize{topdown})",
        "any(canonicalize{top-down=maybe})",
        "any(canonicalize{max-iterations})",
        "any(canonicalize{region-simplify=all})",
        &deep,
    ];
    insta::assert_snapshot!(wrong.map(|pipeline| run(pipeline, "").unwrap_err()).join("\n"));
}
