//! Running a function of the host.

use std::path::Path;
use std::time::{Duration, Instant};

use gyre_compiler::reflection::{Argument, Number};
use gyre_ir_core::{Ir, Type, Value as IrValue};
use gyre_runner::Device;
use gyre_runtime::interpreter::{Console, Datum, Element, Format};
use gyre_runtime::{Error, Executable, Function, Profile, Value};

use super::arguments::{check_arguments, declaration};
use super::array::NpyFile;
use super::comparison::Checked;
use super::datum::datums;
use super::profile::{self, Trace};
use super::results::{Array, Named, Results};
use super::session::Session;
use crate::failure::{Failure, Result};

pub fn run(session: &Session, executable: &Executable, name: &str) -> Result {
    let (flags, ir) = (session.flags, &executable.unit().ir);
    let in_source = |error| Failure::in_source(session.source, error);
    let failure = |error| session.failure(error);
    let function = executable.find(name).map_err(failure)?;

    let signature = function.signature(ir);
    let parameters = function.entry(ir).expect("it has been prepared").args(ir);
    let mut expected = Vec::new();
    for (index, &parameter) in parameters.iter().enumerate() {
        let given = flags.arguments.get(index).map(AsRef::as_ref);
        expected.push(argument(ir, parameter, given).ok_or_else(|| {
            let ty = parameter.ty(ir).display(ir);
            in_source(function.error(ir, format_args!("takes {ty}, which is no number or array")))
        })?);
    }
    if let Some(ty) = signature.results.iter().find(|&&ty| numbers_of(ir, ty).is_none()) {
        let message = format_args!("gives {}, which is no number or array", ty.display(ir));
        return Err(in_source(function.error(ir, message)));
    }
    let mut values = check_arguments(name, &expected, &flags.arguments).map_err(|failure| {
        match flags.function {
            None => failure.note("--kernel or --groups runs a kernel in place of this function"),
            Some(_) => failure,
        }
    })?;

    let is_written = gyre_runtime::written_arguments(ir, function);
    let written = Vec::from_iter((0..values.len()).filter(|&index| is_written[index]));
    let mut names = Vec::from_iter((0..signature.results.len()).map(Named::result));
    names.extend(written.iter().map(|&index| Named::argument(index, &expected, &values)));
    let results = Results::plan(names, &values, &flags.input, flags.output.as_deref())?;
    let trace = flags.trace.as_deref().map(|path| Trace::plan(path, flags)).transpose()?;

    let device = open_device(session, executable)?;
    let (loaded, runs_on) = match device.as_ref().filter(|_| !flags.check) {
        Some(device) => (executable.load(name, device), device.info().name.as_str()),
        None => (executable.interpret(name, session.settings()), "the interpreter"),
    };
    let loaded = loaded.map_err(failure)?;
    let args = datums(ir, &signature.inputs, &expected, &values)?.into_iter();
    values.iter_mut().for_each(|value| value.release());
    let args = Vec::from_iter(args.zip(&signature.inputs).map(|(it, &ty)| value(ir, it, ty)));
    let compared = device.as_ref().filter(|_| flags.check);
    let copies = compared.map(|_| args.iter().map(Value::deep_copy).collect::<Result<Vec<_>, _>>());
    let inputs = copies.transpose().map_err(failure)?;
    let explanations = loaded.explain(&args).map_err(failure)?;
    session.report(&String::from_iter(explanations.iter().map(ToString::to_string)))?;
    let run = call(session, &loaded, &args, &is_written)?;
    if let Some((device, inputs)) = compared.zip(inputs) {
        let outputs = [&args[..], &run.results].concat();
        let name_of = |index: usize| match expected.get(index) {
            Some(argument) => declaration(argument),
            None => format!("result {}", index - expected.len()),
        };
        Checked { executable, name, inputs, outputs }.compare(session, device, name_of)?;
    }

    let returned = run.results.iter().zip(&signature.results).map(|(it, &ty)| array(ir, it, ty));
    let changed = written.into_iter().map(|index| {
        let argument = args[index].as_array().expect("a written argument is a memref");
        argument.read(|view| Array::of_buffer(&values[index], &view.buffer_bytes()).into_owned())
    });
    let arrays = returned.chain(changed).collect::<Result<Vec<_>, _>>().map_err(failure)?;
    results.deliver(arrays.into_iter())?;
    if let Some(trace) = trace {
        trace.write(name, runs_on, &run.profile)?;
    }
    if flags.profile {
        session.report(&profile::table(&run.profile))?;
    }
    session.show_times(run.times, runs_on)
}

