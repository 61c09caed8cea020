//! Checking the words of the command line against a signature.

use std::path::{Path, PathBuf};

use gyre_compiler::reflection::Argument;

use super::value::Value;
use crate::failure::{Failure, Result};

/// Checks every argument, and reports all that are wrong.
pub fn check_arguments(name: &str, expected: &[Argument], given: &[PathBuf]) -> Result<Vec<Value>> {
    if given.len() != expected.len() {
        let count = counted(expected.len(), "argument");
        let message = format!("@{name} takes {count}, not {}", given.len());
        let signature = Vec::from_iter(expected.iter().map(declaration)).join(", ");
        return Err(Failure::message(message).note(format_args!("it is @{name}({signature})")));
    }
    let check = |(index, (argument, text)): (usize, (&Argument, &PathBuf))| {
        Value::new(argument, text).map_err(|cause| wrong_argument(index, argument, text, &cause))
    };
    Failure::collect(expected.iter().zip(given).enumerate().map(check))
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn declaration(argument: &Argument) -> String {
    argument.name.as_ref().map_or_else(|| argument.to_string(), |it| format!("%{it}: {argument}"))
}

pub fn wrong_argument(index: usize, argument: &Argument, text: &Path, cause: &str) -> Failure {
    let (declaration, text) = (declaration(argument), text.to_string_lossy());
    let text = text.trim_start();
    Failure::message(format_args!("argument {index} is {declaration}, but {text} {cause}"))
}
