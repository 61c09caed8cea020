//! The softmax of each row, computed in `f64` and rounded once.

use gyre_interpreter::{Assembler, Indices, Lane, Machine, MistakeKind, Outcome, Points, View};
use gyre_ir_core::{Float, Result};

use super::targets;
use crate::Softmax;

pub(super) fn assemble(asm: &mut Assembler, op: Softmax) -> Result {
    let output = targets(asm, *op)[0];
    let (input, output) = (asm.view(op.input(asm)), asm.view(output));
    let dim = op.dimension(asm) as usize;
    asm.step(move |m| {
        let (input, output) = (m.view(input), m.view(output));
        let (from, to) = (input.sizes(), output.sizes());
        if from != to {
            let message = format_args!("has shapes that disagree: {from:?} and {to:?}");
            return Err(m.mistake(MistakeKind::OutOfBounds, message));
        }
        let mut rows = Indices::from(from);
        rows[dim] = rows[dim].min(1);
        Points::of(&rows).try_for_each(|start| row(m, &input, &output, start, dim))
    });
    Ok(())
}

fn row(m: &mut Machine, input: &View, output: &View, mut at: Indices, dim: usize) -> Outcome {
    let format = input.element().format();
    let mut numbers = Vec::new();
    // Each result is poison if any input is.
    let mut all_inputs = Lane::default();
    for index in 0..input.sizes()[dim] {
        at[dim] = index;
        let lane = m.read(m.locate(input, &at)?, 0)?;
        all_inputs = all_inputs.depending_on(lane);
        numbers.push(format.scalar(lane.bits).float().to_f64());
    }
    let greatest = numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    for number in &mut numbers {
        *number = libm::exp(*number - greatest);
    }
    let sum: f64 = numbers.iter().sum();
    for (index, number) in (0..).zip(numbers) {
        at[dim] = index;
        let share = Lane::from(Float::from_f64(format.float(), number / sum));
        m.write(m.locate(output, &at)?, 0, share.depending_on(all_inputs))?;
    }
    Ok(())
}