/// A program without work for one needs none.
fn open_device(session: &Session, executable: &Executable) -> Result<Option<Device>> {
    if !executable.has_device_work() {
        return Ok(None);
    }
    match session.open_device()? {
        None if session.flags.times_launches() => {
            Err(Failure::message("--profile and --trace need a Vulkan device"))
        }
        device => Ok(device),
    }
}

fn array(ir: &Ir, result: &Value, ty: Type) -> Result<Array<'static>, Error> {
    let element = numbers_of(ir, ty).expect("that has been checked");
    let array = |datum: Datum| Array::of_datum(&datum, element, ir, ty);
    match result {
        Value::Numbers { .. } => result.to_datum().map(array),
        Value::Array(result) => result.read(|view| array(view.clone().into())),
    }
}

fn value(ir: &Ir, datum: Datum, ty: Type) -> Value {
    match datum {
        Datum::View(view) => Value::Array(view.into()),
        numbers => {
            let format = Format::of(ir, ty).expect("it is made of numbers");
            Value::Numbers { format, bits: numbers.bits() }
        }
    }
}

/// What the last call has left, and the time of each.
#[derive(Default)]
struct Run {
    results: Vec<Value>,
    profile: Profile,
    times: Vec<Duration>,
}

/// Calls as often as asked, each time with the same contents. Only the last call prints.
fn call(
    session: &Session,
    function: &Function,
    args: &[Value],
    is_written: &[bool],
) -> Result<Run> {
    let mut run = Run::default();
    let mut timed = |args: &[Value], console: &mut dyn Console| {
        run.results.clear();
        if session.flags.repeat.is_some() {
            function.upload(args)?;
        }
        let start = Instant::now();
        match session.flags.times_launches() {
            true => (run.results, run.profile) = function.profile(args, console)?,
            false => run.results = function.call(args, console)?,
        }
        run.times.push(start.elapsed());
        Ok::<_, Error>(())
    };
    for _ in 1..session.runs().get() {
        let fresh = |(arg, &is_written): (&Value, _)| {
            if is_written { arg.deep_copy() } else { Ok(arg.clone()) }
        };
        let copies: Result<Vec<_>, _> = args.iter().zip(is_written).map(fresh).collect();
        if copies.and_then(|copies| timed(&copies, &mut Vec::new())).is_err() {
            break;
        }
    }
    let mut console = session.console();
    let last = timed(args, &mut console);
    console.finish()?;
    last.map_err(|error| match error {
        Error::Source(_) | Error::Device { .. } => {
            session.failure(error).note("--device interpreter runs kernels without a device")
        }
        _ => session.failure(error),
    })?;
    Ok(run)
}

/// What an array of a type is made of.
fn numbers_of(ir: &Ir, ty: Type) -> Option<gyre_compiler::reflection::Element> {
    let element = gyre_runtime::element_type(ir, ty);
    let mut numbers = Argument::new(ir, None, element, Type::I64);
    let mut numbers = numbers.element.take().filter(|_| numbers.layout.is_none())?;
    numbers.number_bits = Element::of(ir, element)?.number_bits();
    Some(numbers)
}

/// An `index` has 64 bits on the host, unless its file has only 32.
fn argument(ir: &Ir, parameter: IrValue, given: Option<&Path>) -> Option<Argument> {
    let name = parameter.loc(ir).argument_name(ir).map(|name| name.as_str(ir));
    let mut argument = Argument::new(ir, name, parameter.ty(ir), Type::I64);
    let element = argument.element.as_mut()?;
    *element = numbers_of(ir, parameter.ty(ir))?;
    if element.number == Number::Index
        && let Some(path) = given.filter(|path| path.is_file())
        && NpyFile::open(path).is_ok_and(|file| file.dtype.bytes == 4)
    {
        element.number_bits = 32;
    }
    Some(argument)
}
