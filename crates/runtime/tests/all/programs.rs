//! Each public function of a file in `cases/` runs, and what it prints is a snapshot.

use std::fmt::Write;

use gyre_dialect_testing::Tester;
use gyre_ir_core::analysis::Visibility;
use gyre_ir_core::report::{Message, Report};
use gyre_ir_core::{Function, Ir};
use gyre_runtime::interpreter::{Interpreter, Mistake, Mode, Settings, ThreadOrder};

fn run(ir: &Ir, function: Function, settings: Settings) -> (String, Option<Mistake>) {
    let interpreter = Interpreter::new(&gyre_runtime::semantics(), ir, function, settings);
    let interpreter = interpreter.unwrap_or_else(|error| panic!("{}", error.report()));
    let mut printed = Vec::new();
    let mistake = interpreter.call(&[], &mut printed).err();
    (String::from_utf8(printed).unwrap(), mistake)
}

/// Each message with the line that it points at, which stays the same when cases are added.
fn describe(out: &mut String, text: &str, report: &Report) {
    let error = &report.errors[0];
    for Message { text: message, place } in [&error.cause].into_iter().chain(&error.notes) {
        _ = writeln!(out, "{message}");
        if let Some(place) = place {
            _ = writeln!(out, "  > {}", text.lines().nth(place.position.line - 1).unwrap().trim());
        }
    }
}

fn each_function(text: &str, mut visit: impl FnMut(&mut String, &Ir, Function)) -> String {
    let (unit, mut out) = (crate::read(text), String::new());
    for function in gyre_runtime::host_functions(&unit.ir, unit.root) {
        if function.visibility(&unit.ir) == Visibility::Public {
            _ = writeln!(out, "\n# {}", function.sym_name(&unit.ir).as_str(&unit.ir));
            visit(&mut out, &unit.ir, function);
        }
    }
    out
}

fn checked(order: ThreadOrder) -> Settings {
    Settings { mode: Mode::Check, order, ..Settings::default() }
}

#[test]
fn right_programs_print_the_same_in_each_mode_and_order() {
    insta::glob!("../cases", "right/*.mlir", |path| {
        let text = std::fs::read_to_string(path).unwrap();
        insta::assert_snapshot!(each_function(&text, |out, ir, function| {
            let (printed, _) = run(ir, function, Settings::default());
            for order in [ThreadOrder::Ascending, ThreadOrder::Descending] {
                let (again, mistake) = run(ir, function, checked(order));
                assert_eq!(mistake.map(|it| it.diagnostic().report().to_string()), None);
                assert_eq!(again, printed);
            }
            *out += &printed;
        }));
    });
}

#[test]
fn canonical_forms_print_the_same() {
    let tester = Tester::new(&[|registry| *registry = gyre_compiler::registry()]);
    let printed = |text: &str| {
        each_function(text, |out, ir, function| *out += &run(ir, function, Settings::default()).0)
    };
    for text in
        [include_str!("../cases/right/tensors.mlir"), include_str!("../cases/right/linalg.mlir")]
    {
        assert_eq!(printed(&tester.canonicalize(text).to_string()), printed(text));
    }
}

#[test]
fn each_mistake_is_found_in_either_order() {
    insta::glob!("../cases", "wrong/*.mlir", |path| {
        let text = std::fs::read_to_string(path).unwrap();
        insta::assert_snapshot!(each_function(&text, |out, ir, function| {
            let [mistake, backwards] = [ThreadOrder::Ascending, ThreadOrder::Descending]
                .map(|order| run(ir, function, checked(order)).1.expect(out));
            assert_eq!(mistake.kind(), backwards.kind(), "{out}");
            _ = write!(out, "{}: ", mistake.kind().keyword());
            describe(out, &text, &mistake.diagnostic().report());
            // Without the checks it may stop or go on, but it must not panic.
            run(ir, function, Settings::default());
        }));
    });
}
