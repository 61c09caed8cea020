//! Running one kernel: on a device, in the interpreter, or in both to compare them.
//!
//! It is compiled only for a device.

use std::num::NonZeroU32;
use std::time::Duration;

use gyre_compiler::reflection::{Argument, EntryPoint, SourceKernel};
use gyre_compiler::{Binary, Capability, CompileOptions, Program};
use gyre_ir_core::{Function, Ir, Unit};
use gyre_runner::Device;
use gyre_runtime::interpreter::{Console, Datum, Grid, Interpreter};
use gyre_runtime::launch::{Launch, LaunchError, choose_groups, choose_kernel, written};
use gyre_runtime::log::Log;
use gyre_runtime::numpy::declaration;
use gyre_runtime::{Omission, Reference, only_on};

use super::arguments::{check_arguments, wrong_argument};
use super::datum::{datums, with_contents};
use super::results::{Array, Named, Results};
use super::session::Session;
use super::value::Value;
use crate::failure::{Failure, Result};

/// The chosen kernel.
struct Kernel<'a> {
    session: &'a Session<'a>,
    /// The program that it is in.
    unit: &'a Unit,
    source: &'a SourceKernel,
}

/// The chosen kernel, compiled.
struct Compiled {
    binary: Binary,
    entry: EntryPoint,
    /// If there is one, it is the last argument.
    log: Option<Log>,
}

pub fn run(session: &Session, mut program: Program) -> Result {
    session.compiler.isolate_kernels(&mut program)?;
    let unit = &program.into_unit();
    let kernels = SourceKernel::all(&unit.ir, unit.root);
    let source = choose_kernel(&kernels, session.flags.kernel.as_deref());
    let source = source.map_err(|error| match kernels.len() {
        0 => Failure::from(error).placed_in(session.source),
        1 => error.into(),
        _ => Failure::from(error).note("--kernel chooses one"),
    })?;
    let kernel = Kernel { session, unit, source };
    match (session.open_device()?, source.function) {
        (Some(device), _) if !session.flags.check => kernel.run_on(&device),
        (device, Some(function)) => kernel.interpret(function, device.as_ref()),
        (Some(device), None) => {
            session.note("a spirv.module can't be interpreted, so it runs unchecked");
            kernel.run_on(&device)
        }
        (None, None) => Err(Failure::message("a spirv.module can't be interpreted")
            .note("it needs a Vulkan device; 'gyre devices' lists them")),
    }
}

impl Compiled {
    /// Those that the user gives.
    fn arguments(&self) -> &[Argument] {
        &self.entry.arguments[..self.entry.arguments.len() - usize::from(self.log.is_some())]
    }

    /// The positions of the arguments that it may change.
    fn written(&self) -> Vec<usize> {
        let positions = written(&self.entry).map(|binding| binding.argument);
        positions.filter(|&position| position < self.arguments().len()).collect()
    }
}

