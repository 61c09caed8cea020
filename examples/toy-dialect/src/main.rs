//! `toy-opt FILE PASS...`: runs passes on a file in the toy dialect.

use std::process::ExitCode;

use gyre_ir_core::{Context, Program, Registry, Source};
use gyre_passes::{Catalog, PASSES};
use toy_opt::{LOWER, register};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

fn run(path: &str, passes: &[String]) -> Result<Program, Box<dyn std::error::Error>> {
    let targets = Registry::new().with(gyre_arith::register).with(gyre_scf::register);
    let cx = Context::new(targets.with(gyre_func::register).with(register));
    let catalog = Catalog { passes: &[PASSES, &[&LOWER]].concat(), registry: cx.registry() };
    let pipeline = catalog.parse(&format!("builtin.module({})", passes.join(",")))?;

    let source = Source::new(path, std::fs::read_to_string(path)?);
    let transformed = Program::read(&cx, &source, Default::default())
        .and_then(|mut program| pipeline.run(&mut program, &()).map(|()| program));
    Ok(transformed.map_err(|errors| errors.render(&source))?)
}

/// `RUST_LOG=gyre_dialect_conversion=debug` shows each pattern that is tried.
fn start_logging() {
    let Ok(Ok(targets)) = std::env::var("RUST_LOG").map(|it| it.parse::<Targets>()) else { return };
    let lines = tracing_subscriber::fmt::layer().without_time().with_writer(std::io::stderr);
    tracing_subscriber::registry().with(lines.with_target(false)).with(targets).init();
}

fn main() -> ExitCode {
    start_logging();
    let result = match &Vec::from_iter(std::env::args())[1..] {
        [path, passes @ ..] => run(path, passes),
        [] => Err("usage: toy-opt FILE [canonicalize] [cse] [lower-toy] ...".into()),
    };
    match result {
        Ok(program) => print!("{program}"),
        Err(error) => {
            eprintln!("{}", error.to_string().trim_end());
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
