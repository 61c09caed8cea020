//! Random programs, each compiled, validated, executed and compared with an evaluator that shares
//! no code with the compiler.
//!
//! A seed gives a plan, and the plan gives a program. Each op is written as text and, beside that,
//! as a closure that evaluates it. No program has undefined behaviour or poison.

mod arithmetic;
mod builder;
mod control;
mod graph;
mod machine;
mod memory;
mod plan;
mod program;
mod ranges;
mod team;
mod types;
mod vectors;
mod views;

use std::fmt::{self, Display, Formatter};
use std::mem::discriminant;
use std::ops::Range;
use std::panic::catch_unwind;
use std::sync::Mutex;
use std::time::Duration;

use gyre_compiler::Optimization;
use gyre_ir_core::{Ir, Op};
use gyre_passes::{Observer, PassDef, VerifyEach};
use gyre_runner::Dispatch;
use gyre_runtime::interpreter::Mode;

use self::program::{Program, encode, forget_signs_of_zeros, stored_width};
use crate::compile::try_compile_at;
use crate::interpreter::Module;
use crate::source::SourceKernel;
use crate::validate::try_validate_for;
use crate::{Rng, device};

/// Loops of a few rounds, nested so deep, stay far below the CPU driver's 65,535 rounds in all.
const DEPTH: usize = 3;
const RUNS_PER_PROGRAM: usize = 6;
/// Shrinking takes time, and one fault tends to show in many programs.
const MAX_FAILURES: usize = 3;

/// A program that gyre gets wrong, shrunk.
pub struct Failure {
    seed: u64,
    level: Optimization,
    text: String,
    fault: Fault,
}

enum Fault {
    Panicked,
    Refused(String),
    Invalid(String),
    NotExecuted(gyre_runner::Error),
    InSource(String),
    Undefined(String),
    WrongResult(String),
    WrongOnDriver(String),
}

/// Tries the program of each seed in two interpreters: as source before and after each pass, and
/// as a binary with and without optimization. Some of them run on the CPU driver too.
pub fn check_all(seeds: Range<u64>, driver_every: u64) -> Vec<Failure> {
    let failure = |seed: u64| {
        let optimized = |()| check(seed, Optimization::On, seed.is_multiple_of(driver_every));
        check(seed, Optimization::Off, false).and_then(optimized).err()
    };
    seeds.filter_map(failure).take(MAX_FAILURES).collect()
}

fn check(seed: u64, level: Optimization, uses_driver: bool) -> Result<(), Failure> {
    let mut rng = Rng::new(seed);
    let (setting, size) = (rng.bits(), 4 + rng.below(24));
    let plan = plan::random(&mut rng, size, DEPTH);
    let attempt = |plan: &[_]| execute(&Program::new(setting, plan), seed, level, uses_driver);
    let Err(mut fault) = attempt(&plan) else { return Ok(()) };
    let plan = plan::shrink(plan, |plan| match attempt(plan) {
        Err(again) if discriminant(&again) == discriminant(&fault) => {
            fault = again;
            true
        }
        _ => false,
    });
    Err(Failure { seed, level, text: Program::new(setting, &plan).text, fault })
}

fn execute(
    program: &Program,
    seed: u64,
    level: Optimization,
    uses_driver: bool,
) -> Result<(), Fault> {
    let text = &program.text;
    if level == Optimization::Off {
        let source = SourceKernel::read(text, Mode::Check).map_err(Fault::Refused)?;
        interpret_source(program, seed, &source, "at first")?;
    }
    let watcher = Watcher { kernels: Mutex::default(), is_on: level == Optimization::Off };
    let compiled =
        catch_unwind(|| try_compile_at(level, text, &watcher)).map_err(|_| Fault::Panicked)?;
    for (pass, kernel) in watcher.kernels.into_inner().unwrap() {
        let stage = format!("after {pass}");
        interpret_source(program, seed, &kernel.map_err(Fault::Refused)?, &stage)?;
    }
    let words = compiled.map_err(Fault::Refused)?;
    try_validate_for("vulkan1.3", &words).map_err(Fault::Invalid)?;

    let module = Module::new(&words);
    let interpret = |buffers: &mut [_]| module.run(buffers).map_err(Fault::Undefined);
    compare(program, seed, interpret, Fault::WrongResult)?;
    if uses_driver {
        let kernel = device().kernel(&words, "main").map_err(Fault::NotExecuted)?;
        let dispatch = |buffers: &mut [Vec<u8>]| {
            let mut bound = Vec::from_iter(buffers.iter_mut().map(Vec::as_mut_slice));
            kernel.run(Dispatch::groups([1; 3]), &mut bound).map(drop).map_err(Fault::NotExecuted)
        };
        compare(program, seed, dispatch, Fault::WrongOnDriver)?;
    }
    Ok(())
}