impl Kernel<'_> {
    fn ir(&self) -> &Ir {
        &self.unit.ir
    }

    fn options(&self) -> CompileOptions {
        self.session.flags.options.clone().into()
    }

    fn groups(&self, entry: &EntryPoint) -> Result<[u32; 3]> {
        let groups = choose_groups(entry, self.session.flags.groups);
        groups.map_err(|error| Failure::from(error).note("--groups says how many to launch"))
    }

    fn compile(&self) -> Result<Compiled> {
        let Self { session, unit, source } = self;
        let mut logging = Unit::copy_of(&unit.ir, unit.root);
        let log = Log::instrument(&mut logging.ir, logging.root);
        let binaries = session.compiler.compile_program(logging.into());
        let mut binaries =
            binaries.map_err(|error| Failure::from(error).placed_in(session.source))?;
        let binary = binaries.swap_remove(source.binary);
        if binary.reflection.requires.capabilities.contains(&Capability::Kernel) {
            let failure =
                Failure::message("this kernel is for OpenCL, and gyre runs them on Vulkan");
            return Err(failure.note("--target vulkan1.1 compiles it for that"));
        }
        let name = &source.entry.name;
        let entry = binary.reflection.entry_points.iter().find(|entry| entry.name == *name);
        let missing = || Failure::message(format_args!("@{name} doesn't become an entry point"));
        let mut entry = entry.ok_or_else(missing)?.clone();
        entry.workgroup_size = entry.workgroup_size.or(self.options().workgroup_size);
        let has_log =
            source.function.is_some() && entry.arguments.len() > source.entry.arguments.len();
        Ok(Compiled { binary, entry, log: has_log.then_some(log) })
    }

    /// The values on the command line, and where the written ones go afterwards.
    fn prepare(
        &self,
        arguments: &[Argument],
        written: &[usize],
    ) -> Result<(Vec<Value>, Results<'_>)> {
        let flags = self.session.flags;
        let values = check_arguments(&self.source.entry.name, arguments, &flags.arguments)?;
        let names = written.iter().map(|&index| Named::argument(index, arguments, &values));
        let results =
            Results::plan(names.collect(), &values, &flags.input, flags.output.as_deref())?;
        Ok((values, results))
    }

    fn launch<'d>(
        &self,
        device: &'d Device,
        compiled: &'d Compiled,
        groups: [u32; 3],
        values: &mut [Value],
    ) -> Result<(Launch<'d>, Vec<Duration>)> {
        let Compiled { binary, entry, log } = compiled;
        let launch = Launch::new(device, binary, entry, values);
        let failure = |error| match error {
            LaunchError::Input { argument, cause } => {
                wrong_argument(argument, &entry.arguments[argument], &values[argument].text, &cause)
            }
            LaunchError::OpenBlockSize => {
                Failure::message(error).note("--workgroup-size supplies one")
            }
            LaunchError::Device(error) => error.into(),
            _ => Failure::message(error),
        };
        let mut launch = launch.map_err(failure)?;
        let log = log.as_ref().map(|log| (log, &**self.ir()));
        let times = launch.run(groups, self.session.runs(), log).map_err(failure)?;
        times.iter().for_each(|time| tracing::info!(kernel = entry.name, ?groups, ?time, "ran"));
        Ok((launch, times))
    }

    fn run_on(&self, device: &Device) -> Result {
        let compiled = self.compile()?;
        let groups = self.groups(&compiled.entry)?;
        let written = compiled.written();
        let (mut values, results) = self.prepare(compiled.arguments(), &written)?;
        let (launch, times) = self.launch(device, &compiled, groups, &mut values)?;
        let mut console = self.session.console();
        // The console reports a failure to write when it is finished.
        _ = console.print(launch.logged.text.as_bytes());
        console.finish()?;
        if let Some(mistake) = &launch.logged.mistake {
            return Err(self.session.stop_at(mistake));
        }
        let array = |index: usize| Array::of_buffer(&values[index], launch.contents(index));
        results.deliver(written.into_iter().map(array))?;
        self.session.show_times(times, &device.info().name)
    }

    fn interpret(&self, kernel: Function, device: Option<&Device>) -> Result {
        let (ir, session, entry) = (self.ir(), self.session, &self.source.entry);
        let in_source = |error| Failure::in_source(session.source, error);
        let options = self.options();
        let Some(threads) = entry.workgroup_size.or(options.workgroup_size) else {
            let message =
                "has no workgroup size: give it 'spirv.entry_point_abi' or 'known_block_size'";
            return Err(in_source(kernel.error(ir, message).note("--workgroup-size supplies one")));
        };
        let grid = Grid::new(self.groups(entry)?, threads);
        let mut settings = session.settings();
        let subgroup_size = entry.subgroup_size.or(device.map(|it| it.info().subgroup_size));
        settings.subgroup_size =
            subgroup_size.and_then(NonZeroU32::new).unwrap_or(settings.subgroup_size);
        let semantics = &gyre_runtime::semantics();
        let interpreter = Interpreter::new(semantics, ir, kernel, settings).map_err(in_source)?;

        let is_written = gyre_runtime::written_arguments(ir, kernel);
        let written = Vec::from_iter((0..is_written.len()).filter(|&index| is_written[index]));
        let (mut values, results) = self.prepare(&entry.arguments, &written)?;
        let args = datums(ir, &kernel.signature(ir).inputs, &entry.arguments, &values)?;
        let inputs = Vec::from_iter(args.iter().filter(|_| device.is_some()).map(Datum::deep_copy));
        let run =
            session.interpret(args, |args, console| interpreter.launch(grid, args, console))?;
        if let Some(device) = device {
            let (inputs, outputs) = (&inputs, &run.args);
            let reference = Reference {
                semantics,
                ir,
                function: kernel,
                grid: Some(grid),
                settings,
                floats: options.floats,
                inputs,
                outputs,
            };
            self.compare(device, grid.blocks, &mut values, &reference)?;
        }
        let array = |index: usize| {
            let view = run.args[index].as_view().expect("a written argument is a memref");
            Array::of_buffer(&values[index], &view.buffer_bytes()).into_owned()
        };
        results.deliver(written.into_iter().map(array))?;
        session.show_times(run.times, "the interpreter")
    }

    fn compare(
        &self,
        device: &Device,
        groups: [u32; 3],
        values: &mut [Value],
        reference: &Reference,
    ) -> Result {
        let session = self.session;
        let skip = |Failure(report)| {
            session.show_omissions([Omission::of_device(device, &report.errors[0].cause.text)]);
            Ok(())
        };
        let compiled = match self.compile() {
            Ok(compiled) => compiled,
            Err(failure) => return skip(failure),
        };
        let launch = match self.launch(device, &compiled, groups, values) {
            Ok((launch, _)) => launch,
            Err(failure) => return skip(failure),
        };
        if let Some(mistake) = launch.logged.mistake {
            return Err(session.stop_at(&only_on(device, mistake)));
        }
        let mut found = reference.outputs.to_vec();
        for index in compiled.written() {
            found[index] = with_contents(&found[index], launch.contents(index));
        }
        let name_of = |index: usize| declaration(&self.source.entry.arguments[index]);
        let mut console = session.console();
        let omissions = reference.judge(&found, device, name_of, &mut console);
        console.finish()?;
        session.show_omissions(omissions.map_err(|error| session.failure(error))?);
        Ok(())
    }
}
