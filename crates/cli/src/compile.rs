//! `gyre compile`.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf, is_separator};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use gyre_compiler::{Binary, CompileOptions, Compiler, Floats, Scalars, Target};
use gyre_ir_core::{Diagnostic, Source};
use rayon::prelude::*;

use crate::failure::{Failure, Result};
use crate::input;
use crate::output::{self, Staged};

#[derive(clap::Args)]
pub struct Arguments {
    /// The MLIR file, or - for standard input
    input: PathBuf,
    /// The .spv file, - for standard output, or DIR/ for one NAME.spv per module
    #[arg(short, value_name = "FILE|DIR/")]
    output: PathBuf,
    /// How many modules to compile at once, up to one per core, which is the default
    #[arg(long, short = 'j', value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
pub struct Options {
    /// What to compile for [default: what the file names, or else vulkan1.1]
    #[arg(long, value_parser = target_parser())]
    target: Option<Target>,
    /// How a kernel gets its scalar arguments
    #[arg(long, value_enum, default_value = "buffers")]
    scalars: ScalarsFlag,
    /// Make the scalar argument at this position a specialization constant with that id
    #[arg(long = "spec-constant", value_name = "POSITION")]
    spec_constants: Vec<usize>,
    /// Allow the buffers of different arguments to overlap
    #[arg(long)]
    may_alias: bool,
    /// Let the driver fuse and reorder float arithmetic
    #[arg(long)]
    fp_contract: bool,
    /// As --fp-contract, and give up NaN, infinities, the sign of zero and some accuracy
    #[arg(long)]
    fast_math: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ScalarsFlag {
    /// Each in a storage buffer of its own
    Buffers,
    /// All in one block of push constants
    PushConstants,
}

impl From<Options> for CompileOptions {
    fn from(flags: Options) -> Self {
        let scalars = match flags.scalars {
            ScalarsFlag::Buffers => Scalars::Buffers,
            ScalarsFlag::PushConstants => Scalars::PushConstants,
        };
        let floats = match (flags.fast_math, flags.fp_contract) {
            (true, _) => Floats::Fast,
            (false, true) => Floats::Contract,
            (false, false) => Floats::Exact,
        };
        Self {
            floats,
            scalars,
            spec_constants: flags.spec_constants,
            may_alias: flags.may_alias,
            target: flags.target,
        }
    }
}

fn target_parser() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(Target::ALL.map(Target::name))
        .try_map(|name| Target::named(&name).ok_or("no such target"))
}

pub fn run(Arguments { input, output, threads, options }: Arguments) -> Result {
    output::check_takes_binary(&input, &output)?;
    let source = input::read_source(&input)?;
    input::start_threads(source.text().len(), threads)?;
    let compiler = Compiler::with_options(options.into());
    let binaries =
        compiler.compile(&source).map_err(|errors| Failure::in_source(&source, errors))?;

    let is_folder = output.to_string_lossy().ends_with(is_separator) || output.is_dir();
    let written = match &binaries[..] {
        _ if is_folder => write_each(&source, &binaries, &output),
        [only] => output::write(&output, |out| out.write_all(&only.to_bytes())),
        several => {
            let message = format_args!(
                "there are {} modules, so the output must be a folder: -o DIR/",
                several.len()
            );
            Err(Failure::in_source(&source, Diagnostic::at(several[1].offset, message)))
        }
    };
    // The process ends here, which frees memory much faster.
    std::mem::forget((compiler, source, binaries));
    written
}

/// Writes all files before it puts any in its place, so that a failure changes none.
fn write_each(source: &Source, binaries: &[Binary], folder: &Path) -> Result {
    let names = Vec::from_iter(binaries.iter().map(|binary| file_name(source, binary)));
    // Some file systems don't tell upper case from lower.
    let mut taken = HashMap::new();
    for (name, binary) in names.iter().zip(binaries) {
        if let Some(other) = taken.insert(name.to_lowercase(), name) {
            let message =
                format_args!("this module's file, {name}, would replace another's, {other}");
            return Err(Failure::in_source(source, Diagnostic::at(binary.offset, message)));
        }
    }
    fs::create_dir_all(folder).map_err(|error| Failure::io("create", folder, &error))?;
    let stage = |(name, binary): (&String, &Binary)| {
        Staged::new(&folder.join(name), |out| out.write_all(&binary.to_bytes()))
    };
    let staged: Vec<_> = names.par_iter().zip(binaries).map(stage).collect();
    staged.into_iter().collect::<Result<Vec<_>>>()?.into_par_iter().try_for_each(Staged::publish)
}

/// The module's name, or else the input's, with `%XX` for what a file name can't or shouldn't hold.
fn file_name(source: &Source, binary: &Binary) -> String {
    let input_stem = Path::new(source.name()).file_stem().and_then(|stem| stem.to_str());
    let stem =
        binary.name.as_deref().filter(|name| !name.is_empty()).or(input_stem).unwrap_or("module");
    let mut name = String::new();
    for c in stem.chars() {
        if c.is_ascii_control() || "%/\\:*?\"<>|".contains(c) || c == '.' && name.is_empty() {
            _ = write!(name, "%{:02X}", u32::from(c));
        } else {
            name.push(c);
        }
    }
    name + ".spv"
}
