//! `cargo xtask docs`: does what the pages show.
//!
//! - A `console` block holds commands after `$ `, each followed by all that it prints. `...`
//!   stands for any text. A command must fail if it prints `error`, and otherwise succeed.
//! - A block after `<!-- file: NAME -->` is saved under that name for later commands.
//! - A block after `<!-- from: PATH -->` must be part of that file, paragraph by paragraph.
//! - An `sh` block holds commands that `.ci/run` runs too.
//!
//! `cargo run --release --` stands for the command under test, which saves building it again.
//!
//! Each page starts in a new folder with a copy of the kernels in `examples/`. `python` is that of
//! `cargo xtask python`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use regex_lite::{Regex, escape};

use crate::process::{self, root};
use crate::python::Environment;
use crate::{Result, files, links, tools};

/// These build gyre's crates, with the versions of dependencies that the workspace has.
const SHARE_THE_LOCK: [&str; 3] =
    ["examples/build-script", "examples/toy-dialect", "examples/toy-run"];

pub fn run(gyre: Option<PathBuf>, mut pages: Vec<PathBuf>) -> Result {
    tools::ensure_installed()?;
    let target = process::target_folder()?;
    let gyre_folder = match gyre {
        Some(gyre) => fs::canonicalize(gyre)?.with_file_name(""),
        None => {
            // The same features as the tests have, so that nothing is built twice.
            process::run(process::cargo().args(["test", "--workspace", "--no-run", "--quiet"]))?;
            target.join("debug")
        }
    };
    for example in SHARE_THE_LOCK {
        fs::copy(root().join("Cargo.lock"), root().join(example).join("Cargo.lock"))?;
    }
    if pages.is_empty() {
        pages = files::pages()?;
    }
    let texts = pages.iter().map(|page| fs::read_to_string(root().join(page)));
    let texts = texts.collect::<io::Result<Vec<_>>>()?;
    let mut programs = vec![gyre_folder];
    if texts.iter().any(|text| text.contains("\n$ python ")) {
        programs.push(Environment::with_gyre()?.programs());
    }
    let mut failures = 0;
    for (page, text) in pages.iter().zip(&texts) {
        let reader = Reader { folder: tempfile::tempdir()?, programs: &programs, target: &target };
        if let Err(error) = reader.follow(text) {
            eprintln!("{}: {error}", page.display());
            failures += 1;
        }
    }
    links::check(root(), &pages)?;
    if failures == 0 { Ok(()) } else { Err(format!("{failures} pages are wrong").into()) }
}

/// Someone who reads one page.
struct Reader<'a> {
    folder: tempfile::TempDir,
    /// The folders that come first on the `PATH`.
    programs: &'a [PathBuf],
    target: &'a Path,
}

impl Reader<'_> {
    fn follow(&self, page: &str) -> Result {
        let kernels =
            [files::list("examples", "mlir")?, files::list("examples/toy-dialect", "mlir")?];
        files::copy(&kernels.concat(), self.folder.path())?;
        let blocks = Regex::new(r"(?ms)(?:^<!-- (file|from): (\S+) -->\n)?^```(\w*)\n(.*?)^```$")?;
        for block in blocks.captures_iter(page) {
            let (tag, text) = (block.get(1).map(|tag| tag.as_str()), &block[4]);
            match tag {
                Some("file") => fs::write(self.folder.path().join(&block[2]), text)?,
                Some(_) => check_excerpt(text, &block[2])?,
                None if &block[3] == "console" => {
                    format!("\n{text}")
                        .split("\n$ ")
                        .skip(1)
                        .try_for_each(|it| self.session(it))?;
                }
                None if &block[3] == "sh" => {
                    text.lines().try_for_each(|line| check_excerpt(line, ".ci/run"))?;
                }
                None => {}
            }
        }
        Ok(())
    }

    /// Runs a command, and compares what it prints with the lines after it.
    fn session(&self, text: &str) -> Result {
        let text = text.replace("\\\n", "");
        let (line, expected) = text.split_once('\n').unwrap_or((&text, ""));
        let script = line.replace("--manifest-path ", "--manifest-path \"$CHECKOUT\"/");
        let script = script.replace("cargo run --release --", "gyre");
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = self.programs.iter().cloned().chain(env::split_paths(&inherited));
        let output = Command::new("bash")
            .args(["-o", "pipefail", "-c", &format!("exec 2>&1; {script}")])
            .current_dir(&self.folder)
            .env("PATH", env::join_paths(path)?)
            .env("CHECKOUT", root())
            .env("CARGO_TARGET_DIR", self.target)
            // As build scripts have it, so that the examples share what they build.
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("CARGO_TERM_QUIET", "true")
            // Mesa complains on a machine without a desktop.
            .env("XDG_RUNTIME_DIR", self.folder.path())
            .env_remove("RUST_LOG")
            .output()?;

        let printed = String::from_utf8_lossy(&output.stdout);
        let pattern = Vec::from_iter(expected.trim_end().split("...").map(escape)).join(".*");
        let is_expected = Regex::new(&format!("(?s)^{pattern}$"))?.is_match(printed.trim_end());
        if is_expected && output.status.success() != expected.contains("error") {
            return Ok(());
        }
        Err(format!("`{line}` ends with {} and prints:\n{printed}", output.status).into())
    }
}

fn check_excerpt(text: &str, path: &str) -> Result {
    let whole = fs::read_to_string(root().join(path))?;
    match text.split("\n\n").find(|paragraph| !whole.contains(paragraph)) {
        Some(paragraph) => Err(format!("{path} doesn't have:\n{paragraph}").into()),
        None => Ok(()),
    }
}
