//! Large modules, which are read, held and printed in parts.

use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::{Ir, Op, Program, Source};

use crate::toy::{Func, context, read, refusal};

const FUNCTIONS: usize = 1_500;

/// Enough functions for several chunks. `extra` gives more ops for each.
pub fn functions(extra: impl Fn(usize) -> String) -> String {
    let function = |n| {
        format!(
            "toy.func @f{n}(%x: i32) -> i32 {{\n  %y = toy.add %x, %x : i32\n  \
             %z = toy.add %y, %x {{number = {n}}} : i32\n  toy.call @f{}\n  {}\n  \
             toy.return %z : i32\n}}\n",
            FUNCTIONS - 1 - n,
            extra(n),
        )
    };
    (0..FUNCTIONS).map(function).collect()
}

pub fn plain() -> String {
    functions(|_| String::new())
}

/// On one line, there is nowhere to cut.
fn read_whole(text: &str) -> Program {
    let program = read(&text.replace('\n', " "));
    assert_eq!(program.units().len(), 1);
    program
}

#[track_caller]
fn assert_same_text(a: &Program, b: &Program) {
    for options in [PrintOptions::CUSTOM, PrintOptions::GENERIC] {
        assert!(a.to_text(options) == b.to_text(options), "{options:?}");
    }
}

#[test]
fn chunks_give_the_same_text() {
    let maps = functions(|n| format!("toy.mix [] {{tag = affine_map<(i) -> (i + {})>}}", n % 700));
    let header = "module attributes {toy.map = affine_map<() -> (7)>}";
    for text in [plain(), format!("module {{\n{}}}", plain()), format!("{header} {{\n{maps}}}")] {
        let program = read(&text);
        assert!(program.units().len() > 1);
        assert_same_text(&program, &read_whole(&text));
    }
}

#[test]
fn wrong_guesses_of_the_cuts_change_nothing() {
    let all = plain();
    let first = "toy.func private @first()\n";
    let texts = [
        // The lines that look like cuts are inside another op.
        format!("{first}module @inner {{\n{all}}}\n"),
        format!("{all}module @inner {{\n{all}}}\ntoy.func private @last()\n"),
        // The chunks share a value.
        format!("{first}%a = toy.constant 1 : i8\n{all}toy.add %a, %a : i8\n"),
        format!("{first}toy.add %a, %a : i8\n{all}%a = toy.constant 1 : i8\n"),
        // Nothing looks like a cut.
        "toy.mix []\n".repeat(20_000),
        functions(|n| format!("toy.mix [] {{tag = distinct[{}]<>}}", FUNCTIONS - n)),
    ];
    texts.iter().for_each(|text| assert_same_text(&read(text), &read_whole(text)));
}

#[test]
fn the_first_error_is_found_in_any_chunk() {
    let text = functions(|n| if n < 1_000 { "" } else { "toy.nothing" }.to_owned());
    assert!(refusal(&text).starts_with("test.mlir:7005:3: error: there is no op 'toy.nothing'"));

    let again = format!("{}toy.func private @f0()", plain());
    assert!(refusal(&again).contains("defines '@f0' again"));

    let tag = |value| format!("toy.mix [] {{tag = distinct[0]<{value}>}}\n");
    let conflict = functions(|n| if n % (FUNCTIONS - 1) == 0 { tag(n) } else { String::new() });
    assert!(refusal(&conflict).contains("this number had another value before"));
}

/// The errors must be those of the same text on one line, in the same order.
#[test]
fn chunks_give_the_same_errors() {
    let errors = |text: &str| {
        let source = Source::new("test.mlir", text);
        let errors = Program::read(&context(), &source, Default::default()).unwrap_err();
        let remarks =
            errors.iter().flat_map(|error| [error.cause()].into_iter().chain(error.notes()));
        Vec::from_iter(remarks.map(|remark| (remark.offset, remark.message.clone())))
    };
    let (first, all) = ("toy.func private @first()\n", plain());
    let broken = functions(|n| if n % 500 == 0 { "toy.return" } else { "" }.to_owned());
    let texts = [
        // The first error ends the search.
        format!("{first}toy.scope {{ toy.return }}\n{broken}"),
        format!("{first}toy.return\n{broken}"),
        format!("{first}{first}{all}module {{ {first} {first} }}"),
        format!("%y = toy.constant 1 : i32\nmodule {{\n{all}}}"),
    ];
    for text in texts {
        assert_eq!(errors(&text), errors(&text.replace('\n', " ")), "{text:.80}");
    }
}

#[test]
fn of_many_errors_the_first_hundred_are_shown() {
    let report = refusal(&functions(|_| "toy.call @none".to_owned()));
    assert_eq!(report.matches("has no callee").count(), 100);
    assert!(report.ends_with("note: 1400 more not shown\n"));
}

#[test]
fn location_aliases_after_the_chunks_reach_them() {
    let text = functions(|_| "toy.mix [] loc(#late)".into()) + "#late = loc(\"late\")";
    let program = read(&text);
    let options = PrintOptions { locations: true, local_scope: true, ..PrintOptions::CUSTOM };
    assert!(program.units().len() > 1);
    assert_eq!(program.to_text(options).matches("loc(\"late\")").count(), FUNCTIONS);
}

#[test]
fn splitting_and_joining_keep_the_program() {
    let (mut program, whole) = (read_whole(&plain()), read_whole(&plain()));
    program.split();
    assert!(program.units().len() > 1);
    assert_eq!(program.verify(), Ok(()));
    assert_same_text(&program, &whole);

    program.join();
    assert_eq!(program.units().len(), 1);
    assert_eq!(program.verify(), Ok(()));
    assert_same_text(&program, &whole);
}

#[test]
fn a_module_whose_ops_share_values_is_not_split() {
    let mut program = read_whole(&format!("%a = toy.constant 1 : i8\n{}", plain()));
    program.split();
    assert_eq!(program.units().len(), 1);
}

#[test]
fn a_unit_is_divided_among_the_ops_that_are_chosen() {
    let functions = String::from_iter((0..7).map(|n| format!("toy.func private @f{n}()\n")));
    let mut program = read(&format!("toy.mix []  module {{ {functions} }}"));
    let functions_in =
        |ir: &Ir, root: Op| Vec::from_iter(root.walk(ir).filter(|op| op.is::<Func>(ir)));
    program.split_among(7.try_into().unwrap(), functions_in);
    assert_eq!(program.units().len(), 1);
    program.split_among(3.try_into().unwrap(), functions_in);
    let counts = program.units().iter().map(|unit| functions_in(&unit.ir, unit.root).len());
    assert_eq!(Vec::from_iter(counts), [3, 3, 1]);
    assert_eq!(program.to_string(), read(&functions).to_string());
}
