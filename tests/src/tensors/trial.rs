//! Running a function in several ways, and comparing with what the interpreter makes of its source.

use std::fmt::{self, Display, Formatter};
use std::panic::{AssertUnwindSafe, catch_unwind};

use gyre_compiler::offload::{Destination, Machine};
use gyre_compiler::{CompileOptions, Compiler, Optimization, Source};
use gyre_elemental::Notes;
use gyre_ir_core::Unit;
use gyre_runner::Device;
use gyre_runtime::interpreter::{Format, Mode, Settings, ThreadOrder};
use gyre_runtime::{Executable, Function, Value, destination_of, semantics};

use crate::Rng;

/// How far a result of `linalg.softmax` may be off, as a share of it.
const TOLERANCE: f64 = 1e-3;

const MATRICES: [Option<[u32; 3]>; 4] =
    [None, Some([16, 16, 16]), Some([16, 8, 16]), Some([8, 8, 32])];

type AnyError = Box<dyn std::error::Error>;

/// A way to run a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Way {
    /// On the device, as `gyre run` does.
    Default,
    /// The same with `-O0`.
    Unoptimized,
    /// On the device, with the kernels that `gyre compile` makes for any device and any shapes.
    Portable,
    /// On the device, as if it had few cores. Small tensors then get the schedules of large ones.
    FewCores,
    /// In the checking interpreter, with the kernels for a random machine.
    Checked,
}

impl Way {
    /// Every way.
    pub const ALL: [Self; 5] =
        [Self::Default, Self::Unoptimized, Self::Portable, Self::FewCores, Self::Checked];
}

/// What has gone wrong in a trial.
#[derive(Debug)]
pub enum Fault {
    /// gyre has panicked.
    Panicked,
    /// The source itself is at fault.
    InSource(String),
    /// Compiling or running has failed.
    Stopped(String),
    /// The host's interpreter has done bulk work.
    OnHost(String),
    /// An output differs from the reference.
    WrongResult(String),
}

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Panicked => write!(f, "gyre panics"),
            Self::InSource(cause) => write!(f, "the source can't be interpreted: {cause}"),
            Self::Stopped(cause) | Self::OnHost(cause) | Self::WrongResult(cause) => {
                f.write_str(cause)
            }
        }
    }
}

/// A function, and the calls on which it is tried.
pub struct Trial<'a> {
    /// The program.
    pub source: &'a Source,
    /// The function's name.
    pub function: &'a str,
    /// The arguments of each call. They stay as they are.
    pub calls: &'a [Vec<Value>],
    /// The number of the result that is rounded, if there is one. All others must be exact.
    pub inexact_result: Option<usize>,
    /// Whether a parallel loop may stay on the host. No launch may in any case.
    pub may_keep_loops: bool,
    /// It decides the machine in the ways that make one up.
    pub seed: u64,
    /// Where kernels run.
    pub device: &'a Device,
}

