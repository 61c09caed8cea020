//! Running one kernel: on a device, in the interpreter, or in both to compare them.

use std::num::NonZeroU32;
use std::time::Duration;

use gyre_compiler::reflection::{Argument, EntryPoint};
use gyre_compiler::{Binary, Capability, CompileOptions, Program};
use gyre_ir_core::{Function, Ir, Op, Unit};
use gyre_runner::Device;
use gyre_runtime::Reference;
use gyre_runtime::interpreter::{Console, Datum, Grid, Interpreter};
use gyre_runtime::log::Log;

use super::arguments::{check_arguments, declaration};
use super::datum::{datums, with_contents};
use super::launch::{Launch, written};
use super::results::{Array, Named, Results};
use super::session::Session;
use super::value::Value;
use crate::failure::{Failure, Result};

/// The chosen kernel, both as source and compiled.
struct Kernel<'a> {
    session: &'a Session<'a>,
    ir: &'a Ir,
    binary: &'a Binary,
    entry: &'a EntryPoint,
    /// Those that the user gives. A log follows them.
    arguments: &'a [Argument],
    log: Option<&'a Log>,
    groups: [u32; 3],
}

pub fn run(session: &Session, mut program: Program) -> Result {
    let flags = session.flags;
    session.compiler.isolate_kernels(&mut program)?;
    let Unit { ir, root } = &program.into_unit();
    let mut logging = Unit::copy_of(ir, *root);
    let log = Log::instrument(&mut logging.ir, logging.root);
    let binaries = session
        .compiler
        .compile_program(logging.into())
        .map_err(|error| Failure::from(error).placed_in(session.source))?;
    let (binary, entry) = choose_kernel(&binaries, flags.kernel.as_deref())?;
    if binary.reflection.requires.capabilities.contains(&Capability::Kernel) {
        let failure = Failure::message("this kernel is for OpenCL, and gyre runs them on Vulkan");
        return Err(failure.note("--target vulkan1.1 compiles it for that"));
    }
    let source = find_source(ir, *root, binary, entry);
    let count = source.map_or(entry.arguments.len(), |it| it.signature(ir).inputs.len());
    let kernel = Kernel {
        session,
        ir,
        binary,
        entry,
        arguments: &entry.arguments[..count],
        log: (count < entry.arguments.len()).then_some(&log),
        groups: choose_groups(entry, flags.groups)?,
    };
    let mut values = check_arguments(&entry.name, kernel.arguments, &flags.arguments)?;
    let names = kernel.written().map(|index| Named::argument(index, kernel.arguments, &values));
    let results = Results::plan(names.collect(), &values, &flags.input, flags.output.as_deref())?;

    match (session.open_device()?, source) {
        (Some(device), _) if !flags.check => kernel.run_on(&device, &mut values, &results),
        (device, Some(source)) => kernel.interpret(source, device, &mut values, &results),
        (Some(device), None) => {
            session.terminal.note("a spirv.module can't be interpreted, so it runs unchecked");
            kernel.run_on(&device, &mut values, &results)
        }
        (None, None) => Err(Failure::message("a spirv.module can't be interpreted")
            .note("it needs a Vulkan device; 'gyre devices' lists them")),
    }
}

