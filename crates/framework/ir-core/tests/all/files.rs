//! Sources that come from files.

use std::fs::File;
use std::io::{ErrorKind, Write};

use gyre_ir_core::Source;

fn file_with(bytes: &[u8]) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    file
}

#[test]
fn a_file_is_read_at_once_and_from_its_start() {
    let file = file_with("\u{feff}toy.mix []".as_bytes());
    let source = Source::in_file("test.mlir", file.try_clone().unwrap()).unwrap();
    file.set_len(0).unwrap();
    assert_eq!(source.text(), "toy.mix []");
}

#[test]
fn a_file_must_be_text() {
    let error = Source::in_file("test.mlir", file_with(b"// \xFF")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidData);
}
