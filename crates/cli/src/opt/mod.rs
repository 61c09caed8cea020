//! `gyre opt`.

mod expected;
mod passes;
mod print;
mod watch;

use std::ffi::OsString;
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

use self::expected::Strictness;
use self::passes::PassFlags;
use self::print::PrintFlags;
use self::watch::{Times, WatchFlags, Watcher};
use crate::failure::{Failure, Result};
use crate::input;
use crate::output::Staged;

const SPLIT_MARKER: &str = "// -----";

#[derive(clap::Args)]
#[command(args_override_self = true, mut_args = with_optional_value)]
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
    /// Treat each part between lines that start with '// -----' as a file of its own
    #[arg(long, value_name = "MARKER", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = SPLIT_MARKER)]
    split_input_file: Option<String>,
    /// The line between the results of the parts
    #[arg(long, value_name = "MARKER", default_value = SPLIT_MARKER)]
    output_split_marker: String,
    /// Succeed if there are errors on exactly the lines that 'expected-error' comments name
    #[arg(long, value_name = "WHICH", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "all")]
    verify_diagnostics: Option<Strictness>,
    /// Use one thread
    #[arg(long)]
    mlir_disable_threading: bool,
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
    let source = input::read_source(&arguments.input)?;
    let threads = arguments.mlir_disable_threading.then_some(NonZeroUsize::MIN);
    input::start_threads(source.text().len(), threads)?;
    let parts = match &arguments.split_input_file {
        Some(marker) => source.split_at_lines(marker),
        None => vec![source],
    };

    let session = Session { arguments, registry, pipeline, times: Times::default() };
    let mut errors = String::new();
    let output =
        Staged::new(&session.arguments.output, |out| session.process(&parts, out, &mut errors))?;
    if session.arguments.watch.mlir_timing {
        _ = io::stderr().write_all(session.times.report(start.elapsed()).as_bytes());
    }
    if errors.is_empty() { output.publish() } else { Err(Failure::Report(errors)) }
}

impl Session {
    /// Prints the result of each part to `out`, or its errors to `errors`.
    fn process(
        &self,
        parts: &[Source],
        out: &mut dyn Write,
        errors: &mut String,
    ) -> io::Result<()> {
        let Self { arguments, times, .. } = self;
        for (index, source) in parts.iter().enumerate() {
            if index > 0 && !arguments.output_split_marker.is_empty() {
                writeln!(out, "{}", arguments.output_split_marker)?;
            }
            let result = self.transform(source);
            if let Ok(program) = &result {
                times.measure("print", || program.print(arguments.print.options(source), out))?;
            }
            let found = result.as_ref().err().map_or(&[][..], |found| found);
            let verdict = match arguments.verify_diagnostics {
                Some(strictness) => expected::check(source, found, strictness),
                None => Diagnostics::check(found.iter().cloned()),
            };
            errors.extend(verdict.err().map(|failed| failed.render(source)));
            if index + 1 == parts.len() {
                // The process ends here, which frees memory much faster.
                std::mem::forget(result);
            }
        }
        Ok(())
    }

    fn transform(&self, source: &Source) -> std::result::Result<Program, Diagnostics> {
        let Self { arguments, registry, pipeline, times } = self;
        let cx = Context::new(Arc::clone(registry));
        let options = ParseOptions {
            allow_unregistered: arguments.allow_unregistered_dialect,
            implicit_module: !arguments.no_implicit_module,
        };
        let mut program = times.measure("parse", || Program::parse(&cx, source, options))?;
        times.measure("verify", || program.verify())?;
        let options = arguments.print.options(source);
        pipeline.run(&mut program, &Watcher { flags: &arguments.watch, options, times })?;
        Ok(program)
    }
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
