//! Compiling MLIR text for a test.

use std::sync::LazyLock;

use gyre_compiler::{CompileOptions, Compiler, Optimization, Source};
use gyre_passes::{Observer, VerifyEach};

use crate::Platform;

static COMPILERS: LazyLock<[Compiler; 2]> = LazyLock::new(|| {
    let target = Platform::current().target();
    let options = |optimization| CompileOptions { optimization, target, ..Default::default() };
    [Optimization::Off, Optimization::On].map(options).map(Compiler::with_options)
});

/// Compiles the one module in `text` for the current [`Platform`], or returns the errors as a user
/// sees them.
pub fn try_compile(text: &str) -> Result<Vec<u32>, String> {
    try_compile_at(Optimization::On, text, &VerifyEach)
}

pub(crate) fn try_compile_at(
    level: Optimization,
    text: &str,
    observer: &dyn Observer,
) -> Result<Vec<u32>, String> {
    let source = Source::new("test.mlir", text);
    let binaries = COMPILERS[level as usize].compile_observed(&source, observer);
    let binaries = binaries.map_err(|error| error.to_string())?;
    let [binary] = binaries.try_into().expect("a test has one module");
    Ok(Platform::current().admit(binary, text))
}

/// As [`try_compile`], and panics on an error.
#[track_caller]
pub fn compile(text: &str) -> Vec<u32> {
    try_compile(text).unwrap_or_else(|errors| panic!("{errors}"))
}
