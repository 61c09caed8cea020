//! What each op means to the interpreter.

use gyre_arith::interpret::number_register;
use gyre_interpreter::{
    Assembler, CountedLoop, Format, Indices, Points, Register, Semantics, Sink,
};
use gyre_ir_core::affine::{AffineMap, AffineOperator};
use gyre_ir_core::{Int, Op, Result, Value};
use gyre_shapes::interpret::{binary, expression, registers};

use crate::access::Access;
use crate::*;

/// Adds the meaning of each op.
pub fn define(s: &mut Semantics) {
    s.define(evaluate).define(for_loop).define(branch).include::<Yield>();
    s.define(parallel).define(linearize).define(delinearize);
    s.define_plain::<VectorLoad>(access_vector).define_plain::<VectorStore>(access_vector);
    s.define(|asm, op: Load| {
        let indices = results(asm, &op.map(asm), op.inputs(asm.ir()));
        asm.load(op.memref(asm), indices, op.result(asm));
        Ok(())
    });
    s.define(|asm, op: Store| {
        let indices = results(asm, &op.map(asm), op.inputs(asm.ir()));
        asm.store(op.memref(asm), indices, op.value(asm));
        Ok(())
    });
}

fn results(asm: &mut Assembler, map: &AffineMap, inputs: &[Value]) -> Vec<Register> {
    let inputs = asm.scalars(inputs);
    map.results.iter().map(|result| expression(asm, result, map.dims, &inputs)).collect()
}

/// The one of a map's results that `choose` prefers to all others.
fn extreme(
    asm: &mut Assembler,
    map: &AffineMap,
    inputs: &[Value],
    choose: fn(Int, Int) -> Int,
) -> Register {
    let candidates = results(asm, map, inputs).into_iter();
    let best = candidates
        .reduce(|a, b| asm.on_indices([a, b], move |[a, b], _| Ok(choose(a.int(), b.int()))));
    best.expect("the map has a result")
}

fn evaluate(asm: &mut Assembler, op: Evaluate) -> Result {
    let ir = asm.ir();
    let choose = if op.is::<Max>(ir) { Int::smax } else { Int::smin };
    let value = extreme(asm, &op.map(ir), op.inputs(ir), choose);
    asm.gather([value], [asm.scalar(op.result(ir))]);
    Ok(())
}

fn for_loop(asm: &mut Assembler, op: For) -> Result {
    let ir = asm.ir();
    let bounds = CountedLoop {
        counter: asm.scalar(op.induction_variable(ir)),
        lower: extreme(asm, &op.lower(ir), op.lower_inputs(ir), Int::smax),
        upper: extreme(asm, &op.upper(ir), op.upper_inputs(ir), Int::smin),
        step: asm.constant_index(op.step(ir)),
        format: Format::Index,
        is_unsigned: false,
    };
    asm.carrying_loop(bounds, op.body(ir), op.inits(ir), op.results(ir))
}

/// It runs in order, and its results hold the totals so far.
fn parallel(asm: &mut Assembler, op: Parallel) -> Result {
    let ir = asm.ir();
    let [lower, upper] = op.bounds(ir);
    let mut loops = Vec::new();
    for (dim, step) in op.steps(ir).into_iter().enumerate() {
        loops.push(CountedLoop {
            counter: asm.scalar(op.body_block(ir).args(ir)[dim]),
            lower: extreme(asm, &lower.maps[dim], &lower.inputs, Int::smax),
            upper: extreme(asm, &upper.maps[dim], &upper.inputs, Int::smin),
            step: asm.constant_index(step),
            format: Format::Index,
            is_unsigned: false,
        });
    }
    for (total, initial) in op.results(ir).zip(op.initial_values(ir)) {
        if let Some(initial) = initial {
            let initial = number_register(asm, initial);
            asm.gather([initial], [asm.scalar(total)]);
        }
    }
    let reduce = |asm: &mut Assembler, end: Op| {
        for ((total, &term), kind) in op.results(ir).zip(end.operands(ir)).zip(op.reductions(ir)) {
            if kind.combining().is_none() {
                asm.copy(&[term], [total]);
                continue;
            }
            let format = asm.format(total);
            let [total, term] = [total, term].map(|value| asm.scalar(value));
            asm.step(move |m| {
                m[total] = kind.apply(m, format, m[total], m[term]);
                Ok(())
            });
        }
        Ok(())
    };
    asm.loop_nest(&loops, &mut |asm| asm.region(op.body(ir), reduce))
}

fn linearize(asm: &mut Assembler, op: Linearize) -> Result {
    let digits = asm.scalars(op.digits(asm));
    let mut number = digits[0];
    for (&digit, radix) in digits[1..].iter().zip(registers(asm, &op.radices(asm))) {
        let shifted = binary(asm, AffineOperator::Mul, [number, radix]);
        number = binary(asm, AffineOperator::Add, [shifted, digit]);
    }
    asm.gather([number], [asm.scalar(op.result(asm))]);
    Ok(())
}

fn delinearize(asm: &mut Assembler, op: Delinearize) -> Result {
    let mut rest = asm.scalar(op.number(asm));
    let mut digits = Vec::new();
    for radix in registers(asm, &op.radices(asm)).into_iter().rev() {
        digits.push(binary(asm, AffineOperator::Mod, [rest, radix]));
        rest = binary(asm, AffineOperator::FloorDiv, [rest, radix]);
    }
    digits.push(rest);
    let results = asm.scalars(&Vec::from_iter(op.results(asm)));
    asm.gather(digits.into_iter().rev(), results);
    Ok(())
}

fn branch(asm: &mut Assembler, op: If) -> Result {
    let (ir, set) = (asm.ir(), op.condition(asm));
    let mut all_hold = asm.constant_index(1);
    for constraint in &set.constraints {
        let value = expression(asm, &constraint.expr, set.dims, &asm.scalars(op.inputs(ir)));
        let is_equality = constraint.is_equality;
        all_hold = asm.on_indices([all_hold, value], move |[so_far, value], _| {
            let holds =
                if is_equality { value.int().is_zero() } else { !value.int().is_negative() };
            Ok(so_far.bits == 1 && holds)
        });
    }
    let results = Vec::from_iter(op.results(ir));
    asm.either(all_hold, [op.then_region(ir), op.else_region(ir)], &results)
}

/// The vector lies along the last dimensions.
fn access_vector(asm: &mut Assembler, op: Op) {
    let ir = asm.ir();
    let Access { value, memref, inputs, map, .. } = Access::of(ir, op);
    let (corner, memref, lanes) = (results(asm, map, inputs), asm.view(memref), asm.lanes(value));
    let shape = value.ty(ir).shape(ir).expect("it is a vector");
    let shape = Indices::from_iter(shape.iter().filter_map(|size| size.as_static()));
    let is_load = op.is::<VectorLoad>(ir);
    asm.step(move |m| {
        let (memref, corner) = (m.view(memref), m.indices(&corner, Sink::Address)?);
        for (point, lane) in Points::of(&shape).zip(lanes.iter()) {
            let mut indices = corner.clone();
            for (index, step) in indices.iter_mut().rev().zip(point.iter().rev()) {
                *index = index.saturating_add(*step);
            }
            match is_load {
                true => m.load(&memref, &indices, lane.into())?,
                false => m.store(&memref, &indices, lane.into())?,
            }
        }
        Ok(())
    });
}
