//! Reading, checking and printing.

use std::collections::HashSet;
use std::fs;

use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::{Source, Unit};
use gyre_spirv_dialect::DIALECT;
use pretty_assertions::assert_eq;

use crate::read;

/// Each of these files is as it is printed.
fn valid_files() -> Vec<String> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/syntax")).unwrap();
    folder.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}

#[test]
fn both_forms_read_back() {
    for text in valid_files() {
        let program = read(&text).unwrap();
        let generic = program.to_text(PrintOptions { generic: true, ..PrintOptions::default() });
        assert_eq!(program.to_string().trim_end(), text.trim_end());
        assert_eq!(read(&generic).unwrap().to_string().trim_end(), text.trim_end());
    }
}

#[test]
fn the_files_have_every_op() {
    let mut seen = HashSet::new();
    for text in valid_files() {
        let Unit { ir, root } = read(&text).unwrap().into_unit();
        seen.extend(root.walk(&ir).map(|op| op.kind(&ir).name()));
    }
    assert_eq!(Vec::from_iter(DIALECT.kinds().filter(|kind| !seen.contains(kind.name()))), []);
}

/// The first line of the error for a text.
fn refusal(text: &str) -> String {
    let Err(errors) = read(text) else { panic!("this is accepted:\n{text}") };
    let rendered = errors.render(&Source::new("test.mlir", text));
    rendered.lines().next().unwrap().split_once("error: ").unwrap().1.to_owned()
}

/// Each line of the file with its error, once `complete` has made it a program.
fn refusals(file: &str, complete: impl Fn(&str) -> String) -> String {
    let cases = file.lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
    cases.map(|case| format!("{case}\n    {}\n", refusal(&complete(case)))).collect()
}

#[test]
fn invalid_types_and_attributes_are_refused() {
    let complete = |case: &str| format!("module attributes {{a.b = {case}}} {{}}");
    insta::assert_snapshot!(refusals(include_str!("../cases/invalid_types.mlir"), complete));
}

#[test]
fn invalid_ops_are_refused() {
    let (header, cases) = include_str!("../cases/invalid_ops.mlir").split_once("\n\n").unwrap();
    let complete = |case: &str| format!("{header}\n{case}\nspirv.Return }}");
    read(&complete("")).unwrap();
    insta::assert_snapshot!(refusals(cases, complete));
}

#[test]
fn invalid_modules_are_refused() {
    let complete = |case: &str| format!("spirv.module Logical GLSL450 {{ {case} }}");
    insta::assert_snapshot!(refusals(include_str!("../cases/invalid_modules.mlir"), complete));
}
