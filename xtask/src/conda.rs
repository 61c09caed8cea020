//! Programs from conda-forge, installed in the build folder.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::Result;
use crate::process::{self, output_of, target_folder};

const NO_MICROMAMBA: &str = "this needs micromamba on the PATH. Install it with your system's \
    package manager, as in `brew install micromamba`, or take the one file `bin/micromamba` from \
    conda-forge's package of that name";

/// The prefix of an environment with some packages. It is made anew unless it has just those.
pub fn environment(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let prefix = target_folder()?.join("drivers").join(name);
    let receipt = prefix.join("packages.txt");
    let wanted = packages.join("\n");
    if fs::read_to_string(&receipt).is_ok_and(|installed| installed == wanted) {
        return Ok(prefix);
    }
    output_of("micromamba", "--version").ok_or(NO_MICROMAMBA)?;
    if prefix.exists() {
        fs::remove_dir_all(&prefix)?;
    }
    eprintln!("Installing {} in {}", packages.join(", "), prefix.display());
    let mut create = Command::new("micromamba");
    create.args(["create", "--yes", "--quiet", "--override-channels", "-c", "conda-forge"]);
    process::run(create.arg("--prefix").arg(&prefix).args(packages))?;
    fs::write(receipt, wanted)?;
    Ok(prefix)
}
