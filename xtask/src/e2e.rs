//! `cargo xtask e2e`: the examples, with one test each.

use crate::{Result, process, tools};

pub fn run() -> Result {
    tools::ensure_installed()?;
    process::run(process::cargo().args(["test", "--package", "gyre-tests", "--test", "e2e"]))
}
