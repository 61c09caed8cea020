//! The extension module of the Python package `gyre`.
//!
//! The comments on its classes and methods are their docstrings, and `python/gyre/_gyre.pyi` has
//! their types. Whatever may take long or wait for an array's lock runs in `work::detached`.

#![expect(missing_debug_implementations, reason = "only Python sees these types")]

mod arguments;
mod array;
mod binary;
mod callee;
mod console;
mod device;
mod error;
mod function;
mod host_array;
mod kernel;
mod opt;
mod profile;
mod program;
mod scalar;
mod source;
mod work;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use pyo3::prelude::*;

/// Runs the `gyre` command and returns its status. The process must end afterwards.
#[pyfunction]
fn run_command(py: Python, words: Vec<OsString>) -> u8 {
    let status = py.detach(|| gyre_cli::main(words));
    // Only a program in Rust does this when it ends.
    _ = io::stdout().flush();
    u8::from(status != ExitCode::SUCCESS)
}

#[pymodule]
mod _gyre {
    #[pymodule_export]
    use super::{
        array::Array,
        binary::Binary,
        device::{Device, devices},
        function::Function,
        kernel::Kernel,
        opt::opt,
        profile::{Launch, Profile},
        program::{Program, compile},
        run_command,
        work::provoke_panic,
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
