//! Compiling MLIR text for a test.

use std::sync::LazyLock;

use gyre_compiler::{Compiler, Source};

static COMPILER: LazyLock<Compiler> = LazyLock::new(Compiler::new);

/// Compiles the one module in `text` to SPIR-V words, or returns the errors as a user sees them.
pub fn try_compile(text: &str) -> Result<Vec<u32>, String> {
    let binary = COMPILER.compile_one(&Source::new("test.mlir", text));
    binary.map(|binary| binary.words).map_err(|error| error.to_string())
}

/// As [`try_compile`], and panics on an error.
#[track_caller]
pub fn compile(text: &str) -> Vec<u32> {
    try_compile(text).unwrap_or_else(|errors| panic!("{errors}"))
}
