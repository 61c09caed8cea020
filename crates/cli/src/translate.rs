//! `gyre translate`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::{Context, Diagnostics, Program, Registry, Source};
use gyre_spirv_binary::{WriteOptions, serialize_program};

use crate::failure::{Failure, Result};
use crate::output::{Form, Output, Outputs};
use crate::parts::PartFlags;
use crate::{input, threads};

const EXAMPLES: &str = "\
Examples:
  gyre translate --serialize-spirv module.mlir -o module.spv
  gyre translate --deserialize-spirv module.spv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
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
    /// Keep each op's file, line and column in the binary
    #[arg(short = 'g', conflicts_with = "deserialize_spirv")]
    debug_info: bool,
    #[command(flatten)]
    parts: PartFlags,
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
    /// Write a spirv.module as a binary, read that back and print it
    #[arg(long)]
    test_spirv_roundtrip: bool,
}

pub fn run(arguments: Arguments) -> Result {
    let form = if arguments.direction.serialize_spirv { Form::Spirv } else { Form::SpirvModule };
    let mut outputs = Outputs::new([&*arguments.input]);
    let output = outputs.add(&arguments.output, form)?;
    let registry = Arc::new(gyre_compiler::registry());
    threads::start_for(&[&arguments.input], None)?;
    if arguments.direction.deserialize_spirv {
        translate_binary(&arguments.input, &output, registry)?;
    } else {
        translate_text(&arguments, &output, registry)?;
    }
    outputs.commit()
}

fn translate_text(arguments: &Arguments, output: &Output, registry: Arc<Registry>) -> Result {
    let Arguments { input, direction, parts, .. } = arguments;
    let source = input::read_source(input)?;
    let serialize = |source: &Source| serialize(arguments, &registry, source);
    if direction.serialize_spirv {
        return parts.run(source, output, serialize, |(words, _), out| {
            out.write_all(bytemuck::cast_slice(words))
        });
    }
    let round_trip = |source: &Source| {
        let (words, _) = serialize(source)?;
        gyre_spirv_binary::deserialize(
            &Context::new(Arc::clone(&registry)),
            bytemuck::cast_slice(&words),
        )
    };
    parts.run(source, output, round_trip, |program, out| program.print(Default::default(), out))
}

fn translate_binary(input: &Path, output: &Output, registry: Arc<Registry>) -> Result {
    let (name, bytes) = input::read_bytes(input)?;
    let cx = Context::new(registry);
    let program = gyre_spirv_binary::deserialize(&cx, &bytes)
        .map_err(|errors| Failure::in_binary(&name, &errors))?;
    drop(bytes);
    output.write(|mut out| program.print(Default::default(), &mut out))?;
    std::mem::forget(program);
    Ok(())
}

/// The words, and the program, so that the caller decides whether it is worth freeing.
fn serialize(
    arguments: &Arguments,
    registry: &Arc<Registry>,
    source: &Source,
) -> std::result::Result<(Vec<u32>, Program), Diagnostics> {
    let options = ParseOptions {
        implicit_module: !arguments.no_implicit_module,
        keep_going: arguments.parts.wants_all_errors(),
        ..Default::default()
    };
    let program = Program::read(&Context::new(Arc::clone(registry)), source, options)?;
    let options = WriteOptions { lines: arguments.debug_info, ..WriteOptions::NAMES };
    Ok((serialize_program(&program, options)?, program))
}
