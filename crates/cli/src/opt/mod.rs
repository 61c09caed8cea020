//! `gyre opt`.

mod passes;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::{Context, Program};

use self::passes::PassFlags;
use crate::failure::{Failure, Result};
use crate::{input, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// The MLIR file, or - for standard input
    #[arg(default_value = "-")]
    input: PathBuf,
    /// Where the result goes, or - for standard output
    #[arg(short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Keep ops, types and attributes of dialects that gyre doesn't know
    #[arg(long)]
    allow_unregistered_dialect: bool,
    /// Don't put the input into a module; it must be one op
    #[arg(long)]
    no_implicit_module: bool,
    /// Print every op in the generic syntax
    #[arg(long)]
    mlir_print_op_generic: bool,
    /// Use one thread
    #[arg(long)]
    mlir_disable_threading: bool,
    #[command(flatten)]
    passes: PassFlags,
}

pub fn run(arguments: Arguments) -> Result {
    let cx = Context::new(gyre_compiler::registry());
    let pipeline = arguments.passes.pipeline(cx.registry())?;
    let source = input::read_source(&arguments.input)?;
    input::start_threads(
        source.text().len(),
        arguments.mlir_disable_threading.then_some(NonZeroUsize::MIN),
    )?;

    let options = ParseOptions {
        allow_unregistered: arguments.allow_unregistered_dialect,
        implicit_module: !arguments.no_implicit_module,
    };
    let refused = |errors| Failure::in_source(&source, errors);
    let mut program = Program::read(&cx, &source, options).map_err(refused)?;
    pipeline.run(&mut program, &()).map_err(refused)?;

    let options = PrintOptions { generic: arguments.mlir_print_op_generic, ..PrintOptions::CUSTOM };
    let written = output::write(&arguments.output, |out| program.print(options, out));
    // The process ends here, which frees memory much faster.
    std::mem::forget((program, source));
    written
}

/// LLVM's tools take `-flag` for `--flag`, and scripts rely on that.
pub fn with_two_dashes(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments = Vec::from_iter(arguments);
    if arguments.get(1).is_some_and(|command| command == "opt" || command == "translate") {
        for argument in arguments.iter_mut().take_while(|argument| *argument != "--") {
            let text = argument.to_str().unwrap_or_default();
            let name = text.strip_prefix('-').and_then(|flag| flag.split('=').next());
            if name.is_some_and(|name| name.len() > 1 && !name.starts_with('-')) {
                *argument = format!("-{text}").into();
            }
        }
    }
    arguments
}
