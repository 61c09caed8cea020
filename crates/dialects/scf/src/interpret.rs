//! What each op means to the interpreter. A parallel loop runs in order.

use gyre_interpreter::{Assembler, CountedLoop, Format, Register, Semantics};
use gyre_ir_core::{Op, OpView, Region, Result, Value};

use crate::*;

/// Adds the meaning of each op.
pub fn define(s: &mut Semantics) {
    s.define(for_loop).define(while_loop).define(parallel).define(forall).define(index_switch);
    s.define(|asm, op: If| {
        let arms = [op.then_region(asm), op.else_region(asm)];
        asm.either(asm.scalar(op.condition(asm)), arms, &results(asm, *op))
    });
    s.define(|asm, op: ExecuteRegion| asm.region_yielding(op.body(asm), &results(asm, *op)));
    s.include::<Yield>().include::<Condition>().include::<InParallel>();
    s.include::<Reduce>().include::<ReduceReturn>();
}

fn results(asm: &Assembler, op: Op) -> Vec<Value> {
    op.results(asm).collect()
}

fn index_switch(asm: &mut Assembler, op: IndexSwitch) -> Result {
    let (ir, results, end) = (asm.ir(), results(asm, *op), asm.label());
    let arms = asm.switch(op.selector(ir), op.cases(ir).into_iter().map(i64::cast_unsigned));
    asm.region_yielding(op.default_region(ir), &results)?;
    for (arm, &region) in arms.into_iter().zip(op.case_regions(ir)) {
        asm.jump(end);
        asm.place(arm);
        asm.region_yielding(region, &results)?;
    }
    asm.place(end);
    Ok(())
}

fn for_loop(asm: &mut Assembler, op: For) -> Result {
    let ir = asm.ir();
    let (format, is_unsigned) = (asm.format(op.lower(ir)), op.unsigned(ir));
    let values = [op.induction_variable(ir), op.lower(ir), op.upper(ir), op.step(ir)];
    let [counter, lower, upper, step] = values.map(|value| asm.scalar(value));
    let bounds = CountedLoop { counter, lower, upper, step, format, is_unsigned };
    asm.carrying_loop(bounds, op.body(ir), op.inits(ir), op.results(ir))
}

fn while_loop(asm: &mut Assembler, op: While) -> Result {
    let ir = asm.ir();
    let (before, after) = (op.before_block(ir).args(ir), op.after_block(ir).args(ir));
    asm.copy(op.inits(ir), before.iter().copied());
    asm.repeat(|asm, end| {
        asm.region(op.before(ir), |asm, terminator| {
            let condition = Condition::assume(terminator);
            asm.copy(condition.values(ir), after.iter().copied());
            asm.jump_unless(asm.scalar(condition.condition(ir)), end);
            Ok(())
        })?;
        asm.region_yielding(op.after(ir), before)
    })?;
    asm.copy(after, op.results(ir));
    Ok(())
}

/// The results hold the totals so far.
fn parallel(asm: &mut Assembler, op: Parallel) -> Result {
    let (ir, totals) = (asm.ir(), results(asm, *op));
    asm.copy(op.inits(ir), totals.iter().copied());
    let bounds = [op.lower(ir), op.upper(ir), op.step(ir)].map(|list| asm.scalars(list));
    asm.loop_nest(&loops(asm, op.body(ir), &bounds), &mut |asm| {
        asm.region(op.body(ir), |asm, reduce| {
            for (index, &total) in totals.iter().enumerate() {
                let region = reduce.regions(ir)[index];
                let args = region.entry(ir).expect("a reduction has a body").args(ir);
                asm.copy(&[total, reduce.operands(ir)[index]], args.iter().copied());
                asm.region_yielding(region, &[total])?;
            }
            Ok(())
        })
    })
}

/// Each run sees the shared tensors as they were at the start, and updates the results.
fn forall(asm: &mut Assembler, op: Forall) -> Result {
    let ir = asm.ir();
    let lists = [
        (op.static_lower(ir), op.dynamic_lower(ir)),
        (op.static_upper(ir), op.dynamic_upper(ir)),
        (op.static_step(ir), op.dynamic_step(ir)),
    ];
    let bounds = lists.map(|(known, dynamic)| {
        let mut dynamic = asm.scalars(dynamic).into_iter();
        let register = |number| match number {
            forall::DYNAMIC => dynamic.next().expect("the op has been verified"),
            _ => asm.constant_index(number),
        };
        known.into_iter().map(register).collect()
    });
    let args = op.body(ir).entry(ir).expect("a loop has a body").args(ir);
    let shared = &args[op.static_lower(ir).len()..];
    let mut starts = Vec::new();
    for ((init, result), &arg) in op.tied_results(ir).zip(shared) {
        starts.push((asm.view(init), asm.view(arg)));
        let (init, result) = (asm.view(init), asm.view(result));
        asm.step(move |m| m.tensor_from(&m.view(init)).map(|copy| m.set_view(result, copy)));
    }
    asm.loop_nest(&loops(asm, op.body(ir), &bounds), &mut |asm| {
        for &(init, arg) in &starts {
            asm.step(move |m| {
                m.set_view(arg, m.view(init));
                Ok(())
            });
        }
        asm.region(op.body(ir), |asm, end| asm.region_yielding(end.regions(ir)[0], &[]))
    })
}

fn loops(asm: &Assembler, body: Region, bounds: &[Vec<Register>; 3]) -> Vec<CountedLoop> {
    let counters = body.entry(asm).expect("a loop has a body").args(asm);
    let in_dimension = |(dim, &counter): (usize, &Value)| {
        let [lower, upper, step] = bounds.each_ref().map(|list| list[dim]);
        CountedLoop {
            counter: asm.scalar(counter),
            lower,
            upper,
            step,
            format: Format::Index,
            is_unsigned: false,
        }
    };
    counters[..bounds[0].len()].iter().enumerate().map(in_dimension).collect()
}
