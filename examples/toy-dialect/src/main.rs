//! `toy-opt FILE PASS...`: runs passes on a file in the toy dialect.

use std::process::ExitCode;

use gyre_arith as arith;
use gyre_ir_core::{Context, Program, Registry, Source};
use gyre_passes::{Catalog, PASSES};
use toy_opt::{LOWER, register};

fn run(path: &str, passes: &[String]) -> Result<Program, Box<dyn std::error::Error>> {
    let dialects = Registry::new().with(arith::register).with(gyre_func::register).with(register);
    let cx = Context::new(dialects);
    let catalog = Catalog { passes: &[PASSES, &[&LOWER]].concat(), registry: cx.registry() };
    let pipeline = catalog.parse(&format!("builtin.module({})", passes.join(",")))?;

    let source = Source::new(path, std::fs::read_to_string(path)?);
    let transformed = Program::read(&cx, &source, Default::default())
        .and_then(|mut program| pipeline.run(&mut program, &()).map(|()| program));
    Ok(transformed.map_err(|errors| errors.render(&source))?)
}

fn main() -> ExitCode {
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
