//! Running a function of the host.

use std::time::{Duration, Instant};

use gyre_compiler::CompileOptions;
use gyre_runner::Device;
use gyre_runtime::interpreter::Console;
use gyre_runtime::numpy::{Signature, for_dtype};
use gyre_runtime::{CheckedFunction, Error, Executable, Function, Profile, Value};

use super::arguments::check_arguments;
use super::array::NpyFile;
use super::datum::datums;
use super::results::{Array, Named, Results};
use super::session::Session;
use super::trace::Trace;
use crate::failure::{Failure, Result};

pub fn run(session: &Session, executable: &Executable, name: &str) -> Result {
    let (flags, ir) = (session.flags, &executable.unit().ir);
    let failure = |error| session.failure(error);
    let function = executable.find(name).map_err(failure)?;

    let inputs = &function.signature(ir).inputs;
    let Signature { arguments: mut expected, is_written, results: returned, .. } =
        Signature::of(ir, function).map_err(failure)?;
    for (argument, path) in expected.iter_mut().zip(&flags.arguments) {
        if path.is_file()
            && let Ok(file) = NpyFile::open(path)
        {
            *argument = for_dtype(argument, file.dtype).into_owned();
        }
    }
    let mut values = check_arguments(name, &expected, &flags.arguments).map_err(|failure| {
        if flags.function.is_none() && executable.has_kernels() {
            return failure.note("--kernel or --groups runs a kernel in place of this function");
        }
        failure
    })?;

    let written = Vec::from_iter((0..values.len()).filter(|&index| is_written[index]));
    let mut names = Vec::from_iter((0..returned.len()).map(Named::result));
    names.extend(written.iter().map(|&index| Named::argument(index, &expected, &values)));
    let results = Results::plan(names, &values, &flags.input, flags.output.as_deref())?;
    let trace = flags.trace.as_deref().map(|path| Trace::plan(path, flags)).transpose()?;

    let device = open_device(session, executable)?;
    let args = datums(ir, inputs, &expected, &values)?.into_iter();
    values.iter_mut().for_each(|value| value.release());
    let args = Vec::from_iter(args.zip(inputs).map(|(it, &ty)| Value::of_datum(ir, it, ty)));
    let runs_on = device.as_ref().map_or("the interpreter", |device| &device.info().name);
    let run = if flags.check {
        check(session, executable, name, device.clone(), &args)?
    } else {
        let loaded = match &device {
            Some(device) => executable.load(name, device),
            None => executable.interpret(name, session.settings()),
        };
        let loaded = loaded.map_err(failure)?;
        let explanations = loaded.explain(&args).map_err(failure)?;
        session.report(&String::from_iter(explanations.iter().map(ToString::to_string)))?;
        call(session, &loaded, &args, &is_written)?
    };

    let returned = run.results.iter().zip(&returned).map(|(it, ty)| Array::of_result(it, ty));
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
        session.report(&format!("{}\n", run.profile))?;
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

/// What the last call has left, and the time of each.
#[derive(Default)]
struct Run {
    results: Vec<Value>,
    profile: Profile,
    times: Vec<Duration>,
}

fn check(
    session: &Session,
    executable: &Executable,
    name: &str,
    device: Option<Device>,
    args: &[Value],
) -> Result<Run> {
    let floats = CompileOptions::from(session.flags.options.clone()).floats;
    let mut console = session.console();
    let checked = CheckedFunction::new(executable, name, device, floats)
        .and_then(|function| function.call(args, &mut console));
    console.finish()?;
    let (results, omissions) = checked.map_err(|error| session.failure(error))?;
    session.show_omissions(omissions);
    Ok(Run { results, ..Run::default() })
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
