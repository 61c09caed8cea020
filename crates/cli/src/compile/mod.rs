//! `gyre compile`.

mod destinations;

use std::ffi::OsStr;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use gyre_compiler::{Binary, CompileOptions, Compiler, Driver, Program};
use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::{Registry, Source};
use gyre_passes::{Catalog, Observer};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use self::destinations::{Content, Destinations, File};
use crate::failure::{Failure, Result};
use crate::options::CompileFlags;
use crate::output::{self, Form, Outputs};
use crate::terminal::TerminalFlags;
use crate::watch::{Times, WatchFlags, Watcher};
use crate::{input, threads};

const EXAMPLES: &str = "\
Examples:
  gyre compile kernel.mlir                     writes kernel.spv
  gyre compile kernel.mlir --reflect           also writes kernel.reflect.json
  gyre compile kernel.mlir --emit asm -g -o -  prints assembly with source lines
  gyre compile kernel.mlir -o out/             writes out/kernel.spv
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
    /// Work around only this driver's faults: nvidia, lavapipe or pocl [default: those of all]
    #[arg(long, value_name = "NAME")]
    driver: Option<Driver>,
    /// Only print the passes that compile the file, for `gyre opt --pass-pipeline`
    #[arg(long, conflicts_with_all = ["output", "reflect"])]
    print_pipeline: bool,
    #[command(flatten)]
    options: CompileFlags,
    #[command(flatten)]
    watch: WatchFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Emit {
    /// A binary
    Spv,
    /// Text in MLIR's SPIR-V dialect
    Mlir,
    /// Text in the assembly language of spirv-as
    Asm,
    /// The whole program as MLIR, with its kernels outlined and not yet lowered
    Gpu,
}

/// An input and what became of it.
struct Compiled<'a> {
    path: &'a Path,
    /// What outputs are named after. A stream has no name.
    stem: Option<&'a OsStr>,
    source: Source,
    product: Product,
}

enum Product {
    Binaries(Vec<Binary>),
    /// For [`Emit::Gpu`].
    Program(Box<Program>),
}

pub fn run(arguments: Arguments, terminal: &TerminalFlags) -> Result {
    let Arguments {
        inputs,
        output,
        emit,
        reflect,
        mut threads,
        driver,
        print_pipeline,
        options,
        watch,
    } = arguments;
    let start = Instant::now();
    let options = CompileOptions { driver, keep_mlir: emit == Emit::Mlir, ..options.into() };
    let printing = PrintOptions { locations: options.debug_info, ..PrintOptions::CUSTOM };
    let compiler = Compiler::with_options(options);
    if print_pipeline {
        return print_pipelines(&compiler, &inputs);
    }
    let destinations = Destinations::new(&inputs, output, emit, reflect)?;
    for name in watch.named_passes() {
        let catalog = Catalog { passes: &gyre_compiler::passes(), registry: &Registry::new() };
        catalog.pass(name).map_err(Failure::message)?;
    }
    let times = Times::default();
    let watcher = Watcher { flags: &watch, options: Default::default(), times: &times };
    if !watcher.accepts_units() {
        threads = Some(NonZeroUsize::MIN);
    }
    let compiled = compile_all(&compiler, &inputs, emit, threads, &watcher);
    if watch.mlir_timing {
        _ = io::stderr().write_all(times.report(start.elapsed()).as_bytes());
    }
    let compiled = compiled?;
    for input in &compiled {
        if let Product::Binaries(binaries) = &input.product {
            binaries.iter().flat_map(|it| &it.remarks).for_each(|remark| terminal.remark(remark));
        }
    }

    let mut outputs = Outputs::new(inputs.iter().map(PathBuf::as_path));
    let files = destinations.files(&compiled, &mut outputs)?;
    let write = |file: &&File| file.output.write(|out| write(file.content, printing, out));
    // What goes to a stream can't be taken back, so it comes after all that may fail.
    let (streams, others): (Vec<_>, Vec<_>) = files.iter().partition(|it| it.output.is_stream());
    others.par_iter().map(write).collect::<Vec<_>>().into_iter().collect::<Result>()?;
    streams.iter().try_for_each(write)?;
    outputs.commit()?;
    #[cfg(feature = "offload")]
    if compiler.options().explain {
        explain(&compiler, &compiled, !streams.is_empty())?;
    }

    // The process ends here, which frees memory much faster.
    drop(files);
    std::mem::forget((compiler, compiled));
    Ok(())
}

/// Prints the kernels of each input, on standard error if an output has taken standard output.
#[cfg(feature = "offload")]
fn explain(compiler: &Compiler, compiled: &[Compiled], is_output_taken: bool) -> Result {
    let mut text = String::new();
    for input in compiled {
        let unit = compiler.outline(&input.source, &())?.into_unit();
        text.extend(
            gyre_compiler::offload::explain(&unit.ir, unit.root).iter().map(ToString::to_string),
        );
    }
    if is_output_taken {
        _ = io::stderr().write_all(text.as_bytes());
        return Ok(());
    }
    output::print(&text)
}

/// Prints one line for each file.
fn print_pipelines(compiler: &Compiler, inputs: &[PathBuf]) -> Result {
    let mut text = String::new();
    for path in inputs {
        text += &format!("{}\n", compiler.pipeline(&input::read_source(path)?)?);
    }
    let mut outputs = Outputs::new(inputs.iter().map(PathBuf::as_path));
    outputs.add(Path::new("-"), Form::OtherText)?.write(|out| out.write_all(text.as_bytes()))?;
    outputs.commit()
}

fn compile_all<'a>(
    compiler: &Compiler,
    inputs: &'a [PathBuf],
    emit: Emit,
    threads: Option<NonZeroUsize>,
    observer: &dyn Observer,
) -> Result<Vec<Compiled<'a>>> {
    let compile = |path: &'a Path| {
        let source = input::read_source(path)?;
        let product = if emit == Emit::Gpu {
            Product::Program(Box::new(compiler.outline(&source, observer)?))
        } else {
            let binaries = compiler.compile_observed(&source, observer)?;
            tracing::info!(file = source.name(), modules = binaries.len(), "compiled");
            Product::Binaries(binaries)
        };
        let stem = path.file_stem().filter(|_| !output::is_stream(path));
        Ok(Compiled { path, stem, source, product })
    };
    threads::start_for(inputs, threads)?;
    if let [path] = inputs {
        return Ok(vec![compile(path)?]);
    }
    let style = ProgressStyle::with_template("Compiling {wide_bar} {pos}/{len}");
    let bar =
        ProgressBar::new(inputs.len() as u64).with_style(style.expect("the template is fixed"));
    let results = inputs.par_iter().map(|path| compile(path));
    let results: Vec<_> = results.inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();
    Failure::collect(results)
}

fn write(content: Content, options: PrintOptions, out: &mut dyn Write) -> io::Result<()> {
    match content {
        Content::Code(binary, Emit::Spv) => out.write_all(&binary.to_bytes()),
        Content::Code(binary, Emit::Asm) => {
            out.write_all(binary.disassemble().map_err(io::Error::other)?.as_bytes())
        }
        Content::Code(binary, _) => out.write_all(binary.mlir.as_deref().unwrap_or("").as_bytes()),
        Content::Reflection(binary) => {
            out.write_all((serde_json::to_string_pretty(&binary.reflection)? + "\n").as_bytes())
        }
        Content::Weights(weights) => weights.write(out),
        Content::Program(program) => program.print(options, out),
    }
}
