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
mod trial;
mod types;

use std::fmt::{self, Display, Formatter};
use std::mem::discriminant;

use gyre_compiler::Source;
use gyre_runner::Device;

use self::program::Program;
pub use self::trial::{Fault, Trial, Way};
use crate::Rng;

/// A program that gyre gets wrong, with as few steps as show that.
pub struct Failure {
    seed: u64,
    way: Way,
    program: Program,
    fault: Fault,
}

/// The text of a seed's program.
pub fn text_of(seed: u64) -> String {
    Program::new(seed, &steps_of(seed)).text
}

fn steps_of(seed: u64) -> Vec<u64> {
    let mut rng = Rng::new(!seed);
    (0..2 + rng.below(7)).map(|_| rng.bits()).collect()
}

/// Runs the program of a seed in some ways, and returns the schedules of its kernels.
pub fn check(seed: u64, ways: &[Way], device: &Device) -> Result<Vec<String>, Box<Failure>> {
    let attempt = |steps: &[u64], ways: &[Way]| {
        let program = Program::new(seed, steps);
        let trial = Trial {
            source: &Source::new("random.mlir", program.text.clone()),
            function: "main",
            calls: &[program.inputs()],
            inexact_result: program.inexact_result,
            // A loop within an `scf.forall` may carry tensors whose sizes only seem to differ.
            may_keep_loops: program.text.contains('?'),
            seed,
            device,
        };
        trial.run(ways)
    };
    let mut steps = steps_of(seed);
    let (way, mut fault) = match attempt(&steps, ways) {
        Ok(schedules) => return Ok(schedules),
        Err(failure) => failure,
    };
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

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self { seed, way, program, fault } = self;
        writeln!(f, "{}// the shapes are {}", program.text, program.shapes())?;
        write!(f, "// seed {seed}, {way:?}: {fault}")
    }
}
