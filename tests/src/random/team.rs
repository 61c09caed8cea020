//! Programs whose threads take turns on shared memory, between barriers.
//!
//! In the evaluator, a scalar has one lane for each thread, and the threads run in step.

use super::builder::{Builder, emit};
use super::memory::reserve;
use super::plan::Step;
use super::ranges::NUMBER;
use super::types::{Element, Shape, Value};
use crate::Rng;

pub const THREADS: usize = 4;
/// How many neighbouring elements a thread has at a time.
const SHARE: usize = 4;
/// Each thread's share can be moved on by less than this many shares.
const SHIFTS: usize = 3;

/// A storage buffer or workgroup memory, and where the evaluator keeps it.
#[derive(Clone)]
struct Memory {
    name: String,
    ty: String,
    element: Element,
    start: usize,
}

struct Team {
    memories: Vec<Memory>,
    /// Read by all threads and written by none, so what it decides is uniform.
    control: Value,
}

/// Writes a kernel's body. The two arguments come first in the evaluator's memory.
pub fn body(b: &mut Builder, [control, buffer]: [Value; 2], steps: &[Step]) {
    let (element, length) = (buffer.ty.element, (THREADS + SHIFTS) * SHARE);
    let ty = format!("memref<{length}x{element}, #gpu.address_space<workgroup>>");
    b.functions += "func.func @wait() attributes {no_inline} {\ngpu.barrier\nreturn\n}\n";
    emit!(b, "%shared = memref.alloc() : {ty}\n%thread = gpu.thread_id x");
    emit!(b, "%share = arith.constant {SHARE} : index\n%own = arith.muli %thread, %share : index");
    let start = reserve(b, Shape::new(&[length]))[0] as usize;
    let shared = Memory { name: "%shared".into(), ty, element, start };
    let (name, ty, start) = (buffer.to_string(), buffer.ty.to_string(), control.ty.shape.lanes());
    let storage = Memory { name, ty, element, start };

    let number = format!("arith.index_cast %thread : index to {element}");
    let mut state = b.define(element.scalar(), number, |_| (0..THREADS as i64).collect());
    for shift in [0, SHIFTS] {
        (0..SHARE).for_each(|slot| shared.store(b, state, shift * SHARE + slot));
        emit!(b, "gpu.barrier");
    }
    state = Team { memories: vec![shared, storage.clone()], control }.steps(b, steps, state);
    storage.store(b, state, 0);
}

impl Team {
    /// Each step mixes what it reads into `state`, and writes that.
    fn steps(&self, b: &mut Builder, steps: &[Step], state: Value) -> Value {
        steps.iter().fold(state, |state, step| {
            b.rng = Rng::new(step.seed);
            match step.parts.concat() {
                inner if inner.is_empty() => self.turn(b, state),
                inner => self.repeat(b, &inner, state),
            }
        })
    }

    /// Accesses to a thread's own share, or between barriers to that of another.
    fn turn(&self, b: &mut Builder, mut state: Value) -> Value {
        let shift = b.rng.pick(&[0, 0, 1, 1, SHIFTS - 1]);
        let wait = b.rng.pick(&["gpu.barrier", "gpu.barrier", "func.call @wait() : () -> ()"]);
        let wait = |b: &mut Builder| (shift > 0).then(|| emit!(b, "{wait}"));
        wait(b);
        for _ in 0..=b.rng.below(3) {
            let memory = &self.memories[b.rng.below(self.memories.len())];
            let (count, writes) = (b.rng.pick(&[1, 1, 2, SHARE]), b.rng.one_in(2));
            for offset in shift * SHARE..shift * SHARE + count {
                match writes {
                    true => memory.store(b, state, offset),
                    false => state = memory.mix_into(b, state, offset),
                }
            }
        }
        wait(b);
        state
    }

    /// A loop of up to three rounds, or a branch, that goes the same way for all threads.
    fn repeat(&self, b: &mut Builder, steps: &[Step], initial: Value) -> Value {
        let (ty, control) = (initial.ty, self.control);
        let (is_loop, [zero, one]) = (b.rng.one_in(2), [0, 1].map(|n| b.splat(NUMBER.scalar(), n)));
        let (at, mask) = (b.rng.below(control.ty.shape.lanes()), if is_loop { 3 } else { 1 });
        let mut rounds = b.splat(NUMBER.scalar(), mask);
        if !is_loop || b.rng.one_in(2) {
            let (index, any) = (b.splat(Element::Index.scalar(), at as i64), b.declare(rounds.ty));
            emit!(b, "{any} = memref.load {control}[{index}] : {}", control.ty);
            let op = format!("arith.andi {any}, {rounds} : {NUMBER}");
            rounds = b.define(rounds.ty, op, move |machine| vec![machine.memory[at] & mask]);
        }
        let (result, carried) = (b.declare(ty), if is_loop { b.declare(ty) } else { initial });
        if is_loop {
            let range = format!("{} = {zero} to {rounds} step {one}", b.declare(rounds.ty));
            let state = format!("iter_args({carried} = {initial}) -> {ty}");
            emit!(b, "{result} = scf.for {range} {state} : {NUMBER} {{");
        } else {
            let is_taken = b.declare(ty);
            emit!(b, "{is_taken} = arith.cmpi eq, {rounds}, {one} : {NUMBER}");
            emit!(b, "{result} = scf.if {is_taken} -> {ty} {{");
        }
        let (body, last) = b.nested(|b| self.steps(b, steps, carried));
        emit!(b, "scf.yield {last} : {ty}\n}}");
        if !is_loop {
            emit!(b, "else {{\nscf.yield {initial} : {ty}\n}}");
        }
        b.act(move |machine| {
            machine.pass(&[initial], &[result]);
            for _ in 0..machine.scalar(rounds) {
                machine.pass(&[result], &[carried]);
                machine.run(&body);
                machine.pass(&[last], &[result]);
            }
        });
        result
    }
}

impl Memory {
    /// The element that is `offset` past the start of each thread's share.
    fn element(&self, b: &mut Builder, offset: usize) -> (String, [usize; THREADS]) {
        let distance = b.splat(Element::Index.scalar(), offset as i64);
        let index = b.declare(distance.ty);
        emit!(b, "{index} = arith.addi %own, {distance} : index");
        let addresses = std::array::from_fn(|thread| self.start + thread * SHARE + offset);
        (format!("{}[{index}] : {}", self.name, self.ty), addresses)
    }

    fn store(&self, b: &mut Builder, value: Value, offset: usize) {
        let (place, addresses) = self.element(b, offset);
        emit!(b, "memref.store {value}, {place}");
        b.act(move |machine| {
            for (address, &lane) in addresses.into_iter().zip(&machine.values[value.id]) {
                machine.memory[address] = lane;
            }
        });
    }

    /// `state * 3 + element`
    fn mix_into(&self, b: &mut Builder, state: Value, offset: usize) -> Value {
        let ((place, addresses), element, ty) = (self.element(b, offset), self.element, state.ty);
        let (three, [read, scaled]) = (b.splat(ty, 3), [ty; 2].map(|ty| b.declare(ty)));
        emit!(b, "{read} = memref.load {place}\n{scaled} = arith.muli {state}, {three} : {ty}");
        b.define(ty, format!("arith.addi {scaled}, {read} : {ty}"), move |machine| {
            let lanes = machine.lanes(state).iter().zip(addresses);
            lanes.map(|(lane, at)| element.wrap(lane * 3 + machine.memory[at])).collect()
        })
    }
}
