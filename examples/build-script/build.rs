//! Compiles the kernel. An error in it fails the build, with its line and column.

use std::path::PathBuf;
use std::{env, fs};

use gyre_compiler::{Compiler, Source};

const KERNEL: &str = "src/square.mlir";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={KERNEL}");
    let binary = Compiler::new().compile_one(&Source::new(KERNEL, fs::read_to_string(KERNEL)?))?;
    let [width, ..] = binary.reflection.entry_points[0].workgroup_size.ok_or("no size")?;

    let words = &binary.words;
    let code = format!("const WORDS: &[u32] = &{words:?}; const WIDTH: u32 = {width};");
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("square.rs"), code)?)
}
