//! Threads that combine their partial results, so that each has the totals.
//!
//! The order is fixed by the threads' numbers, so every run gives the same bits.

use gyre_arith::{CombiningKind, Constant};
use gyre_elemental::{Emitter, Expr, Machine};
use gyre_gpu::{Shuffle, ShuffleMode};
use gyre_ir_core::{Type, Value};
use hashbrown::HashMap;

use crate::launch::{Workgroup, barrier};

/// The most partial results that a thread reads in one round through workgroup memory.
const RADIX: i64 = 16;

/// The most bytes that a thread has in workgroup memory for one type of number.
const MOST_BYTES_PER_TYPE: i64 = 16;

/// The least that it has in all. That holds one number of every type.
const LEAST_BYTES_PER_THREAD: i64 = 48;

/// In a larger workgroup, each thread would have too few registers.
const MOST_THREADS: u32 = 512;

/// A partial result, and how it is combined.
pub(crate) type Partial<'g> = (CombiningKind, Expr<'g>);

/// The threads whose numbers differ only by multiples of `stride` below `stride * size`. Both are
/// powers of two.
pub(crate) struct Team<'g> {
    group: Workgroup<'g>,
    stride: i64,
    size: i64,
    /// What each thread has in workgroup memory for one type of number.
    bytes_per_type: i64,
    memory: HashMap<Type, Value>,
}

impl<'g> Team<'g> {
    /// A team that will combine partial results of so many `types`.
    pub fn new(
        machine: &Machine,
        group: Workgroup<'g>,
        stride: i64,
        size: i64,
        types: i64,
    ) -> Self {
        let room = i64::from(machine.workgroup_bytes) / (group.threads * types);
        let bytes_per_type = room.min(MOST_BYTES_PER_TYPE);
        Self { group, stride, size, bytes_per_type, memory: HashMap::new() }
    }

    /// The largest team, which has room for partial results of several types.
    pub fn most_threads(machine: &Machine) -> i64 {
        let with_room = i64::from(machine.workgroup_bytes) / LEAST_BYTES_PER_THREAD;
        1 << with_room.min(machine.threads.min(MOST_THREADS).into()).ilog2()
    }

    /// A thread's number within its team.
    pub fn member(&self) -> Expr<'g> {
        self.group.thread / self.stride % self.size
    }

    /// The team's number within the workgroup.
    pub fn number(&self) -> Expr<'g> {
        let thread = self.group.thread;
        thread / (self.stride * self.size) * self.stride + thread % self.stride
    }

    /// Replaces each partial result by its total. All threads of the workgroup must get here.
    pub fn combine(&mut self, e: &mut Emitter<'g, '_>, partials: &mut [Partial<'g>]) {
        let (mut stride, end) = (self.stride, self.stride * self.size);
        let can_shuffle = partials.iter().all(|it| [Type::F32, Type::I32].contains(&it.1.ty()));
        let subgroup = self.group.subgroup.filter(|_| can_shuffle).unwrap_or(1);
        while stride < end.min(subgroup) {
            for (kind, partial) in partials.iter_mut() {
                *partial = partial.combine(*kind, exchange(e, *partial, stride, subgroup));
            }
            stride *= 2;
        }
        while stride < end {
            let count = RADIX.min(end / stride);
            for same_type in partials.chunk_by_mut(|first, second| first.1.ty() == second.1.ty()) {
                let capacity = self.capacity(e, same_type[0].1.ty()) as usize;
                for batch in same_type.chunks_mut(capacity) {
                    self.through_memory(e, batch, stride, count);
                }
            }
            stride *= count;
        }
        e.values(&Vec::from_iter(partials.iter().map(|partial| partial.1)));
    }

    /// Combines the results of `count` threads that are `stride` apart.
    fn through_memory(
        &mut self,
        e: &mut Emitter<'g, '_>,
        batch: &mut [Partial<'g>],
        stride: i64,
        count: i64,
    ) {
        let (Workgroup { thread, threads, .. }, ty) = (self.group, batch[0].1.ty());
        let memory = match self.memory.get(&ty) {
            Some(&memory) => {
                // Others may still be reading what it held before.
                barrier(e);
                memory
            }
            None => {
                let len = threads * self.capacity(e, ty);
                *self.memory.entry(ty).or_insert(self.group.allocate(&mut e.builder, len, ty))
            }
        };
        for (row, partial) in (0..).zip(batch.iter()) {
            e.store(memory, &[thread + row * threads], partial.1);
        }
        barrier(e);
        let first = thread / (stride * count) * (stride * count) + thread % stride;
        for (row, (kind, total)) in (0..).zip(batch) {
            *total = e.graph.identity(*kind, ty);
            for other in 0..count {
                *total =
                    total.combine(*kind, e.load(memory, &[first + row * threads + other * stride]));
            }
        }
    }

    /// How many numbers of a type each thread can have in workgroup memory.
    fn capacity(&self, e: &Emitter, ty: Type) -> i64 {
        let bytes =
            ty.bit_width(&e.builder).map_or(8, |bits| bits.div_ceil(8).next_power_of_two().max(4));
        (self.bytes_per_type / i64::from(bytes)).max(1)
    }
}

/// The value of the thread whose number differs in the bit `distance`.
fn exchange<'g>(
    e: &mut Emitter<'g, '_>,
    value: Expr<'g>,
    distance: i64,
    subgroup: i64,
) -> Expr<'g> {
    let own = e.value(value);
    let b = &mut e.builder;
    let [offset, width] =
        [distance, subgroup].map(|number| Constant::integer(b, Type::I32, number));
    let other = Shuffle::create(b, own, offset, width, ShuffleMode::Xor).result(b);
    e.known(other)
}
