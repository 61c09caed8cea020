//! Sources that stay in their files, and are read in pieces.

use std::io::Write;

use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::{Program, Source};

use crate::toy::context;
use crate::units::{functions, plain};

fn in_file(bytes: &[u8]) -> Source {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    Source::in_file("test.mlir", file).unwrap()
}

/// The number of units and the text with its locations, or the errors.
fn outcome(source: &Source) -> Result<(usize, String), String> {
    let options = ParseOptions { keep_going: true, ..ParseOptions::default() };
    let program = Program::read(&context(), source, options).map_err(|it| it.render(source))?;
    let options = PrintOptions { locations: Some(source), ..PrintOptions::CUSTOM };
    Ok((program.units().len(), program.to_text(options)))
}

#[track_caller]
fn same_as_in_memory(text: &str) -> Result<usize, String> {
    let found = outcome(&in_file(text.as_bytes()));
    assert!(found == outcome(&Source::new("test.mlir", text)), "{text:.80}");
    found.map(|(units, _)| units)
}

#[test]
fn a_file_is_divided_as_its_text_is() {
    let all = plain();
    let aliases = String::from_iter((0..2_000).map(|n| format!("#alias{n} = {n}\n: i32\n")));
    let texts = [
        format!("module {{\n{all}}}"),
        format!("\u{feff}{}", all.replace('\n', " // größer\r\n")),
        format!("{aliases}module {{\n{all}}}"),
        format!("// {}\n{all}", "é".repeat(20_000)),
        functions(|_| "toy.mix [] loc(#late)".into()) + "#late = loc(\"late\")",
        format!("{all}%a = toy.constant 1 : i8\n{all}").replacen("@f", "@g", 3_000),
        all,
    ];
    for text in texts {
        assert!(same_as_in_memory(&text).unwrap() > 1, "{text:.80}");
    }
}

#[test]
fn a_file_without_pieces_is_read_whole() {
    for text in ["".into(), "toy.mix []".into(), plain().replace('\n', " ")] {
        assert_eq!(same_as_in_memory(&text), Ok(1));
    }
}

#[test]
fn the_head_may_end_anywhere() {
    let (all, start) = (plain(), "#a = 1\n: i8\nmodule\nattributes {toy.a = #a}\n{\n\n");
    for shift in 0..start.len() {
        let padding = "\n".repeat(16 * 1024 - shift);
        assert!(same_as_in_memory(&format!("{padding}{start}{all}}}")).unwrap() > 1);
    }
}

#[test]
fn a_file_has_the_errors_of_its_text() {
    let all = plain();
    let texts = [
        functions(|n| if n % 700 == 699 { "toy.nothing" } else { "" }.to_owned()),
        format!("module {{\n{all}"),
        format!("module {{\n{all}}}\n%late = toy.add %none, %none : i8"),
        format!("%r = module {{\n{all}}}"),
        format!("\"builtin.module\"(%early) ({{\n{all}}}) : (i8) -> ()"),
    ];
    for text in texts {
        same_as_in_memory(&text).unwrap_err();
    }
}

#[test]
fn a_byte_that_is_not_text_is_found_anywhere() {
    let text = functions(|_| "// comment".into());
    let comments = Vec::from_iter(text.match_indices("comment").map(|(offset, _)| offset));
    for function in [0, 700, comments.len() - 1] {
        let mut bytes = text.clone().into_bytes();
        bytes[comments[function]] = 0xFF;
        let start = format!("test.mlir:{}:6: error: the input is not UTF-8", 7 * function + 5);
        assert!(outcome(&in_file(&bytes)).unwrap_err().starts_with(&start));
    }
}

#[test]
fn a_file_that_has_shrunk_is_an_error() {
    let (mut file, text) = (tempfile::tempfile().unwrap(), plain());
    file.write_all(text.as_bytes()).unwrap();
    let source = Source::in_file("test.mlir", file.try_clone().unwrap()).unwrap();
    file.set_len(text.rfind("toy.func").unwrap() as u64).unwrap();
    assert!(outcome(&source).unwrap_err().contains("the input can't be read"));
}
