//! A call from Python, of a function or of the one that launches a kernel.

use std::fmt::{self, Display};

use gyre_compiler::Floats;
use gyre_ir_core::Type;
use gyre_runtime::interpreter::{Console, Settings};
use gyre_runtime::numpy::{ItemType, Signature, declaration};
use gyre_runtime::{CheckedFunction, Executable, Function, Omission, Value};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arguments::{Arguments, Parameters};
use crate::array::Array;
use crate::console::PythonConsole;
use crate::device::Device;
use crate::error::{Error, Result, warn};
use crate::host_array::to_numpy;
use crate::profile::Profile;

/// A function that has been loaded. It displays as its signature and its device.
pub struct Callee {
    pub parameters: Parameters,
    pub device: Option<Device>,
    results: Vec<(Type, ItemType)>,
    code: Code,
}

enum Code {
    Plain(Function),
    Checked(CheckedFunction),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    Off,
    On,
}

/// What a run has left, apart from its memrefs.
#[derive(Default)]
struct Outcome {
    results: Vec<Value>,
    times: gyre_runtime::Profile,
    omissions: Vec<Omission>,
}

impl Callee {
    pub fn load(
        executable: &Executable,
        name: &str,
        device: Option<Device>,
        check: bool,
        floats: Floats,
    ) -> Result<Self> {
        let (ir, definition) = (&executable.unit().ir, executable.find(name)?);
        let signature = Signature::of(ir, definition)?;
        let code = match device.map(Device::open).transpose()? {
            handle if check => {
                Code::Checked(CheckedFunction::new(executable, name, handle, floats)?)
            }
            Some(handle) => Code::Plain(executable.load(name, &handle)?),
            None => Code::Plain(executable.interpret(name, Settings::default())?),
        };
        let types = definition.signature(ir);
        let parameters = Parameters::new(ir.context(), name, &signature, &types.inputs);
        let results = types.results.iter().copied().zip(signature.results).collect();
        Ok(Self { parameters, device, results, code })
    }

    /// `hidden` follows the caller's arguments. The profile has times only if they are asked for.
    pub fn call(&self, args: &Bound<PyTuple>, hidden: &[Value], timing: Timing) -> Result<Profile> {
        let py = args.py();
        let function = match &self.code {
            Code::Plain(function) => function,
            Code::Checked(_) if timing == Timing::On => {
                return Err(Error::argument("a call with check=True can't be profiled"));
            }
            Code::Checked(checked) => checked.interpreted(),
        };
        let arguments = Arguments::new(&self.parameters, args)?;
        let (values, outcome) = arguments.with_values(py, function, |mut values| {
            values.extend_from_slice(hidden);
            let outcome = PythonConsole::serve(|console| self.run(&values, console, timing))?;
            Ok((values, outcome))
        })?;
        arguments.write_back(py, &values)?;
        for omission in outcome.omissions {
            warn(py, omission)?;
        }
        Ok(Profile { result: self.to_python(py, outcome.results)?, times: outcome.times })
    }

    fn run(
        &self,
        args: &[Value],
        console: &mut dyn Console,
        timing: Timing,
    ) -> Result<Outcome, gyre_runtime::Error> {
        let mut outcome = Outcome::default();
        match (&self.code, timing) {
            (Code::Plain(function), Timing::Off) => {
                outcome.results = function.call(args, console)?;
            }
            (Code::Plain(function), Timing::On) => {
                (outcome.results, outcome.times) = function.profile(args, console)?;
            }
            (Code::Checked(checked), _) => {
                (outcome.results, outcome.omissions) = checked.call(args, console)?;
            }
        }
        Ok(outcome)
    }

    fn to_python(&self, py: Python, results: Vec<Value>) -> Result<Py<PyAny>> {
        let mut objects = Vec::with_capacity(results.len());
        for (value, (_, item_type)) in results.into_iter().zip(&self.results) {
            objects.push(match value {
                Value::Array(array) => {
                    Bound::new(py, Array::new(array, item_type.clone()))?.into_any()
                }
                numbers => to_numpy(py, &numbers, item_type)?.get_item(())?,
            });
        }
        Ok(match objects.len() {
            0 => py.None(),
            1 => objects.remove(0).unbind(),
            _ => PyTuple::new(py, objects)?.into_any().unbind(),
        })
    }
}

impl Display for Callee {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Parameters { name, cx, arguments, .. } = &self.parameters;
        write!(f, "@{name}({})", Vec::from_iter(arguments.iter().map(declaration)).join(", "))?;
        let results = self.results.iter().map(|(ty, _)| ty.display(cx).to_string());
        match &Vec::from_iter(results)[..] {
            [] => {}
            [only] => write!(f, " -> {only}")?,
            several => write!(f, " -> ({})", several.join(", "))?,
        }
        if matches!(self.code, Code::Checked(_)) {
            f.write_str(", checked")?;
        }
        match self.device {
            Some(device) => write!(f, " on {}", device.name()),
            None => f.write_str(" in the interpreter"),
        }
    }
}