/// Verifies the IR after each pass, and keeps the kernel for as long as it is in source dialects.
struct Watcher {
    is_on: bool,
    kernels: Mutex<Vec<(&'static str, Result<SourceKernel, String>)>>,
}

impl Observer for Watcher {
    fn after_pass(&self, pass: &PassDef, ir: &Ir, op: Op, time: Duration) -> gyre_ir_core::Result {
        VerifyEach.after_pass(pass, ir, op, time)?;
        if self.is_on && op.is::<gyre_gpu::Module>(ir) {
            let kernel = SourceKernel::inside(ir, op, Mode::Check);
            self.kernels.lock().unwrap().extend(kernel.map(|kernel| (pass.name, kernel)));
        }
        Ok(())
    }
}

fn interpret_source(
    program: &Program,
    seed: u64,
    kernel: &SourceKernel,
    stage: &str,
) -> Result<(), Fault> {
    let run = |buffers: &mut [Vec<u8>]| {
        let mut bound = Vec::from_iter(buffers.iter_mut().map(Vec::as_mut_slice));
        kernel
            .run([1; 3], &mut bound)
            .map_err(|mistake| Fault::InSource(format!("{stage}, {mistake}")))
    };
    compare(program, seed, run, |difference| Fault::InSource(format!("{stage}, {difference}")))
}

/// Compares what `run` makes of some inputs with what the program should.
fn compare(
    program: &Program,
    seed: u64,
    run: impl Fn(&mut [Vec<u8>]) -> Result<(), Fault>,
    wrong: impl Fn(String) -> Fault,
) -> Result<(), Fault> {
    let elements = Vec::from_iter(program.arguments.iter().map(|argument| argument.ty.element));
    let mut rng = Rng::new(seed);
    for _ in 0..RUNS_PER_PROGRAM {
        let inputs = program.random_inputs(&mut rng);
        let mut buffers = Vec::from_iter(elements.iter().zip(&inputs).map(|(&e, x)| encode(e, x)));
        run(&mut buffers)?;

        for (index, lanes) in program.evaluate(&inputs).iter().enumerate() {
            let (element, actual) = (elements[index], &mut buffers[index]);
            forget_signs_of_zeros(element, actual);
            let (expected, width) = (encode(element, lanes), stored_width(element));
            let mut units =
                actual.chunks(width.div_ceil(8)).zip(expected.chunks(width.div_ceil(8)));
            if let Some((unit, (actual, expected))) =
                units.by_ref().enumerate().find(|(_, (actual, expected))| actual != expected)
            {
                let at = unit * 8_usize.div_ceil(width);
                return Err(wrong(format!(
                    "the bytes at %{index}[{at}] are {actual:02x?}, but should be {expected:02x?}\n\
                     the inputs were {:?}",
                    &inputs[..inputs.len().min(4)]
                )));
            }
        }
    }
    Ok(())
}

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}seed {}, optimization {:?}: ", self.text, self.seed, self.level)?;
        match &self.fault {
            Fault::Panicked => write!(f, "the compiler panics"),
            Fault::Refused(errors) => write!(f, "the compiler refuses it: {errors}"),
            Fault::Invalid(errors) => write!(f, "spirv-val rejects it: {errors}"),
            Fault::NotExecuted(error) => write!(f, "it doesn't run: {error}"),
            Fault::InSource(cause) => write!(f, "when its source is interpreted {cause}"),
            Fault::Undefined(cause) => write!(f, "the interpreter stops at {cause}"),
            Fault::WrongResult(difference) => write!(f, "{difference}"),
            Fault::WrongOnDriver(difference) => write!(f, "only on the driver, {difference}"),
        }
    }
}
