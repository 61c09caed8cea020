//! What is said about bad input.

use crate::toy::{context, read_in, refusal};

#[test]
fn errors_show_their_place_and_cause() {
    let cases = include_str!("../cases/invalid.mlir").split("// -----\n");
    insta::assert_snapshot!(Vec::from_iter(cases.map(refusal)).join("\n"));
}

#[test]
fn bad_attributes_and_types_are_refused() {
    let first_line = |attr: &str| {
        let error = refusal(&format!("#a = {attr}"));
        format!("{attr}\n    {}\n", error.lines().next().unwrap())
    };
    let cases = include_str!("../cases/invalid-attributes.txt").lines();
    insta::assert_snapshot!(String::from_iter(cases.map(first_line)));
}

#[test]
fn damaged_files_are_read_or_refused_with_a_place() {
    let files = [
        include_str!("../cases/syntax/attributes.mlir"),
        include_str!("../cases/syntax/affine.mlir"),
        include_str!("../cases/syntax/resources.mlir"),
        include_str!("../cases/locations.mlir"),
    ];
    for text in files {
        for (at, _) in text.char_indices().step_by(3) {
            let without = format!("{}{}", &text[..at], &text[text.ceil_char_boundary(at + 1)..]);
            for damaged in [&text[..at], &without] {
                match read_in(&context(), damaged) {
                    Ok(program) => assert!(read_in(&context(), &program.to_string()).is_ok()),
                    Err(error) => assert!(error.starts_with("test.mlir:"), "{error}"),
                }
            }
        }
    }
}

#[test]
fn a_function_answers_only_for_its_own_undefined_values() {
    let around =
        |body| format!("toy.add %a, %a : i8  toy.func @f() {{ {body} }}  %a = toy.constant 1 : i8");
    assert!(read_in(&context(), &around("toy.return")).is_ok());
    assert!(refusal(&around("toy.add %b, %b : i8")).contains("'%b' is not defined here"));
}
