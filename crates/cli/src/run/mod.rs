//! `gyre run`.

mod arguments;
mod array;
mod choice;
mod console;
mod datum;
mod flags;
mod function;
mod kernel;
mod launch;
mod list;
mod numbers;
mod placement;
mod results;
mod session;
mod value;

use gyre_compiler::{Compiler, Program};
use gyre_ir_core::{Function, Unit, did_you_mean};

pub use self::flags::Arguments;
use self::session::Session;
use crate::failure::{Failure, Result};
use crate::input;
use crate::terminal::TerminalFlags;

pub fn run(flags: Arguments, terminal: &TerminalFlags) -> Result {
    let source = input::read_source(&flags.input)?;
    input::start_threads(source.len(), None)?;
    let compiler = Compiler::with_options(flags.options.clone().into());
    let unit = compiler.read(&source)?.into_unit();
    let session = Session { flags: &flags, terminal, source: &source, compiler: &compiler };
    match choose_function(&unit, &flags)? {
        Some(function) => function::run(&session, &unit.ir, function),
        None => kernel::run(&session, Program::from(unit)),
    }
}

/// `None` if a kernel is to run.
fn choose_function(Unit { ir, root }: &Unit, flags: &Arguments) -> Result<Option<Function>> {
    let Some(wanted) = flags.function.as_deref() else {
        let means_kernel = flags.kernel.is_some() || flags.groups.is_some();
        return Ok(gyre_runtime::default_function(ir, *root).filter(|_| !means_kernel));
    };
    let wanted = wanted.strip_prefix('@').unwrap_or(wanted);
    let all = gyre_runtime::host_functions(ir, *root);
    let names = Vec::from_iter(all.iter().map(|function| function.sym_name(ir).as_str(ir)));
    if let Some(position) = names.iter().position(|&name| name == wanted) {
        return Ok(Some(all[position]));
    }
    let hint = did_you_mean(wanted, names.iter().copied());
    let failure = Failure::message(format_args!("the host has no function named '{wanted}'{hint}"));
    Err(match names.is_empty() {
        true => failure.note("--kernel runs a kernel"),
        false => failure.note(format_args!("it has {}", names.join(", "))),
    })
}
