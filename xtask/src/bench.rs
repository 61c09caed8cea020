//! `cargo xtask bench`: the figures in docs/performance.md.

use crate::{Result, process};

pub fn run(table: &[String]) -> Result {
    let packages = ["--package=gyre-cli", "--package=gyre-benches"];
    process::run(process::cargo().args(["build", "--release"]).args(packages))?;
    let tables = process::target_folder()?.join("release").join("gyre-benches");
    process::run(std::process::Command::new(tables).args(table).current_dir(process::root()))?;
    if table.is_empty() {
        process::run(process::cargo().args(["bench", "--package=gyre-benches", "--bench=stages"]))?;
    }
    Ok(())
}
