//! `cargo xtask python`: builds the Python package, and checks all Python in the project.

use std::path::PathBuf;
use std::process::Command;

use crate::process::{self, root, target_folder};
use crate::{Result, tools};

pub fn run(filter: &[String]) -> Result {
    tools::ensure_installed()?;
    let environment = Environment::with_gyre()?;
    process::run(environment.module("ruff").args(["format", "--check"]).arg(root()))?;
    process::run(environment.module("ruff").arg("check").arg(root()))?;
    process::run(&mut environment.module("mypy"))?;
    // It compares the stubs with the module that has been built.
    process::run(environment.module("mypy.stubtest").arg("gyre._gyre"))?;
    process::run(environment.module("pytest").args(filter))
}

/// A virtual environment in the build folder, with the packages in `requirements-dev.txt`.
pub struct Environment {
    prefix: PathBuf,
}

impl Environment {
    /// Makes it if it is missing, and installs a wheel of a debug build.
    pub fn with_gyre() -> Result<Self> {
        let environment = Self { prefix: target_folder()?.join("python").join("venv") };
        if !environment.programs().join("pip").exists() {
            process::run(Command::new("python3").args(["-m", "venv"]).arg(&environment.prefix))?;
        }
        process::run(environment.pip_install().args(["-r", "requirements-dev.txt"]))?;

        let wheels = tempfile::tempdir()?;
        let mut build = environment.module("maturin");
        build.args(["build", "--profile=dev", "--strip", "--locked", "--out"]);
        process::run(build.arg(wheels.path()))?;
        let mut install = environment.pip_install();
        install.args(["--force-reinstall", "--no-deps", "--no-index", "gyre", "--find-links"]);
        process::run(install.arg(wheels.path()))?;
        Ok(environment)
    }

    /// The folder with its `python` and the commands of its packages.
    pub fn programs(&self) -> PathBuf {
        self.prefix.join("bin")
    }

    fn pip_install(&self) -> Command {
        let mut pip = self.module("pip");
        pip.args(["install", "--quiet", "--disable-pip-version-check"]);
        pip
    }

    /// Runs a module in the package's folder.
    fn module(&self, name: &str) -> Command {
        let mut python = Command::new(self.programs().join("python"));
        python.args(["-m", name]).current_dir(root().join("crates/python"));
        python
    }
}
