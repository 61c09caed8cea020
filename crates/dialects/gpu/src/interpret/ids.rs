//! Where a thread is, and how many there are.

use gyre_interpreter::{Assembler, Lane, Launched, Machine, MistakeKind, Semantics};
use gyre_ir_core::{OpView, SingleOp, Value};

use crate::*;

/// What a thread can ask along one axis.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub thread: u64,
    pub threads: u64,
    pub block: u64,
    pub blocks: u64,
    /// The blocks of a cluster.
    pub cluster: u64,
}

/// What a thread can ask about subgroups.
#[derive(Clone, Copy)]
struct Subgroups {
    /// The position of the thread in its block.
    thread: u64,
    threads: u64,
    size: u64,
}

/// Whether an op's `upper_bound` may be its value.
#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Id,
    Count,
}

pub(super) fn define(s: &mut Semantics) {
    use Answer::{Count, Id};
    coordinate::<ThreadId>(s, Id, |axis| axis.thread);
    coordinate::<BlockDim>(s, Count, |axis| axis.threads);
    coordinate::<BlockId>(s, Id, |axis| axis.block);
    coordinate::<GridDim>(s, Count, |axis| axis.blocks);
    coordinate::<GlobalId>(s, Id, |axis| axis.block * axis.threads + axis.thread);
    coordinate::<ClusterId>(s, Id, |axis| axis.block / axis.cluster);
    coordinate::<ClusterDim>(s, Count, |axis| axis.blocks / axis.cluster);
    coordinate::<ClusterBlockId>(s, Id, |axis| axis.block % axis.cluster);
    coordinate::<ClusterDimBlocks>(s, Count, |axis| axis.cluster);
    subgroup::<LaneId>(s, Id, |it| it.thread % it.size);
    subgroup::<SubgroupSize>(s, Count, |it| it.size);
    subgroup::<SubgroupId>(s, Id, |it| it.thread / it.size);
    subgroup::<NumSubgroups>(s, Count, |it| it.threads.div_ceil(it.size));
}

fn coordinate<V: SingleOp>(semantics: &mut Semantics, answer: Answer, ask: fn(Axis) -> u64) {
    semantics.define(move |asm, op: V| {
        let op = Coordinate::assume(op.op());
        along_axis(asm, op.result(asm), op.dimension(asm) as usize, ask);
        check_bound(asm, op.result(asm), op.upper_bound(asm), answer);
        Ok(())
    });
}

/// Adds a step that gives a value the answer to a question about an axis.
pub(super) fn along_axis(asm: &mut Assembler, value: Value, axis: usize, ask: fn(Axis) -> u64) {
    set(asm, value, move |m, Launched { grid, block, .. }| {
        ask(Axis {
            thread: m.thread_id().map_or(0, |id| id.thread[axis].into()),
            threads: grid.threads[axis].into(),
            block: block[axis].into(),
            blocks: grid.blocks[axis].into(),
            cluster: grid.cluster[axis].get().into(),
        })
    });
}

fn subgroup<V: SingleOp>(semantics: &mut Semantics, answer: Answer, ask: fn(Subgroups) -> u64) {
    semantics.define(move |asm, op: V| {
        let op = SubgroupCoordinate::assume(op.op());
        set(asm, op.result(asm), move |m, launched| {
            ask(Subgroups {
                thread: m.thread_number().into(),
                threads: launched.grid.threads_per_block(),
                size: launched.subgroup_size.get().into(),
            })
        });
        check_bound(asm, op.result(asm), op.upper_bound(asm), answer);
        Ok(())
    });
}

fn set(
    asm: &mut Assembler,
    value: Value,
    ask: impl Fn(&Machine, &Launched) -> u64 + Send + Sync + 'static,
) {
    let register = asm.scalar(value);
    asm.step(move |m| {
        m[register] = Lane::new(ask(m, m.launched()?));
        Ok(())
    });
}

fn check_bound(asm: &mut Assembler, value: Value, bound: Option<i64>, answer: Answer) {
    let Some(bound) = bound.filter(|_| asm.is_checked()) else { return };
    let register = asm.scalar(value);
    asm.step(move |m| {
        let value = m[register].bits.cast_signed();
        if value > bound || (value == bound && answer == Answer::Id) {
            let message = format_args!("is {value} in spite of its upper bound of {bound}");
            return Err(m.mistake(MistakeKind::UndefinedBehavior, message));
        }
        Ok(())
    });
}
