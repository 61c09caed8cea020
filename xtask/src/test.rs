//! `cargo xtask test`: every test in the workspace.

use crate::{Result, process, tools};

pub fn run() -> Result {
    tools::ensure_installed()?;
    process::run(process::cargo().args(["test", "--workspace"]))
}
