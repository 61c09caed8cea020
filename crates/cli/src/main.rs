//! The `gyre` command.

mod compile;
mod expected;
mod failure;
mod input;
mod opt;
mod output;
mod parts;
mod translate;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use gyre_ir_core::STACK_SIZE;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::failure::Failure;

/// Compiles MLIR kernels to SPIR-V.
#[derive(Parser)]
#[command(name = "gyre", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Compile each gpu.module or spirv.module of a file to a SPIR-V binary
    Compile(compile::Arguments),
    /// Read MLIR, run passes on it and print it, as mlir-opt does
    Opt(opt::Arguments),
    /// Turn the SPIR-V dialect into a binary, or back, as mlir-translate does
    Translate(translate::Arguments),
}

/// The main thread's stack can be too small for deeply nested input, and can't be made larger.
fn main() -> ExitCode {
    let worker = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(run);
    worker.expect("a thread can be started").join().expect("the thread doesn't panic")
}

fn run() -> ExitCode {
    start_logging();
    let result = Cli::try_parse_from(opt::with_two_dashes(std::env::args_os()))
        .map_err(Failure::Usage)
        .and_then(|cli| match cli.command {
            Command::Compile(arguments) => compile::run(arguments),
            Command::Opt(arguments) => opt::run(arguments),
            Command::Translate(arguments) => translate::run(arguments),
        });
    match result {
        Ok(()) | Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Err(Failure::Usage(error)) => {
            _ = error.print();
            if error.use_stderr() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
        }
        Err(Failure::Report(text)) => {
            _ = std::io::stderr().write_all(text.as_bytes());
            ExitCode::FAILURE
        }
    }
}

/// `RUST_LOG=gyre_dialect_conversion=debug` shows the legalization tree.
fn start_logging() {
    if let Some(targets) =
        std::env::var("RUST_LOG").ok().and_then(|text| text.parse::<Targets>().ok())
    {
        let lines = tracing_subscriber::fmt::layer().without_time().with_writer(std::io::stderr);
        tracing_subscriber::registry().with(lines.with_target(false)).with(targets).init();
    }
}
