//! A location knows its file, and the name of its argument.

use gyre_ir_core::parse::Parser;
use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::{Diagnostic, Diagnostics, Function, Loc, Op, Program, Source, Unit};

use crate::toy::{Mix, context, read};

fn first_mix(Unit { ir, root }: &Unit) -> Op {
    root.walk(ir).find(|op| op.is::<Mix>(ir)).unwrap()
}

#[test]
fn an_error_points_into_each_of_its_files() {
    let cx = context();
    let read = |name, text| {
        Program::read(&cx, &Source::new(name, text), Default::default()).unwrap().into_unit()
    };
    let (main, _) = (read("main.mlir", "\ntoy.mix []"), read("empty.mlir", ""));
    let library = read("library.mlir", "\n\n  toy.mix []");

    let there = first_mix(&library).loc(&library.ir);
    let error = first_mix(&main).error(&main.ir, "is wrong").note_at(&cx, there, "see this");
    let text = error.report().to_string();
    assert!(text.starts_with("main.mlir:2:1: error: "), "{text}");
    assert!(text.contains("library.mlir:3:3: note: see this"), "{text}");
    assert_eq!(error.render(&Source::new("other.mlir", "other text")), text);

    let printed = library.root.print(
        &library.ir,
        PrintOptions { locations: true, local_scope: true, ..PrintOptions::CUSTOM },
    );
    assert!(printed.contains(r#"loc("library.mlir":3:3)"#), "{printed}");
    assert_eq!((Loc::at(3).place(&cx), Loc::at(3).offset(&cx)), (None, Some(3)));
}

#[test]
fn a_syntax_error_knows_its_file() {
    let (cx, other) = (context(), Source::new("other.mlir", ""));
    Program::read(&cx, &other, Default::default()).unwrap();
    let errors = Program::read(&cx, &Source::new("bad.mlir", "\n toy.mux"), Default::default());
    assert!(errors.unwrap_err().report().to_string().starts_with("bad.mlir:2:2: error: "));
    let error = Parser::read(&cx, "i32 i32", Parser::ty).unwrap_err();
    assert!(error.render(&other).starts_with("<text>:1:5: error: "));
}

#[test]
fn arguments_keep_their_names_in_either_syntax() {
    for text in [
        "toy.func @f(%x: i32, %0: i32 loc(#late)) { toy.return } #late = loc(\"late\")",
        r#""toy.func"() <{sym_name = "f", function_type = (i32, i32) -> ()}> ({
             ^entry(%x: i32, %0: i32 loc("late")): toy.return }) : () -> ()"#,
    ] {
        let Unit { ir, root } = &read(text).into_unit();
        let function = root.walk(ir).find_map(|op| op.get::<Function>(ir)).unwrap();
        let locs = Vec::from_iter(function.entry(ir).unwrap().args(ir).iter().map(|it| it.loc(ir)));
        let names = locs.iter().map(|loc| loc.argument_name(ir).unwrap().as_str(ir));
        assert_eq!(Vec::from_iter(names), ["x", "0"]);
        assert!(locs[0].origin(ir).is_none() && locs[1].origin(ir).is_some());
    }
}

#[test]
fn several_errors_pass_as_one() {
    let all = Diagnostics::check(["a", "b", "c"].map(Diagnostic::unplaced)).unwrap_err();
    let one = Diagnostic::from(all.clone());
    assert_eq!(one.report(), all.report());
    assert_eq!(Diagnostics::from(one), all);
}
