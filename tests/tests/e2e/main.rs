//! Compiles, validates and executes every file in `examples/`, and checks its results.

mod cases;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use gyre_compiler::Source;
use gyre_runtime::Executable;
use pretty_assertions::assert_eq;

fn examples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples")
}

/// Declares a test for each `examples/NAME.mlir`, which hands its words to `cases::NAME`.
macro_rules! examples {
    ($($name:ident),*) => {
        const FILES: &[&str] = &[$(concat!(stringify!($name), ".mlir")),*];
        $(
            #[test]
            fn $name() {
                let path = examples().join(stringify!($name)).with_extension("mlir");
                cases::$name(&gyre_tests::compile(&fs::read_to_string(path).unwrap()));
            }
        )*
    };
}

examples!(add, binary_search, conv2d, launches, mandelbrot, matmul, reduction, saxpy);

#[test]
fn network() {
    let text = fs::read_to_string(examples().join("network.mlir")).unwrap();
    let executable = Executable::read(&Source::new("network.mlir", text)).unwrap();
    cases::network(&executable.load("main", gyre_tests::device()).unwrap());
}

#[test]
fn every_example_has_a_case() {
    let names = fs::read_dir(examples()).unwrap().map(|entry| entry.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap());
    let present: BTreeSet<_> = names.filter(|name| name.ends_with(".mlir")).collect();
    assert_eq!(
        present,
        FILES.iter().chain(&["network.mlir"]).map(|&name| name.to_owned()).collect()
    );
}
