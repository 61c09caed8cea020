//! `gyre compile`.

mod destinations;

use std::fs;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use gyre_compiler::{Binary, CompileOptions, Compiler};
use gyre_ir_core::Source;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use self::destinations::{Content, Destinations, File};
use crate::failure::{Failure, Result};
use crate::input::{self, Need};
use crate::options::Options;
use crate::output::{self, Staged};

const EXAMPLES: &str = "\
Examples:
  gyre compile kernel.mlir                     writes kernel.spv
  gyre compile kernel.mlir --reflect           also writes kernel.reflect.json
  gyre compile kernel.mlir --emit asm -g -o -  prints assembly with source lines
  gyre compile kernel.mlir -o out/             writes out/NAME.spv for each module @NAME
  gyre compile a.mlir b.mlir -o out/           writes out/a.spv and out/b.spv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The MLIR files, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// A file, - for standard output, or DIR/ for a file per module [default: beside each input]
    #[arg(short, long, value_name = "FILE|DIR/")]
    output: Option<PathBuf>,
    /// What to write
    #[arg(long, value_name = "FORM", default_value = "spv")]
    emit: Emit,
    /// Also describe the kernels' interfaces in JSON, beside each output or in FILE
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true)]
    reflect: Option<Option<PathBuf>>,
    /// How many modules to compile at once, up to one per core, which is the default
    #[arg(long, short = 'j', value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Emit {
    /// A binary
    Spv,
    /// Text in MLIR's SPIR-V dialect
    Mlir,
    /// Text in the assembly language of spirv-as
    Asm,
}

/// An input and what became of it.
struct Compiled<'a> {
    path: &'a Path,
    source: Source,
    binaries: Vec<Binary>,
}

pub fn run(Arguments { inputs, output, emit, reflect, threads, options }: Arguments) -> Result {
    let destinations = Destinations::new(&inputs, output, emit, reflect)?;
    let options = CompileOptions { keep_mlir: emit == Emit::Mlir, ..options.into() };
    let need = if options.debug_info { Need::WholeText } else { Need::Pieces };
    let compiler = Compiler::with_options(options);
    let compiled = compile_all(&compiler, &inputs, need, threads)?;

    let files = destinations.files(&compiled)?;
    destinations.folder().map_or(Ok(()), output::create_folder)?;
    let paths = files.iter().map(|file| &*file.path);
    output::check_keeps_inputs(inputs.iter().map(PathBuf::as_path), paths)?;
    // All files are written before any is put in its place, so that a failure changes none.
    let stage = |file: &File| {
        let contents = contents(file).map_err(|error| Failure::io("write", &file.path, &error))?;
        Staged::with_contents(&file.path, &contents)
    };
    let staged: Vec<_> = files.par_iter().map(stage).collect();
    staged
        .into_iter()
        .collect::<Result<Vec<_>>>()?
        .into_par_iter()
        .try_for_each(Staged::publish)?;

    // The process ends here, which frees memory much faster.
    drop(files);
    std::mem::forget((compiler, compiled));
    Ok(())
}

fn compile_all<'a>(
    compiler: &Compiler,
    inputs: &'a [PathBuf],
    need: Need,
    threads: Option<NonZeroUsize>,
) -> Result<Vec<Compiled<'a>>> {
    let compile = |path: &'a Path, source: Source| {
        let binaries = compiler.compile(&source)?;
        tracing::info!(file = source.name(), modules = binaries.len(), "compiled");
        Ok(Compiled { path, source, binaries })
    };
    if let [path] = inputs {
        let source = input::source(path, need)?;
        input::start_threads(source.len(), threads)?;
        return Ok(vec![compile(path, source)?]);
    }
    let bytes = inputs.iter().filter_map(|path| Some(fs::metadata(path).ok()?.len() as usize));
    input::start_threads(bytes.sum(), threads)?;
    let style = ProgressStyle::with_template("Compiling {wide_bar} {pos}/{len}");
    let bar =
        ProgressBar::new(inputs.len() as u64).with_style(style.expect("the template is fixed"));
    let results = inputs.par_iter().map(|path| compile(path, input::read_source(path)?));
    let results: Vec<_> = results.inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();
    Failure::collect(results)
}

fn contents(File { binary, content, .. }: &File) -> io::Result<Vec<u8>> {
    Ok(match content {
        Content::Code(Emit::Spv) => binary.to_bytes(),
        Content::Code(Emit::Mlir) => binary.mlir.as_deref().unwrap_or("").into(),
        Content::Code(Emit::Asm) => binary.disassemble().map_err(io::Error::other)?.into(),
        Content::Reflection => (serde_json::to_string_pretty(&binary.reflection)? + "\n").into(),
    })
}
