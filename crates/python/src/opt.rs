//! `gyre.opt`.

use std::sync::Arc;

use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::report::Report;
use gyre_ir_core::{Context, Diagnostics, Program};
use gyre_passes::Catalog;
use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::source;
use crate::work::detached;

/// Runs passes on MLIR and returns the text, as `gyre opt --pass-pipeline` does.
///
/// `source` and `name` are as for `compile`. `pipeline` may leave out its outer
/// `builtin.module(...)`, as in 'inline, func.func(canonicalize, cse)'. `generic` prints each op in
/// the generic syntax, and `allow_unregistered` keeps the ops of dialects that gyre doesn't know.
#[pyfunction]
#[pyo3(signature = (source, pipeline="", *, name=None, generic=false, allow_unregistered=false))]
pub fn opt(
    source: &Bound<PyAny>,
    pipeline: &str,
    name: Option<String>,
    generic: bool,
    allow_unregistered: bool,
) -> Result<String> {
    let py = source.py();
    let source = source::read(source, name)?;
    detached(py, || {
        let registry = Arc::new(gyre_compiler::registry());
        let catalog = Catalog { passes: &gyre_compiler::passes(), registry: &registry };
        let pipeline = catalog.parse(&anchored(pipeline)).map_err(Error::argument)?;
        let failure = |errors: Diagnostics| Report::new(&errors, Some(&source));
        let options = ParseOptions { allow_unregistered, ..ParseOptions::default() };
        let cx = Context::new(Arc::clone(&registry));
        let mut program = Program::read(&cx, &source, options).map_err(failure)?;
        pipeline.run(&mut program, &()).map_err(failure)?;

        let mut text = Vec::new();
        let options = PrintOptions { generic, ..PrintOptions::CUSTOM };
        program.print(options, &mut text).map_err(PyErr::from)?;
        Ok(String::from_utf8(text).expect("the printer escapes other bytes"))
    })
}

fn anchored(pipeline: &str) -> String {
    match pipeline.split_once('(').map(|(anchor, _)| anchor.trim()) {
        Some("builtin.module" | "any") => pipeline.into(),
        _ => format!("builtin.module({pipeline})"),
    }
}
