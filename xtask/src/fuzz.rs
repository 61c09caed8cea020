//! `cargo xtask fuzz`: many random programs.

use crate::{Result, process, tools};

pub fn run(seed: u64, count: u64) -> Result {
    tools::ensure_installed()?;
    process::run(
        process::cargo()
            .args(["test", "--package", "gyre-tests", "--test", "random", "--", "--nocapture"])
            .env("GYRE_FUZZ_SEED", seed.to_string())
            .env("GYRE_FUZZ_COUNT", count.to_string()),
    )
}
