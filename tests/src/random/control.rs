//! Structured control flow and calls. No loop runs more than a few rounds.

use std::mem::{replace, take};
use std::rc::Rc;

use super::arithmetic::{apply, compare, condition, convert};
use super::builder::{Builder, emit};
use super::graph::graph;
use super::machine::{Action, Machine};
use super::plan::Step;
use super::ranges::{NUMBER, number_below};
use super::types::Element::{Index, Int};
use super::types::{Type, Value, declared, list, typed, types};
use super::views::{has_window, window_type};

pub fn step(b: &mut Builder, parts: &[Vec<Step>]) {
    let results = Vec::from_iter((0..=b.rng.below(3)).map(|_| {
        let buffer = b.find(has_window).filter(|_| b.rng.one_in(5));
        let ty = buffer.map_or(b.some_type(), |buffer| window_type(buffer.ty.element));
        b.declare(ty)
    }));
    match (parts, b.rng.below(5)) {
        ([body], 0..4) => counted_loop(b, &results, body),
        ([_], _) | (_, 0) => call(b, &results, parts),
        ([then, otherwise], 1 | 2) => choice(b, &results, then, otherwise),
        ([before, after], 3) => while_loop(b, &results, before, after),
        (_, 1 | 2) => switch(b, &results, parts),
        _ => {
            emit!(b, "{} = scf.execute_region -> ({}) {{", list(&results), types(&results));
            let action = graph(b, &results, parts, "scf.yield");
            b.act(action);
            emit!(b, "}}");
        }
    }
    results.into_iter().for_each(|result| b.offer(result));
}

/// New values with the types of others, such as the arguments of a block.
pub fn declare_like(b: &mut Builder, values: &[Value]) -> Vec<Value> {
    values.iter().map(|value| b.declare(value.ty)).collect()
}

pub fn operands_like(b: &mut Builder, values: &[Value]) -> Vec<Value> {
    values.iter().map(|value| b.operand(value.ty)).collect()
}

/// The steps, and a yield that sets `results`.
fn region(b: &mut Builder, arguments: &[Value], steps: &[Step], results: &[Value]) -> Vec<Action> {
    let fill = |b: &mut Builder| {
        arguments.iter().for_each(|&argument| b.offer(argument));
        b.steps(steps);
        let (yielded, results) = (operands_like(b, results), results.to_vec());
        emit!(b, "scf.yield {}\n}}", typed(&yielded));
        b.act(move |machine| machine.pass(&yielded, &results));
    };
    b.nested(fill).0
}

/// `%1 = %2, %3 = %4`
fn bindings(arguments: &[Value], initial: &[Value]) -> String {
    list(arguments.iter().zip(initial).map(|(argument, value)| format!("{argument} = {value}")))
}

fn choice(b: &mut Builder, results: &[Value], then: &[Step], otherwise: &[Step]) {
    let condition = condition(b);
    emit!(b, "{} = scf.if {condition} -> ({}) {{", list(results), types(results));
    let then = region(b, &[], then, results);
    emit!(b, "else {{");
    let otherwise = region(b, &[], otherwise, results);
    b.act(move |machine| {
        machine.run(if machine.scalar(condition) != 0 { &then } else { &otherwise });
    });
}

fn switch(b: &mut Builder, results: &[Value], parts: &[Vec<Step>]) {
    let (number, last) = (number_below(b, parts.len() + 1), parts.len() - 1);
    let selector = convert(b, number, Index);
    emit!(b, "{} = scf.index_switch {selector} -> {}", list(results), types(results));
    let cases = Vec::from_iter(parts.iter().enumerate().map(|(case, steps)| {
        match case == last {
            true => emit!(b, "default {{"),
            false => emit!(b, "case {case} {{"),
        }
        region(b, &[], steps, results)
    }));
    b.act(move |machine| machine.run(&cases[last.min(machine.scalar(selector) as usize)]));
}

/// The lower bound, the upper bound and the step of a loop anywhere among the integers.
fn any_range(b: &mut Builder) -> [Value; 3] {
    let ty = Int(b.rng.pick(&[8, 16, 32, 32, 64])).scalar();
    // Half of any number is so far from the ends that the bound can't overflow.
    let any = if b.rng.one_in(3) { b.constant(ty) } else { b.operand(ty) };
    let one = b.splat(ty, 1);
    let lower = apply(b, "shrsi", any, one);
    let is_constant = b.rng.one_in(3);
    let [span, extra] = [7, 3].map(|limit| {
        let number = if is_constant { constant_below(b, limit) } else { number_below(b, limit) };
        convert(b, number, ty.element)
    });
    let upper = apply(b, "addi", lower, span);
    [lower, upper, if b.rng.one_in(2) { one } else { apply(b, "addi", extra, one) }]
}

/// The same of a loop whose counter is below `limit`, and so can be an index.
fn small_range(b: &mut Builder, limit: usize) -> [Value; 3] {
    let [lower, step] = [[0, 0, 0, 1, 2], [1, 1, 1, 2, 3]].map(|choices| {
        let number = b.rng.pick(&choices);
        b.splat(NUMBER.scalar(), number)
    });
    let is_constant = !b.rng.one_in(3);
    let upper =
        if is_constant { b.splat(lower.ty, limit as i64) } else { number_below(b, limit + 1) };
    [lower, upper, step]
}

fn constant_below(b: &mut Builder, limit: usize) -> Value {
    let number = b.rng.below(limit);
    b.splat(NUMBER.scalar(), number as i64)
}