impl Trial<'_> {
    /// Returns the schedule of each kernel that `gyre run` would explain, or the first fault.
    pub fn run(&self, ways: &[Way]) -> Result<Vec<String>, (Way, Fault)> {
        let expected = guard(|| self.reference(), Fault::InSource).map_err(|it| (ways[0], it))?;
        let mut schedules = Vec::new();
        for &way in ways {
            let attempt = guard(|| self.attempt(&self.load(way)?, way, &expected), Fault::Stopped);
            schedules.extend(attempt.flatten().map_err(|fault| (way, fault))?);
        }
        Ok(schedules)
    }

    /// The same in the checking interpreter, with the kernels for one machine. The schedules are
    /// those of the whole program.
    pub fn check_for(&self, machine: Machine) -> Result<Vec<String>, Fault> {
        let expected = guard(|| self.reference(), Fault::InSource)?;
        let attempt = || {
            let executable = self.read_for(machine)?;
            let function = self.interpret(&executable, machine, ThreadOrder::Ascending)?;
            let Unit { ir, root } = executable.unit();
            let kernels = root.walk(ir).filter_map(|op| Notes::of(ir, op).schedule);
            Ok(self.attempt(&function, Way::Checked, &expected)?.map(|_| kernels.collect()))
        };
        guard(attempt, Fault::Stopped).flatten()
    }

    fn reference(&self) -> Result<Vec<Outputs>, AnyError> {
        let checked = Settings { mode: Mode::Check, ..Settings::default() };
        let function = self.read(Optimization::On, None)?.interpret(self.function, checked)?;
        self.calls.iter().map(|args| call(&function, args)).collect()
    }

    fn attempt(
        &self,
        function: &Function,
        way: Way,
        expected: &[Outputs],
    ) -> Result<Result<Vec<String>, Fault>, AnyError> {
        let mut schedules = Vec::new();
        for (args, expected) in self.calls.iter().zip(expected) {
            if let Some(difference) = self.difference(&call(function, args)?, expected) {
                let shapes = args.iter().filter_map(Value::as_array).map(|array| array.shape());
                let shapes = Vec::from_iter(shapes);
                return Ok(Err(Fault::WrongResult(format!("{difference}, for {shapes:?}"))));
            }
            if way != Way::Checked
                && let Some(work) = self.work_on_host(function, args)?
            {
                return Ok(Err(Fault::OnHost(work)));
            }
            schedules.extend(function.explain(args)?.into_iter().map(|kernel| kernel.schedule));
        }
        Ok(Ok(schedules))
    }

    /// With a destination, the tensors have already become launches.
    fn read(
        &self,
        optimization: Optimization,
        destination: Option<Destination>,
    ) -> Result<Executable, AnyError> {
        let options = CompileOptions { optimization, explain: true, ..CompileOptions::default() };
        let compiler = Compiler::with_options(options);
        let mut unit = compiler.read(self.source)?.into_unit();
        if let Some(destination) = destination {
            compiler.offload(&mut unit, &destination)?;
            unit.root.verify(&unit.ir)?;
        }
        Ok(Executable::new(compiler.into(), semantics(), unit))
    }

    fn load(&self, way: Way) -> Result<Function, AnyError> {
        let rng = &mut Rng::new(self.seed);
        let executable = match way {
            Way::Default => self.read(Optimization::On, None)?,
            Way::Unoptimized => self.read(Optimization::Off, None)?,
            Way::Portable => self.read(Optimization::On, Some(Destination::default()))?,
            Way::FewCores => {
                let mut destination = destination_of(self.device.info());
                destination.machine.cores = rng.pick(&[1, 1, 2, 8]);
                self.read(Optimization::On, Some(destination))?
            }
            Way::Checked => return self.load_checked(rng),
        };
        Ok(executable.load(self.function, self.device)?)
    }

    fn load_checked(&self, rng: &mut Rng) -> Result<Function, AnyError> {
        let subgroup = rng.pick(&[4, 8, 16, 32, 32, 64]);
        let machine = Machine {
            threads: rng.pick(&[128, 256, 1024]),
            workgroup_bytes: rng.pick(&[16_384, 49_152]),
            buffers: rng.pick(&[4, 8, 1000]),
            cores: rng.pick(&[1, 1, 2, 4, 132]),
            subgroup: rng.pick(&[None, Some(subgroup), Some(subgroup)]),
            half_matrices: rng.pick(&MATRICES),
            byte_matrices: rng.pick(&MATRICES),
        };
        let order = rng.pick(&[ThreadOrder::Ascending, ThreadOrder::Descending]);
        self.interpret(&self.read_for(machine)?, machine, order)
    }

    fn read_for(&self, machine: Machine) -> Result<Executable, AnyError> {
        let destination = Destination { machine, ..Destination::default() };
        let executable = self.read(Optimization::On, Some(destination));
        Ok(executable.map_err(|error| format!("for {machine}, {error}"))?)
    }

    fn interpret(
        &self,
        executable: &Executable,
        machine: Machine,
        order: ThreadOrder,
    ) -> Result<Function, AnyError> {
        let subgroup_size = machine.subgroup.unwrap_or(32).try_into()?;
        let settings = Settings { mode: Mode::Check, subgroup_size, order };
        Ok(executable.interpret(self.function, settings)?)
    }

    /// It takes a call of its own, since a profile keeps launches from overlapping.
    fn work_on_host(
        &self,
        function: &Function,
        args: &[Value],
    ) -> Result<Option<String>, AnyError> {
        let (_, mut profile) = function.profile(&copy(args)?, &mut Vec::new())?;
        let interpreted = profile.launches.iter().find(|launch| launch.time.is_none());
        let interpreted = interpreted.map(|launch| format!("{} is interpreted", launch.source()));
        let remark = profile.on_host.pop().filter(|_| !self.may_keep_loops);
        Ok(remark.map(|remark| remark.text).or(interpreted))
    }

    fn difference(&self, found: &Outputs, expected: &Outputs) -> Option<String> {
        found.iter().zip(expected).enumerate().find_map(|(number, (found, expected))| {
            let tolerance = if Some(number) == self.inexact_result { TOLERANCE } else { 0.0 };
            Some(format!("output {number} {}", found.difference_from(expected, tolerance)?))
        })
    }
}

fn guard<T>(
    run: impl FnOnce() -> Result<T, AnyError>,
    fault: fn(String) -> Fault,
) -> Result<T, Fault> {
    let outcome = catch_unwind(AssertUnwindSafe(run)).map_err(|_| Fault::Panicked)?;
    outcome.map_err(|error| fault(error.to_string()))
}

/// The results of a call, and then its arguments as it leaves them.
type Outputs = Vec<Contents>;

fn copy(args: &[Value]) -> Result<Vec<Value>, gyre_runtime::Error> {
    args.iter().map(Value::deep_copy).collect()
}

fn call(function: &Function, args: &[Value]) -> Result<Outputs, AnyError> {
    let args = copy(args)?;
    let results = function.call(&args, &mut Vec::new())?;
    results.iter().chain(&args).map(Contents::of).collect()
}

struct Contents {
    shape: Vec<i64>,
    format: Format,
    bits: Vec<u64>,
}

impl Contents {
    fn of(value: &Value) -> Result<Self, AnyError> {
        Ok(match value {
            Value::Numbers { format, bits } => {
                Self { shape: Vec::new(), format: *format, bits: bits.clone() }
            }
            Value::Array(array) => Self {
                shape: array.shape().to_vec(),
                format: array.element().format(),
                bits: array.read(|view| view.numbers().collect())?,
            },
        })
    }

    /// The two zeros of a float count as equal.
    fn difference_from(&self, expected: &Self, tolerance: f64) -> Option<String> {
        if self.shape != expected.shape {
            return Some(format!("has the shape {:?}, not {:?}", self.shape, expected.shape));
        }
        for (position, (&own, &right)) in self.bits.iter().zip(&expected.bits).enumerate() {
            let [own, right] = [own, right].map(|bits| expected.format.scalar(bits));
            let is_close = || {
                let [own, right] = [own, right].map(|number| number.float().to_f64());
                (own - right).abs() <= tolerance * right.abs()
            };
            if own.bits != right.bits && !(matches!(self.format, Format::Float(_)) && is_close()) {
                return Some(format!("has {own} at position {position}, not {right}"));
            }
        }
        None
    }
}
