//! The second half of `--check`: whether a device agrees with the interpreter.

use gyre_compiler::CompileOptions;
use gyre_runner::Device;
use gyre_runtime::interpreter::{Datum, Mistake, MistakeKind};
use gyre_runtime::{Error, Executable, Reference, Value};

use super::session::Session;
use crate::failure::{Failure, Result};

/// A call of a function in the interpreter.
pub struct Checked<'a> {
    pub executable: &'a Executable,
    pub name: &'a str,
    /// Copies of the arguments from before the call.
    pub inputs: Vec<Value>,
    /// The arguments after the call, and then the results.
    pub outputs: Vec<Value>,
}

impl Checked<'_> {
    /// Makes the same call on a device. `name_of` says what an output is called.
    pub fn compare(
        self,
        session: &Session,
        device: &Device,
        name_of: impl Fn(usize) -> String,
    ) -> Result {
        let Self { executable, name, inputs: args, outputs } = self;
        let (settings, info) = (session.settings(), device.info());
        let lanes = info.subgroup_size;
        if lanes != settings.subgroup_size.get() && executable.depends_on_subgroup_size() {
            return skip(session, &info.name, &format!("its subgroups have {lanes} lanes"));
        }
        let failure = |error| session.failure(error);
        let copies =
            |values: &[Value]| values.iter().map(Value::to_datum).collect::<Result<Vec<_>, _>>();
        let inputs = &copies(&args).map_err(failure)?;
        let outputs = &copies(&outputs).map_err(failure)?;

        let loaded = executable.load(name, device);
        let results = loaded.and_then(|function| function.call(&args, &mut Vec::new()));
        let found = match results.and_then(|results| copies(&[args, results].concat())) {
            Ok(found) => found,
            Err(Error::Mistake(mistake)) => return Err(only_on(session, &info.name, mistake)),
            Err(error) => return skip(session, &info.name, &error.report().errors[0].cause.text),
        };
        let reference = Reference {
            semantics: executable.semantics(),
            ir: &executable.unit().ir,
            function: executable.find(name).map_err(failure)?,
            grid: None,
            settings,
            floats: CompileOptions::from(session.flags.options.clone()).floats,
            inputs,
            outputs,
        };
        judge(session, &reference, &found, &info.name, name_of)
    }
}

/// What doesn't compile, or what the device can't run, has still been checked.
pub fn skip(session: &Session, device: &str, cause: &str) -> Result {
    session.terminal.note(format_args!("the results aren't compared with {device}: {cause}"));
    Ok(())
}

pub fn only_on(session: &Session, device: &str, mistake: Mistake) -> Failure {
    session.stop_at(&mistake.note(format_args!("that is on {device}, and not in the interpreter")))
}

/// Fails if what a device has left is further from a reference than it may be.
pub fn judge(
    session: &Session,
    reference: &Reference,
    found: &[Datum],
    device: &str,
    name_of: impl Fn(usize) -> String,
) -> Result {
    let mut console = session.console();
    let comparison = reference.compare(found, &mut console);
    console.finish()?;
    let Reference { ir, function, .. } = *reference;
    if let Some(difference) = comparison.wide_index {
        let output = name_of(difference.argument);
        let message = format_args!(
            "a device's 32 bits of index change the result: in {output}, {difference}"
        );
        let mistake = Mistake::new(ir, MistakeKind::WideIndex, function.loc(ir), None, message);
        return Err(session.stop_at(&mistake));
    }
    for output in comparison.unordered.into_iter().map(&name_of) {
        let note = format_args!("{output} depends on the order of threads, and isn't compared");
        session.terminal.note(note);
    }
    let Some(difference) = comparison.difference else { return Ok(()) };
    let output = name_of(difference.argument);
    let message = format_args!("gives another result on {device}: in {output}, {difference}");
    let note = "the interpreter has found no mistake, so suspect the driver or the compiler";
    Err(Failure::in_source(session.source, function.error(ir, message).note(note)))
}
