//! `cargo xtask dist`: an archive for people without Rust.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Result, files, links, process};

const NOTICES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];
const COMPLETIONS: [(&str, &str); 3] =
    [("bash", "gyre.bash"), ("fish", "gyre.fish"), ("zsh", "_gyre")];

pub fn run() -> Result {
    process::run(process::cargo().args(["build", "--release", "--locked", "--package=gyre-cli"]))?;
    let (target, program) = (process::target_folder()?, format!("gyre{EXE_SUFFIX}"));
    let name = format!("gyre-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let staging = tempfile::tempdir()?;
    let (contents, built) = (staging.path().join(&name), target.join("release").join(&program));

    copy_manual(&contents)?;
    fs::copy(&built, contents.join(&program))?;
    fs::create_dir(contents.join("completions"))?;
    for (shell, file) in COMPLETIONS {
        let script = File::create(contents.join("completions").join(file))?;
        process::run(Command::new(&built).args(["completions", shell]).stdout(script))?;
    }

    fs::create_dir_all(target.join("dist"))?;
    let archive = target.join("dist").join(format!("{name}.tar.gz"));
    process::run(Command::new("tar").arg("-czf").arg(&archive).arg(&name).current_dir(&staging))?;
    try_out(&archive, &name, &program)?;
    println!("{}", archive.display());
    Ok(())
}

/// Copies the pages, the examples in MLIR, the licences, and every file that a page links to.
fn copy_manual(to: &Path) -> Result {
    let pages = files::pages()?;
    let mut wanted = [pages.clone(), files::list("examples", "mlir")?].concat();
    wanted.extend(NOTICES.map(PathBuf::from));
    for page in &pages {
        wanted.extend(links::of_page(process::root(), page)?.into_iter().map(|link| link.file));
    }
    files::copy(&wanted, to)
}

/// Unpacks the archive far from the checkout, and compiles a kernel there.
fn try_out(archive: &Path, name: &str, program: &str) -> Result {
    let elsewhere = tempfile::tempdir()?;
    process::run(Command::new("tar").arg("-xzf").arg(archive).current_dir(&elsewhere))?;
    let unpacked = elsewhere.path().join(name);
    let mut gyre = Command::new(unpacked.join(program));
    process::run(gyre.args(["compile", "examples/matmul.mlir"]).current_dir(unpacked))
}

#[test]
fn the_archive_has_no_dead_links() {
    let contents = tempfile::tempdir().unwrap();
    copy_manual(contents.path()).unwrap();
    assert!(contents.path().join("examples/toy-dialect/src/lower.rs").is_file());
    if let Err(dead) = links::check(contents.path(), &files::pages().unwrap()) {
        panic!("{dead}");
    }
}
