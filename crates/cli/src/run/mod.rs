//! `gyre run`.

mod arguments;
mod array;
mod console;
mod datum;
mod errors;
mod flags;
mod function;
mod kernel;
mod list;
mod numbers;
mod results;
mod session;
mod trace;
mod value;

use std::sync::Arc;

use gyre_compiler::{Compiler, Program};
use gyre_ir_core::Unit;
use gyre_runtime::Executable;

pub use self::flags::Arguments;
use self::session::Session;
use crate::failure::{Failure, Result};
use crate::terminal::TerminalFlags;
use crate::{input, threads};

pub fn run(flags: Arguments, terminal: &TerminalFlags) -> Result {
    // Even a short program may have many kernels for the driver to compile.
    threads::start(None)?;
    let source = input::read_source(&flags.input)?;
    let compiler = Arc::new(Compiler::with_options(flags.options.clone().into()));
    let unit = compiler.read(&source)?.into_unit();
    let session = Session { flags: &flags, terminal, source: &source, compiler: &compiler };
    match choose_function(&unit, &flags) {
        Some(name) => {
            let executable = Executable::new(compiler.clone(), gyre_runtime::semantics(), unit);
            function::run(&session, &executable, &name)
        }
        None if flags.times_launches() => {
            Err(Failure::message("--profile and --trace need a function of the host")
                .note("--repeat times a kernel"))
        }
        None => kernel::run(&session, Program::from(unit)),
    }
}

/// `None` if a kernel is to run.
fn choose_function(Unit { ir, root }: &Unit, flags: &Arguments) -> Option<String> {
    match flags.function.as_deref() {
        Some(name) => Some(name.strip_prefix('@').unwrap_or(name).to_owned()),
        None if flags.kernel.is_some() || flags.groups.is_some() => None,
        None => Some(gyre_runtime::default_function(ir, *root)?.sym_name(ir).as_str(ir).to_owned()),
    }
}