fn counted_loop(b: &mut Builder, results: &[Value], body: &[Step]) {
    let limit = Some(b.rng.pick(&[1, 2, 3, 4, 4, 8, 9])).filter(|_| !b.rng.one_in(3));
    let [lower, upper, step] = match limit {
        Some(limit) => small_range(b, limit),
        None => any_range(b),
    };
    let ty = lower.ty;
    let (initial, carried) = (operands_like(b, results), declare_like(b, results));
    let (counter, results) = (b.declare(ty), results.to_vec());
    let range = format!("{counter} = {lower} to {upper} step {step}");
    let state = format!("iter_args({}) -> ({})", bindings(&carried, &initial), types(&results));
    emit!(b, "{} = scf.for {range} {state} : {ty} {{", list(&results));
    let (_, body) = b.nested(|b| {
        match limit {
            Some(limit) => b.offer_below(counter, limit),
            None => b.offer(counter),
        }
        region(b, &carried, body, &carried)
    });
    b.act(move |machine| {
        machine.pass(&initial, &carried);
        let range = machine.scalar(lower)..machine.scalar(upper);
        for count in range.step_by(machine.scalar(step) as usize) {
            machine.set(counter, vec![count]);
            machine.run(&body);
        }
        machine.pass(&carried, &results);
    });
}

/// Takes one from the fuel of a loop. Returns the rest, and whether there was any.
pub fn burn(b: &mut Builder, fuel: Value) -> (Value, Value) {
    let (zero, one) = (b.splat(fuel.ty, 0), b.splat(fuel.ty, 1));
    (apply(b, "subi", fuel, one), compare(b, "sgt", fuel, zero))
}

fn while_loop(b: &mut Builder, results: &[Value], before: &[Step], after: &[Step]) {
    b.has_open_loop = true;
    let initial = [vec![number_below(b, 5)], operands_like(b, results)].concat();
    let (carried, received) = (declare_like(b, &initial), declare_like(b, &initial));
    let (all_results, all_types) =
        ([&[b.declare(initial[0].ty)], results].concat(), types(&initial));
    let head = format!("({}) : ({all_types}) -> ({all_types})", bindings(&carried, &initial));
    emit!(b, "{} = scf.while {head} {{", list(&all_results));
    let (before, (goes_on, passed)) = b.nested(|b| {
        carried.iter().for_each(|&argument| b.offer(argument));
        b.steps(before);
        let (fuel, mut goes_on) = burn(b, carried[0]);
        if b.rng.one_in(2) {
            let wants_to = condition(b);
            goes_on = apply(b, "andi", goes_on, wants_to);
        }
        (goes_on, [vec![fuel], operands_like(b, results)].concat())
    });
    emit!(b, "scf.condition({goes_on}) {}\n}} do {{", typed(&passed));
    emit!(b, "^body({}):", declared(&received));
    let (after, yielded) = b.nested(|b| {
        received.iter().for_each(|&argument| b.offer(argument));
        b.steps(after);
        [vec![received[0]], operands_like(b, results)].concat()
    });
    emit!(b, "scf.yield {}\n}}", typed(&yielded));
    b.act(move |machine| {
        machine.pass(&initial, &carried);
        machine.run(&before);
        while machine.scalar(goes_on) != 0 {
            machine.pass(&passed, &received);
            machine.run(&after);
            machine.pass(&yielded, &carried);
            machine.run(&before);
        }
        machine.pass(&passed, &all_results);
    });
}

/// A new function whose blocks are `parts`, and one or two calls of it.
fn call(b: &mut Builder, results: &[Value], parts: &[Vec<Step>]) {
    let is_pure = b.rng.one_in(2);
    let mut buffers = Vec::from_iter((0..2).filter_map(|_| b.find(Type::is_buffer)));
    buffers.retain(|_| !is_pure);
    let trace = b.trace.filter(|_| !is_pure);
    let extra = [Int(32).scalar(), b.some_type()].map(|ty| b.declare(ty));
    let numbers = [results, &extra].concat();
    let shared = [buffers, Vec::from_iter(trace)].concat();
    let parameters = declare_like(b, &[&numbers[..], &shared].concat());
    let (name, returned) = (format!("@f{}", results[0].id), declare_like(b, results));

    let (own_trace, offered) = match parameters.split_last() {
        Some((&last, others)) if trace.is_some() => (Some(last), others),
        _ => (None, &parameters[..]),
    };
    let caller = (take(&mut b.text), take(&mut b.scope), replace(&mut b.trace, own_trace));
    let attributes = if b.rng.one_in(2) { "attributes {no_inline} " } else { "" };
    emit!(b, "func.func {name}({}) -> ({}) {attributes}{{", declared(&parameters), types(results));
    offered.iter().for_each(|&parameter| b.offer(parameter));
    let body = Rc::new(graph(b, &returned, parts, "return"));
    emit!(b, "}}");
    b.functions += &b.text;
    (b.text, b.scope, b.trace) = caller;

    let earlier = b.rng.one_in(2).then(|| declare_like(b, results));
    for results in earlier.into_iter().chain([results.to_vec()]) {
        let arguments = [operands_like(b, &numbers), shared.clone()].concat();
        let ty = format!("({}) -> ({})", types(&arguments), types(&results));
        emit!(b, "{} = func.call {name}({}) : {ty}", list(&results), list(&arguments));
        results.iter().for_each(|&result| b.offer(result));
        let (body, parameters, returned) = (body.clone(), parameters.clone(), returned.clone());
        b.act(move |machine: &mut Machine| {
            machine.pass(&arguments, &parameters);
            body(machine);
            machine.pass(&returned, &results);
        });
    }
}
