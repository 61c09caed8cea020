//! What is printed for what is read.

use gyre_ir_core::Source;
use gyre_ir_core::print::PrintOptions;
use pretty_assertions::assert_eq;

use crate::toy::{read, refusal};

#[test]
fn files_read_back_from_every_form() {
    insta::glob!("../cases", "syntax/*.mlir", |path| {
        let program = read(&std::fs::read_to_string(path).unwrap());
        let custom = program.to_string();
        let local = PrintOptions { local_scope: true, ..PrintOptions::CUSTOM };
        let hexadecimal = PrintOptions { most_listed_elements: 0, ..PrintOptions::CUSTOM };
        for options in [PrintOptions::CUSTOM, PrintOptions::GENERIC, local, hexadecimal] {
            assert_eq!(read(&program.to_text(options)).to_string(), custom);
        }
        insta::assert_snapshot!(custom);
    });
}

#[test]
fn the_generic_form() {
    let program = read(include_str!("../cases/syntax/ops.mlir"));
    insta::assert_snapshot!(program.to_text(PrintOptions::GENERIC));
}

#[test]
fn locations_are_kept_or_made_from_the_source() {
    let text = include_str!("../cases/locations.mlir");
    let aliased = PrintOptions { locations: true, ..PrintOptions::CUSTOM };
    let local = PrintOptions { local_scope: true, ..aliased };
    let program = read(text);
    assert_eq!(read(&program.to_text(aliased)).to_text(local), program.to_text(local));
    insta::assert_snapshot!("aliased_locations", program.to_text(aliased));
    insta::assert_snapshot!("local_locations", program.to_text(local));
}

#[test]
fn a_type_is_not_remembered_with_its_alias() {
    let program = read("toy.func private @f(memref<4xi8, affine_map<(i) -> (i * 2)>>)");
    let local = PrintOptions { local_scope: true, ..PrintOptions::CUSTOM };
    for _ in 0..2 {
        assert!(program.to_string().contains("memref<4xi8, #map>"));
        assert!(program.to_text(local).contains("memref<4xi8, affine_map<(d0) -> (d0 * 2)>>"));
    }
}

#[test]
fn line_endings_tabs_and_a_byte_order_mark_change_nothing() {
    let text = include_str!("../cases/syntax/ops.mlir");
    let foreign = format!("\u{feff}{}", text.replace('\n', "\r\n").replace("  ", "\t"));
    assert_eq!(read(&foreign).to_string(), read(text).to_string());

    let error = refusal("\u{feff}// first\r\n\ttoy.nothing\r\n");
    assert!(error.starts_with("test.mlir:2:2: error: there is no op"), "{error}");
    assert!(!error.contains('\r'));
}

#[test]
fn the_parts_of_a_source_keep_their_line_numbers() {
    let parts =
        Source::new("test.mlir", "a\n// -----\n\nb\n  // ------\n").split_at_lines("// -----");
    assert_eq!(Vec::from_iter(parts.iter().map(Source::text)), ["a\n", "\nb\n", ""]);
    assert_eq!(parts[1].position(1).line, 4);
}
