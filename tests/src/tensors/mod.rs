//! Random programs on tensors, compared with what the interpreter makes of their source.
//!
//! All numbers are whole, and small enough for their types. So floats are exact in any order, and
//! a single wrong element shows.

mod control;
mod movement;
mod operands;
mod products;
mod program;
mod scalars;
mod structured;
mod types;

use std::fmt::{self, Display, Formatter};
use std::mem::discriminant;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;

use gyre_compiler::offload::{Destination, Machine};
use gyre_compiler::{CompileOptions, Compiler, Optimization, Source};
use gyre_runner::Device;
use gyre_runtime::interpreter::{Format, Mode, Settings, ThreadOrder};
use gyre_runtime::{Executable, Function, Value, destination_of, semantics};

use self::program::Program;
use crate::Rng;

/// How far a result of `linalg.softmax` may be off, as a share of it.
const TOLERANCE: f64 = 1e-3;

/// A way to run a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

impl FromStr for Way {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let way = Self::ALL.into_iter().find(|way| format!("{way:?}").eq_ignore_ascii_case(name));
        way.ok_or_else(|| format!("{name} is none of {:?}", Self::ALL))
    }
}

/// A program that gyre gets wrong, with as few steps as show that.
pub struct Failure {
    seed: u64,
    way: Way,
    program: Program,
    fault: Fault,
}

enum Fault {
    Panicked,
    InSource(String),
    Stopped(String),
    WrongResult(String),
}

/// The text of a seed's program.
pub fn text_of(seed: u64) -> String {
    Program::new(seed, &steps_of(seed)).text
}

fn steps_of(seed: u64) -> Vec<u64> {
    let mut rng = Rng::new(!seed);
    (0..2 + rng.below(7)).map(|_| rng.bits()).collect()
}

/// Runs the program of a seed in some ways.
pub fn check(seed: u64, ways: &[Way], device: &Device) -> Result<(), Box<Failure>> {
    let mut steps = steps_of(seed);
    let attempt = |steps: &[u64], ways: &[Way]| {
        Trial { seed, program: &Program::new(seed, steps), device }.run(ways)
    };
    let Err((way, mut fault)) = attempt(&steps, ways) else { return Ok(()) };
    for position in (0..steps.len()).rev() {
        let fewer = [&steps[..position], &steps[position + 1..]].concat();
        if let Err((_, again)) = attempt(&fewer, &[way])
            && discriminant(&again) == discriminant(&fault)
        {
            (steps, fault) = (fewer, again);
        }
    }
    Err(Box::new(Failure { seed, way, program: Program::new(seed, &steps), fault }))
}

struct Trial<'a> {
    seed: u64,
    program: &'a Program,
    device: &'a Device,
}

type AnyError = Box<dyn std::error::Error>;

impl Trial<'_> {
    fn run(&self, ways: &[Way]) -> Result<(), (Way, Fault)> {
        let checked = Settings { mode: Mode::Check, ..Settings::default() };
        let reference =
            || self.call(&self.read(Optimization::On, None)?.interpret("main", checked)?);
        let expected = guard(reference, Fault::InSource).map_err(|fault| (ways[0], fault))?;
        for &way in ways {
            let found = guard(|| self.call(&self.load(way)?), Fault::Stopped);
            let compared = found.and_then(|found| self.compare(&expected, &found));
            compared.map_err(|fault| (way, fault))?;
        }
        Ok(())
    }

    /// With a destination, the tensors have already become launches.
    fn read(
        &self,
        optimization: Optimization,
        destination: Option<Destination>,
    ) -> Result<Executable, AnyError> {
        let compiler =
            Compiler::with_options(CompileOptions { optimization, ..CompileOptions::default() });
        let source = Source::new("random.mlir", self.program.text.clone());
        let mut unit = compiler.read(&source)?.into_unit();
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
        Ok(executable.load("main", self.device)?)
    }

    fn load_checked(&self, rng: &mut Rng) -> Result<Function, AnyError> {
        let subgroup = rng.pick(&[4, 8, 16, 32, 32, 64]);
        let machine = Machine {
            threads: rng.pick(&[128, 256, 1024]),
            workgroup_bytes: rng.pick(&[16_384, 49_152]),
            buffers: rng.pick(&[4, 8, 1000]),
            cores: rng.pick(&[1, 1, 2, 4, 132]),
            subgroup: rng.pick(&[None, Some(subgroup), Some(subgroup)]),
            matrices: rng.pick(&[None, Some([16, 16, 16]), Some([16, 8, 16]), Some([8, 8, 32])]),
        };
        let settings = Settings {
            mode: Mode::Check,
            subgroup_size: subgroup.try_into()?,
            order: rng.pick(&[ThreadOrder::Ascending, ThreadOrder::Descending]),
        };
        let destination = Destination { machine, ..Destination::default() };
        let function = self.read(Optimization::On, Some(destination));
        let function = function.map_err(|error| format!("for {machine}, {error}"))?;
        Ok(function.interpret("main", settings)?)
    }

    /// The results, and then the tensor arguments, which must not have changed.
    fn call(&self, function: &Function) -> Result<Vec<Contents>, AnyError> {
        let inputs = self.program.inputs();
        let results = function.call(&inputs, &mut Vec::new())?;
        let mut all = Vec::new();
        for array in results.iter().chain(&inputs).filter_map(Value::as_array) {
            let bits = array.read(|view| view.numbers().collect())?;
            let (shape, format) = (array.shape().to_vec(), array.element().format());
            all.push(Contents { shape, format, bits });
        }
        Ok(all)
    }

    fn compare(&self, expected: &[Contents], found: &[Contents]) -> Result<(), Fault> {
        for (number, (expected, found)) in expected.iter().zip(found).enumerate() {
            let tolerance = if number == self.program.exact_results { TOLERANCE } else { 0.0 };
            if let Some(difference) = found.difference_from(expected, tolerance) {
                return Err(Fault::WrongResult(format!("output {number} {difference}")));
            }
        }
        Ok(())
    }
}

fn guard<T>(
    run: impl FnOnce() -> Result<T, AnyError>,
    fault: fn(String) -> Fault,
) -> Result<T, Fault> {
    let outcome = catch_unwind(AssertUnwindSafe(run)).map_err(|_| Fault::Panicked)?;
    outcome.map_err(|error| fault(error.to_string()))
}

struct Contents {
    shape: Vec<i64>,
    format: Format,
    bits: Vec<u64>,
}

impl Contents {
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

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self { seed, way, program, fault } = self;
        writeln!(f, "{}// the shapes are {}", program.text, program.shapes())?;
        write!(f, "// seed {seed}, {way:?}: ")?;
        match fault {
            Fault::Panicked => write!(f, "gyre panics"),
            Fault::InSource(cause) => write!(f, "the source can't be interpreted: {cause}"),
            Fault::Stopped(cause) | Fault::WrongResult(cause) => f.write_str(cause),
        }
    }
}