impl Kernel<'_> {
    /// The positions of the arguments that it may change.
    fn written(&self) -> impl Iterator<Item = usize> {
        written(self.entry).map(|binding| binding.argument).filter(|&it| it < self.arguments.len())
    }

    fn launch<'d>(
        &'d self,
        device: &'d Device,
        values: &mut [Value],
    ) -> Result<(Launch<'d>, Vec<Duration>)> {
        let mut launch = Launch::new(device, self.binary, self.entry, values)?;
        let times =
            launch.run(self.groups, self.session.runs(), self.log.map(|log| (log, &**self.ir)))?;
        Ok((launch, times))
    }

    fn run_on(&self, device: &Device, values: &mut [Value], results: &Results) -> Result {
        let (launch, times) = self.launch(device, values)?;
        let mut console = self.session.console();
        // The console reports a failure to write when it is finished.
        _ = console.print(launch.logged.text.as_bytes());
        console.finish()?;
        if let Some(mistake) = &launch.logged.mistake {
            return Err(self.session.stop_at(mistake));
        }
        let array = |index| Array::of_buffer(&values[index], launch.contents(index));
        results.deliver(self.written().map(array))?;
        self.session.show_times(times, &device.info().name)
    }

    fn interpret(
        &self,
        kernel: Function,
        device: Option<Device>,
        values: &mut [Value],
        results: &Results,
    ) -> Result {
        let (ir, session, semantics) = (self.ir, self.session, gyre_runtime::semantics());
        let mut settings = session.settings();
        let subgroup_size =
            self.entry.subgroup_size.or(device.as_ref().map(|it| it.info().subgroup_size));
        settings.subgroup_size =
            subgroup_size.and_then(NonZeroU32::new).unwrap_or(settings.subgroup_size);
        let interpreter = Interpreter::new(&semantics, ir, kernel, settings);
        let interpreter = interpreter.map_err(|error| Failure::in_source(session.source, error))?;

        let grid = Grid::new(self.groups, self.entry.workgroup_size.unwrap_or([1; 3]));
        let args = datums(ir, &kernel.signature(ir).inputs, self.arguments, values)?;
        let inputs = Vec::from_iter(args.iter().filter(|_| device.is_some()).map(Datum::deep_copy));
        let run = session.interpret(args, |args, console| {
            interpreter.launch(grid, args, console).map(|()| Vec::new())
        })?;
        if let Some(device) = device {
            let floats = CompileOptions::from(session.flags.options.clone()).floats;
            let (semantics, inputs, outputs) = (&semantics, &inputs, &run.args);
            let reference =
                Reference { semantics, ir, kernel, grid, settings, floats, inputs, outputs };
            self.compare(&device, values, &reference)?;
        }
        let array = |index: usize| {
            let view = run.args[index].as_view().expect("a written argument is a memref");
            Array::of_buffer(&values[index], &view.buffer_bytes()).into_owned()
        };
        results.deliver(self.written().map(array))?;
        session.show_times(run.times, "the interpreter")
    }

    /// A device that can't run the kernel takes nothing away from the check.
    fn compare(&self, device: &Device, values: &mut [Value], reference: &Reference) -> Result {
        let (terminal, name) = (self.session.terminal, &device.info().name);
        let launch = match self.launch(device, values) {
            Ok((launch, _)) => launch,
            Err(Failure(report)) => {
                let cause = &report.errors[0].cause.text;
                terminal.note(format_args!("the results aren't compared with {name}: {cause}"));
                return Ok(());
            }
        };
        if let Some(mistake) = launch.logged.mistake {
            let mistake =
                mistake.note(format_args!("that is on {name}, and not in the interpreter"));
            return Err(self.session.stop_at(&mistake));
        }
        let mut found = reference.outputs.to_vec();
        for index in self.written() {
            found[index] = with_contents(&found[index], launch.contents(index));
        }
        let mut console = self.session.console();
        let comparison = reference.compare(&found, &mut console);
        console.finish()?;
        for &index in &comparison.unordered {
            let argument = declaration(&self.arguments[index]);
            terminal.note(format_args!(
                "{argument} depends on the order of threads, and isn't compared"
            ));
        }
        let Some(difference) = comparison.difference else { return Ok(()) };
        let argument = declaration(&self.arguments[difference.argument]);
        let message = format_args!("gives another result on {name}: in {argument}, {difference}");
        let error = reference.kernel.error(self.ir, message);
        let note = "the interpreter has found no mistake, so suspect the driver or the compiler";
        Err(Failure::in_source(self.session.source, error.note(note)))
    }
}

/// The `gpu.func` that an entry point has been compiled from. That of a `spirv.module` has none.
fn find_source(ir: &Ir, root: Op, binary: &Binary, entry: &EntryPoint) -> Option<Function> {
    let has_name = |op: &Op, name: &str| op.symbol_name(ir).is_some_and(|it| it.as_str(ir) == name);
    let mut modules = root.walk(ir).filter(|op| op.is::<gyre_gpu::Module>(ir));
    let module = modules.find(|module| module.loc(ir).offset(ir) == Some(binary.offset))?;
    module.regions(ir)[0].ops(ir).find(|op| has_name(op, &entry.name))?.get(ir)
}

fn choose_kernel<'a>(
    binaries: &'a [Binary],
    wanted: Option<&str>,
) -> Result<(&'a Binary, &'a EntryPoint)> {
    let all = binaries.iter().flat_map(|binary| {
        binary.reflection.entry_points.iter().map(move |kernel| (binary, kernel))
    });
    let full_name = |(binary, kernel): (&Binary, &EntryPoint)| match &binary.name {
        Some(module) => format!("{module}::{}", kernel.name),
        None => kernel.name.clone(),
    };
    let is_wanted = |&it: &(&Binary, &EntryPoint)| {
        wanted.is_none_or(|wanted| wanted == it.1.name || wanted == full_name(it))
    };
    let failure = match (&Vec::from_iter(all.clone().filter(is_wanted))[..], wanted) {
        (&[only], _) => return Ok(only),
        ([], None) => return Err(Failure::message("the file has no entry point")),
        ([], Some(wanted)) => Failure::message(format_args!("no kernel is named '{wanted}'")),
        _ => Failure::message("there are several kernels; choose one with --kernel"),
    };
    Err(failure
        .note(format_args!("the file has {}", Vec::from_iter(all.map(full_name)).join(", "))))
}

/// The workgroups to launch: those given, or else those that the file states.
fn choose_groups(kernel: &EntryPoint, given: Option<[u32; 3]>) -> Result<[u32; 3]> {
    let groups = match (given, kernel.grid) {
        (Some(groups), _) => groups,
        (None, None) => [1; 3],
        (None, Some([Some(x), Some(y), Some(z)])) => [x, y, z],
        (None, Some(_)) => {
            let message = format!("the grid that launches @{} isn't one constant", kernel.name);
            return Err(Failure::message(message).note("--groups says how many to launch"));
        }
    };
    for (count, size) in groups.into_iter().zip(kernel.workgroup_size.unwrap_or([1; 3])) {
        if u64::from(count) * u64::from(size) > 1 << 31 {
            let message = format!("{count} workgroups of {size} have ids that don't fit index");
            return Err(Failure::message(message));
        }
    }
    Ok(groups)
}
