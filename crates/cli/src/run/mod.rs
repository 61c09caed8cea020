//! `gyre run`.

mod array;
mod launch;
mod list;
mod numbers;
mod placement;
mod results;
mod value;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use gyre_compiler::reflection::{Argument, EntryPoint};
use gyre_compiler::{Binary, Compiler};

use self::launch::Launch;
use self::results::Results;
use self::value::Value;
use crate::failure::{Failure, Result};
use crate::options::CompileFlags;
use crate::{devices, input, output};

const EXAMPLES: &str = "\
Each ARGUMENT is one of:
  a.npy         an array that NumPy saved
  2.5           a scalar
  [1,2,3]       the numbers of a small array, row by row
  zeros         an array of zeros; zeros:4x8 gives it a shape

Examples:
  gyre run add.mlir '[1,2,3,4]' '[10,20,30,40]' zeros:4
  gyre run kernel.mlir a.npy b.npy 2.5 --groups 16,16 -o out/
  gyre run kernel.mlir a.npy b.npy 2.5 --groups 16,16 --device cpu --repeat 100";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The MLIR file, or - for standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// The kernel's arguments, in order
    #[arg(value_name = "ARGUMENT")]
    arguments: Vec<PathBuf>,
    /// How many workgroups to launch [default: the grid that the file states, or else 1]
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse_groups)]
    groups: Option<[u32; 3]>,
    /// Where the buffers that the kernel writes are saved as .npy [default: print them]
    #[arg(short, long, value_name = "DIR/|FILE.npy")]
    output: Option<PathBuf>,
    /// Which kernel to run, if the file has several
    #[arg(long, value_name = "[MODULE::]NAME")]
    kernel: Option<String>,
    /// A number from 'gyre devices', a part of a name, or cpu [default: the fastest kind]
    #[arg(long)]
    device: Option<String>,
    /// Run N times, each from the same inputs, and print the time that the kernel took
    #[arg(long, value_name = "N")]
    repeat: Option<NonZeroUsize>,
    #[command(flatten)]
    options: CompileFlags,
}

fn parse_groups(text: &str) -> std::result::Result<[u32; 3], &'static str> {
    const FORM: &str = "expected one to three counts, as in 16,16";
    let mut groups = [1; 3];
    for (axis, count) in text.split([',', 'x']).enumerate() {
        *groups.get_mut(axis).ok_or(FORM)? = count.trim().parse().map_err(|_| FORM)?;
    }
    Ok(groups)
}

pub fn run(flags: Arguments) -> Result {
    let source = input::read_source(&flags.input)?;
    input::start_threads(source.len(), None)?;
    let binaries = Compiler::with_options(flags.options.into()).compile(&source)?;
    let (binary, kernel) = choose_kernel(&binaries, flags.kernel.as_deref())?;
    if binary.reflection.requires.capabilities.contains(&gyre_compiler::Capability::Kernel) {
        let failure = Failure::message("this kernel is for OpenCL, and gyre runs them on Vulkan");
        return Err(failure.note("--target vulkan1.1 compiles it for that"));
    }
    let groups = choose_groups(kernel, flags.groups)?;
    let mut values = check_arguments(kernel, &flags.arguments)?;
    let results = Results::plan(kernel, &values, &flags.input, flags.output.as_deref())?;

    let device = devices::open(flags.device.as_deref())?;
    let mut launch = Launch::new(&device, binary, kernel, &mut values)?;
    let mut times = launch.run(groups, flags.repeat.unwrap_or(NonZeroUsize::MIN))?;
    results.deliver(&launch, &values)?;
    if flags.repeat.is_some() {
        times.sort();
        let (runs, name) = (times.len(), &device.info().name);
        let [least, median, most] = [0, runs / 2, runs - 1].map(|at| times[at]);
        let summary = format!("median {median:.2?}, least {least:.2?}, most {most:.2?}");
        let line = format!("{summary} in {} on {name}\n", counted(runs, "run"));
        match flags.output.is_some_and(|output| output::is_standard_output(&output)) {
            true => _ = std::io::stderr().write_all(line.as_bytes()),
            false => output::print(line)?,
        }
    }
    Ok(())
}

fn choose_kernel<'a>(
    binaries: &'a [Binary],
    wanted: Option<&str>,
) -> Result<(&'a Binary, &'a EntryPoint)> {
    let all = binaries.iter().flat_map(|binary| {
        binary.reflection.entry_points.iter().map(move |kernel| (binary, kernel))
    });
    let full_name = |(binary, kernel): (&Binary, &EntryPoint)| match &binary.name {
        Some(module) => format!("{module}::{}", kernel.name),
        None => kernel.name.clone(),
    };
    let is_wanted = |&it: &(&Binary, &EntryPoint)| {
        wanted.is_none_or(|wanted| wanted == it.1.name || wanted == full_name(it))
    };
    let failure = match (&Vec::from_iter(all.clone().filter(is_wanted))[..], wanted) {
        (&[only], _) => return Ok(only),
        ([], None) => return Err(Failure::message("the file has no entry point")),
        ([], Some(wanted)) => Failure::message(format_args!("no kernel is named '{wanted}'")),
        _ => Failure::message("there are several kernels; choose one with --kernel"),
    };
    Err(failure
        .note(format_args!("the file has {}", Vec::from_iter(all.map(full_name)).join(", "))))
}

/// The workgroups to launch: those given, or else those that the file states.
fn choose_groups(kernel: &EntryPoint, given: Option<[u32; 3]>) -> Result<[u32; 3]> {
    let groups = match (given, kernel.grid) {
        (Some(groups), _) => groups,
        (None, None) => [1; 3],
        (None, Some([Some(x), Some(y), Some(z)])) => [x, y, z],
        (None, Some(_)) => {
            let message = format!("the grid that launches @{} isn't one constant", kernel.name);
            return Err(Failure::message(message).note("--groups says how many to launch"));
        }
    };
    for (count, size) in groups.into_iter().zip(kernel.workgroup_size.unwrap_or([1; 3])) {
        if u64::from(count) * u64::from(size) > 1 << 31 {
            let message = format!("{count} workgroups of {size} have ids that don't fit index");
            return Err(Failure::message(message));
        }
    }
    Ok(groups)
}

/// Checks every argument before a device is opened, and reports all that are wrong.
fn check_arguments(kernel: &EntryPoint, given: &[PathBuf]) -> Result<Vec<Value>> {
    let (expected, name) = (&kernel.arguments, &kernel.name);
    if given.len() != expected.len() {
        let count = counted(expected.len(), "argument");
        let message = format!("@{name} takes {count}, not {}", given.len());
        let signature = Vec::from_iter(expected.iter().map(declaration)).join(", ");
        return Err(Failure::message(message).note(format_args!("it is @{name}({signature})")));
    }
    let check = |(index, (argument, text)): (usize, (&Argument, &PathBuf))| {
        Value::new(argument, text).map_err(|cause| wrong_argument(index, argument, text, &cause))
    };
    Failure::collect(expected.iter().zip(given).enumerate().map(check))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn declaration(argument: &Argument) -> String {
    argument.name.as_ref().map_or_else(|| argument.to_string(), |it| format!("%{it}: {argument}"))
}

fn wrong_argument(index: usize, argument: &Argument, text: &Path, cause: &str) -> Failure {
    let (declaration, text) = (declaration(argument), text.to_string_lossy());
    let text = text.trim_start();
    Failure::message(format_args!("argument {index} is {declaration}, but {text} {cause}"))
}
