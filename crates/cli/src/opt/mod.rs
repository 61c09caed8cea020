//! `gyre opt`.

mod passes;
mod print;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction};
use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::{Context, Diagnostics, Program, Registry, Source};
use gyre_passes::{Catalog, Pipeline};

use self::passes::PassFlags;
use self::print::PrintFlags;
use crate::failure::{Failure, Result};
use crate::output::{Form, Outputs, Root};
use crate::parts::PartFlags;
use crate::watch::{Times, WatchFlags, Watcher};
use crate::{input, threads};

const EXAMPLES: &str = "\
Examples:
  gyre opt kernel.mlir --inline --canonicalize -o simpler.mlir
  gyre opt kernel.mlir --convert-gpu-to-spirv
  gyre opt kernel.mlir -p 'builtin.module(func.func(canonicalize{top-down=0}, cse))'";

#[derive(clap::Args)]
#[command(args_override_self = true, mut_args = with_optional_value, after_help = EXAMPLES)]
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
    /// Use one thread
    #[arg(long)]
    mlir_disable_threading: bool,
    #[command(flatten)]
    parts: PartFlags,
    #[command(flatten)]
    passes: PassFlags,
    #[command(flatten)]
    print: PrintFlags,
    #[command(flatten)]
    watch: WatchFlags,
}

/// LLVM's switches also take a value, as in `--verify-each=0`.
fn with_optional_value(flag: Arg) -> Arg {
    if !matches!(flag.get_action(), ArgAction::SetTrue) {
        return flag;
    }
    let flag = flag.num_args(0..=1).require_equals(true).value_name("BOOL");
    flag.value_parser(BoolishValueParser::new()).hide_possible_values(true)
}

/// What the parts of an input share.
struct Session {
    arguments: Arguments,
    registry: Arc<Registry>,
    pipeline: Pipeline,
    times: Times,
}

pub fn run(arguments: Arguments) -> Result {
    let (start, registry) = (Instant::now(), Arc::new(gyre_compiler::registry()));
    let catalog = Catalog { passes: &gyre_compiler::passes(), registry: &registry };
    let pipeline = arguments.passes.pipeline(catalog).map_err(Failure::message)?;
    for name in arguments.watch.named_passes() {
        catalog.pass(name).map_err(Failure::message)?;
    }
    let mut outputs = Outputs::new([&*arguments.input]);
    let root = if arguments.no_implicit_module { Root::Any } else { Root::Module };
    let output = outputs.add(&arguments.output, Form::Transformed(root))?;
    let threads = arguments.mlir_disable_threading.then_some(NonZeroUsize::MIN);
    threads::start_for(&[&arguments.input], threads)?;
    let source = input::read_source(&arguments.input)?;

    let session = Session { arguments, registry, pipeline, times: Times::default() };
    let Session { arguments, times, .. } = &session;
    let result = arguments.parts.run(
        source,
        &output,
        |source| session.transform(source),
        |program, out| times.measure("print", || program.print(arguments.print.options(), out)),
    );
    if arguments.watch.mlir_timing {
        _ = io::stderr().write_all(session.times.report(start.elapsed()).as_bytes());
    }
    result.and_then(|()| outputs.commit())
}

impl Session {
    fn transform(&self, source: &Source) -> std::result::Result<Program, Diagnostics> {
        let Self { arguments, registry, pipeline, times } = self;
        let cx = Context::new(Arc::clone(registry));
        let options = ParseOptions {
            allow_unregistered: arguments.allow_unregistered_dialect,
            skip_foreign_ops: false,
            implicit_module: !arguments.no_implicit_module,
            keep_going: arguments.parts.wants_all_errors(),
        };
        let mut program = times.measure("parse", || Program::parse(&cx, source, options))?;
        times.measure("verify", || program.verify())?;
        let options = arguments.print.options();
        pipeline.run(&mut program, &Watcher { flags: &arguments.watch, options, times })?;
        Ok(program)
    }
}
