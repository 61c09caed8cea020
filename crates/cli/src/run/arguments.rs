//! Checking the words of the command line against a signature.

use std::path::{Path, PathBuf};

use gyre_compiler::reflection::Argument;
use gyre_runtime::numpy;

use super::value::Value;
use crate::failure::{Failure, Result};

/// Checks every argument, and reports all that are wrong.
pub fn check_arguments(name: &str, expected: &[Argument], given: &[PathBuf]) -> Result<Vec<Value>> {
    numpy::require_count(name, expected, given.len())?;
    let check = |(index, (argument, text)): (usize, (&Argument, &PathBuf))| {
        Value::new(argument, text).map_err(|cause| wrong_argument(index, argument, text, &cause))
    };
    Failure::collect(expected.iter().zip(given).enumerate().map(check))
}

pub fn wrong_argument(index: usize, argument: &Argument, text: &Path, cause: &str) -> Failure {
    numpy::wrong_argument(index, argument, text.to_string_lossy().trim_start(), cause).into()
}
