//! `gyre translate`.

use std::path::PathBuf;

use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::{Context, Program};
use gyre_spirv_binary::{WriteOptions, serialize_program};

use crate::failure::{Failure, Result};
use crate::{input, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// The file, or - for standard input
    #[arg(default_value = "-")]
    input: PathBuf,
    /// Where the result goes, or - for standard output
    #[arg(short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    direction: Direction,
    /// Don't put the input into a module; it must be one op
    #[arg(long)]
    no_implicit_module: bool,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Direction {
    /// Write the one spirv.module in an MLIR file as a binary
    #[arg(long)]
    serialize_spirv: bool,
    /// Print a SPIR-V binary as a spirv.module
    #[arg(long)]
    deserialize_spirv: bool,
}

pub fn run(arguments: Arguments) -> Result {
    if arguments.direction.deserialize_spirv {
        return deserialize(&arguments);
    }
    serialize(&arguments)
}

fn deserialize(arguments: &Arguments) -> Result {
    let (name, bytes) = input::read_bytes(&arguments.input)?;
    input::start_threads(bytes.len(), None)?;
    let cx = Context::new(gyre_compiler::registry());
    let program = gyre_spirv_binary::deserialize(&cx, &bytes)
        .map_err(|errors| Failure::in_binary(&name, &errors))?;
    drop(bytes);
    output::write(&arguments.output, |mut out| program.print(Default::default(), &mut out))?;
    std::mem::forget(program);
    Ok(())
}

fn serialize(arguments: &Arguments) -> Result {
    output::check_takes_binary(&arguments.input, &arguments.output)?;
    let source = input::read_source(&arguments.input)?;
    input::start_threads(source.text().len(), None)?;
    let cx = Context::new(gyre_compiler::registry());
    let options =
        ParseOptions { implicit_module: !arguments.no_implicit_module, ..Default::default() };
    let program =
        Program::read(&cx, &source, options).map_err(|all| Failure::in_source(&source, all))?;
    let words = serialize_program(&program, WriteOptions { names: true })
        .map_err(|error| Failure::in_source(&source, error))?;
    // The process ends here, which frees memory much faster.
    std::mem::forget((program, source));
    output::write(&arguments.output, |out| out.write_all(bytemuck::cast_slice(&words)))
}
