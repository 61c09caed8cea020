//! Calling a function with the interpreter's checks, and then on a device to compare.

use std::fmt::{self, Display};

use gyre_compiler::Floats;
use gyre_interpreter::{Console, Datum, Mistake, MistakeKind, Mode, Settings};
use gyre_runner::Device;

use crate::compare::Muted;
use crate::numpy::{Signature, declaration};
use crate::{Array, Error, Executable, Function, Reference, Value};

/// A function whose calls stop at their first mistake, and fail if a device gives other results.
#[derive(Debug)]
pub struct CheckedFunction {
    executable: Executable,
    name: String,
    interpreted: Function,
    device: Option<Device>,
    floats: Floats,
}

/// A part of a check that can't be done. It displays as a note for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Omission {
    /// Nothing is compared with the device.
    Device {
        /// Its name.
        name: String,
        /// Why not.
        cause: String,
    },
    /// The output of this name depends on the order of threads.
    Unordered(String),
}

impl Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Device { name, cause } => {
                write!(f, "the results aren't compared with {name}: {cause}")
            }
            Self::Unordered(output) => {
                write!(f, "{output} depends on the order of threads, and isn't compared")
            }
        }
    }
}

impl Omission {
    /// What doesn't compile, or what a device can't run, has still been checked.
    pub fn of_device(device: &Device, cause: impl Display) -> Self {
        Self::Device { name: device.info().name.clone(), cause: cause.to_string() }
    }
}

impl CheckedFunction {
    /// `floats` is what the program's compiler may do with those.
    ///
    /// # Errors
    /// As [`Executable::interpret`].
    pub fn new(
        executable: &Executable,
        name: &str,
        device: Option<Device>,
        floats: Floats,
    ) -> Result<Self, Error> {
        let interpreted = executable.interpret(name, settings())?;
        Ok(Self { executable: executable.clone(), name: name.into(), interpreted, device, floats })
    }

    /// The function with the checks, but without the comparison.
    pub fn interpreted(&self) -> &Function {
        &self.interpreted
    }

    /// As [`Function::call`]. The results, and what the memrefs hold, are the interpreter's.
    ///
    /// # Errors
    /// Also if the device differs by more than the documented accuracy explains.
    pub fn call(
        &self,
        args: &[Value],
        console: &mut dyn Console,
    ) -> Result<(Vec<Value>, Vec<Omission>), Error> {
        let Some(device) = &self.device else {
            return Ok((self.interpreted.call(args, console)?, Vec::new()));
        };
        let inputs = args.iter().map(Value::deep_copy).collect::<Result<Vec<_>, _>>()?;
        let results = self.interpreted.call(args, console)?;
        let omissions = match self.obstacle(device, args)? {
            Some(cause) => vec![Omission::of_device(device, cause)],
            None => self.compare(device, inputs, &[args, &results].concat(), console)?,
        };
        Ok((results, omissions))
    }

    /// Why the device may rightly differ.
    fn obstacle(&self, device: &Device, args: &[Value]) -> Result<Option<String>, Error> {
        let lanes = device.info().subgroup_size;
        if lanes != settings().subgroup_size.get() && self.executable.depends_on_subgroup_size() {
            return Ok(Some(format!("its subgroups have {lanes} lanes")));
        }
        let users = |array: &Array| {
            args.iter().filter_map(Value::as_array).filter(|it| it.shares_buffer(array)).count()
        };
        let written = args.iter().zip(self.signature()?.is_written).filter(|(_, it)| *it);
        let is_shared = written.filter_map(|(arg, _)| arg.as_array()).any(|it| users(it) > 1);
        Ok(is_shared.then(|| "a written buffer is passed twice".into()))
    }

    fn signature(&self) -> Result<Signature, Error> {
        Signature::of(&self.executable.unit().ir, self.executable.find(&self.name)?)
    }

    fn compare(
        &self,
        device: &Device,
        args: Vec<Value>,
        outputs: &[Value],
        console: &mut dyn Console,
    ) -> Result<Vec<Omission>, Error> {
        let Self { executable, name, .. } = self;
        let copies =
            |values: &[Value]| values.iter().map(Value::to_datum).collect::<Result<Vec<_>, _>>();
        let inputs = &copies(&args)?;
        let loaded = executable.load(name, device);
        let results = loaded.and_then(|function| function.call(&args, &mut Muted(console)));
        let found = match results.and_then(|results| copies(&[args, results].concat())) {
            Ok(found) => found,
            Err(Error::Mistake(mistake)) => return Err(only_on(device, mistake).into()),
            Err(error) => {
                let cause = &error.report().errors[0].cause.text;
                return Ok(vec![Omission::of_device(device, cause)]);
            }
        };
        let reference = Reference {
            semantics: executable.semantics(),
            ir: &executable.unit().ir,
            function: executable.find(name)?,
            grid: None,
            settings: settings(),
            floats: self.floats,
            inputs,
            outputs: &copies(outputs)?,
        };
        let arguments = self.signature()?.arguments;
        let name_of = |index: usize| match arguments.get(index) {
            Some(argument) => declaration(argument),
            None => format!("result {}", index - arguments.len()),
        };
        reference.judge(&found, device, name_of, console)
    }
}

fn settings() -> Settings {
    Settings { mode: Mode::Check, ..Settings::default() }
}

/// Notes that the interpreter hasn't made a mistake that a device has.
pub fn only_on(device: &Device, mistake: Mistake) -> Mistake {
    let name = &device.info().name;
    mistake.note(format_args!("that is on {name}, and not in the interpreter"))
}

impl Reference<'_> {
    /// [Compares](Reference::compare) what a device has left. `name_of` says what an output is
    /// called.
    ///
    /// # Errors
    /// If it is further off than it may be.
    pub fn judge(
        &self,
        found: &[Datum],
        device: &Device,
        name_of: impl Fn(usize) -> String,
        console: &mut dyn Console,
    ) -> Result<Vec<Omission>, Error> {
        let Self { ir, function, .. } = *self;
        let comparison = self.compare(found, console);
        if let Some(difference) = comparison.wide_index {
            let output = name_of(difference.argument);
            let message = format_args!(
                "a device's 32 bits of index change the result: in {output}, {difference}"
            );
            let loc = function.loc(ir);
            return Err(Mistake::new(ir, MistakeKind::WideIndex, loc, None, message).into());
        }
        if let Some(difference) = comparison.difference {
            let (device, output) = (&device.info().name, name_of(difference.argument));
            let message =
                format_args!("gives another result on {device}: in {output}, {difference}");
            let note =
                "the interpreter has found no mistake, so suspect the driver or the compiler";
            return Err(function.error(ir, message).note(note).into());
        }
        Ok(comparison.unordered.into_iter().map(name_of).map(Omission::Unordered).collect())
    }
}
