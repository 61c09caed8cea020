//! The `gyre` command, for its own program and for the Python package.

mod compile;
mod dashes;
#[cfg(feature = "run")]
mod devices;
mod expected;
mod failure;
mod input;
mod opt;
mod options;
mod output;
mod parts;
#[cfg(feature = "run")]
mod run;
mod terminal;
mod threads;
mod translate;
mod watch;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::failure::{Failure, Result};
use crate::terminal::TerminalFlags;

const EXAMPLES: &str = "\
Examples:
  gyre compile kernel.mlir
  gyre run kernel.mlir a.npy b.npy 2.5 --groups 16,16 -o out/
  gyre help run

RUST_LOG=info shows each step.";

const COMPLETIONS: &str = "\
Examples:
  gyre completions bash > ~/.local/share/bash-completion/completions/gyre
  gyre completions fish > ~/.config/fish/completions/gyre.fish";

/// Compiles MLIR kernels and programs on tensors to SPIR-V, and runs them.
#[derive(Parser)]
#[command(name = "gyre", version, propagate_version = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    terminal: TerminalFlags,
}

// Only the command that is run pays for its flags.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Compile kernels, parallel loops or programs on tensors to SPIR-V binaries
    Compile(compile::Arguments),
    /// Run a function or a kernel on NumPy arrays, or check it for mistakes
    #[cfg(feature = "run")]
    Run(run::Arguments),
    /// List the Vulkan devices
    #[cfg(feature = "run")]
    Devices,
    /// Read MLIR, run passes on it and print it, as mlir-opt does
    Opt(opt::Arguments),
    /// Turn the SPIR-V dialect into a binary, or back, as mlir-translate does
    Translate(translate::Arguments),
    /// Print a script that completes gyre's commands and flags in a shell
    #[command(after_help = COMPLETIONS)]
    Completions {
        /// The shell that will read the script
        shell: Shell,
    },
}

/// Does what a command line says. Its first word names the program.
///
/// It sets up threads, logs and signals for the whole process, which must end afterwards.
pub fn main(words: impl IntoIterator<Item = OsString>) -> ExitCode {
    terminal::start_logging();
    let cli = match Cli::try_parse_from(dashes::respell(words.into_iter())) {
        Ok(cli) => cli,
        Err(error) => {
            let is_help = output::unless_closed(error.print()).is_ok() && !error.use_stderr();
            return if is_help { ExitCode::SUCCESS } else { ExitCode::FAILURE };
        }
    };
    let result = match cli.command {
        Command::Compile(arguments) => compile::run(arguments, &cli.terminal),
        #[cfg(feature = "run")]
        Command::Run(arguments) => run::run(arguments, &cli.terminal),
        #[cfg(feature = "run")]
        Command::Devices => devices::run(),
        Command::Opt(arguments) => opt::run(arguments),
        Command::Translate(arguments) => translate::run(arguments),
        Command::Completions { shell } => completions(shell),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure(report)) => {
            cli.terminal.show(&report);
            ExitCode::FAILURE
        }
    }
}

fn completions(shell: Shell) -> Result {
    // The generator panics if it can't write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "gyre", &mut script);
    output::print(script)
}
