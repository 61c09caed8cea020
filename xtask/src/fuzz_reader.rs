//! `cargo xtask fuzz-reader`: libFuzzer on one of the programs in `fuzz/`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Result, process, tools};

/// Makes the compiler count edges for libFuzzer. Without a sanitizer, this needs no nightly Rust.
const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Reader {
    /// The parser of MLIR
    Text,
    /// The reader of SPIR-V
    Binary,
}

pub fn run(reader: Reader, minutes: u64) -> Result {
    tools::ensure_installed()?;
    let root = Path::new(process::ROOT);
    let name = ["text", "binary"][reader as usize];
    let corpus = root.join("fuzz/corpus").join(name);
    fs::create_dir_all(&corpus)?;
    let mut folders = vec![corpus.clone()];
    match reader {
        Reader::Text => {
            let cases = entries(&root.join("crates"))?.into_iter().map(|it| it.join("tests/cases"));
            folders.extend(cases.filter(|cases| cases.exists()).chain([root.join("examples")]));
        }
        Reader::Binary => compile_examples(&root.join("examples"), &corpus)?,
    }
    process::run(
        process::cargo()
            .current_dir(root.join("fuzz"))
            .env("RUSTFLAGS", COVERAGE)
            // Naming the target keeps those flags from build scripts and macros.
            .args(["run", "--release", "--target", "host-tuple", "--bin", name, "--"])
            .args(["-max_len=6000", "-timeout=20", &format!("-max_total_time={}", minutes * 60)])
            .args(folders),
    )
}

fn compile_examples(examples: &Path, corpus: &Path) -> Result {
    for example in entries(examples)? {
        if let Some(name) = example.file_name()
            && example.extension().is_some_and(|extension| extension == "mlir")
        {
            let mut compile = process::cargo();
            compile.args(["run", "--quiet", "--", "compile"]).arg(&example);
            process::run(compile.arg("-o").arg(corpus.join(name).join("")))?;
        }
    }
    Ok(())
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}
