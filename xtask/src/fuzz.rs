//! `cargo xtask fuzz`: many random programs.

use crate::{Result, process, tools};

pub fn run(seed: u64, count: u64, driver_every: u64) -> Result {
    tools::ensure_installed()?;
    process::run(
        process::cargo()
            .args(["run", "--profile", "fuzzing", "--package", "gyre-tests", "--"])
            .args([seed, count, driver_every].map(|number| number.to_string())),
    )
}
