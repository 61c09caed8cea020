//! Compiling MLIR text for a test.

use std::sync::LazyLock;

use gyre_compiler::{Compiler, Source};

static COMPILER: LazyLock<Compiler> = LazyLock::new(Compiler::new);

/// Compiles the one module in `text` to SPIR-V words, or returns the errors as a user sees them.
pub fn try_compile(text: &str) -> Result<Vec<u32>, String> {
    let source = Source::new("test.mlir", text);
    let mut binaries = COMPILER.compile(&source).map_err(|errors| errors.render(&source))?;
    assert_eq!(binaries.len(), 1, "the test has one module");
    Ok(binaries.remove(0).words)
}

/// As [`try_compile`], and panics on an error.
#[track_caller]
pub fn compile(text: &str) -> Vec<u32> {
    try_compile(text).unwrap_or_else(|errors| panic!("{errors}"))
}
