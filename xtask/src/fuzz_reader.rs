//! `cargo xtask fuzz-reader`: libFuzzer on one of the programs in `fuzz/`.

use std::fs;
use std::path::Path;

use crate::{Result, files, process, tools};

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
    let root = process::root();
    let name = ["text", "binary"][reader as usize];
    let corpus = root.join("fuzz/corpus").join(name);
    fs::create_dir_all(&corpus)?;
    let mut folders = vec![corpus.clone()];
    match reader {
        Reader::Text => {
            let cases = fs::read_dir(root.join("crates"))?
                .flatten()
                .map(|it| it.path().join("tests/cases"));
            folders.extend(cases.filter(|cases| cases.exists()).chain([root.join("examples")]));
        }
        Reader::Binary => compile_examples(&corpus)?,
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

fn compile_examples(corpus: &Path) -> Result {
    for example in files::list("examples", "mlir")? {
        let mut compile = process::cargo();
        compile.args(["run", "--quiet", "--", "compile"]).arg(&example);
        process::run(compile.arg("-o").arg(corpus.join(&example).join("")))?;
    }
    Ok(())
}
