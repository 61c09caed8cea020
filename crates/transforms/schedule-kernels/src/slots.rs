//! The points of a space that one thread takes, and storing the results for them.
//!
//! A thread beyond the end of a space takes the last point again, and then stores nothing. Its loads
//! need no branch that way, and it still reaches every barrier.

use gyre_elemental::{Binding, Elemental, Emitter, Expr, Space, substitute};

/// The numbers that one instruction loads or stores.
pub(crate) const LANES: i64 = 4;

/// A point of a space.
#[derive(Clone)]
pub(crate) struct Slot<'g> {
    pub bindings: Vec<Binding<'g>>,
    /// False if it only repeats the last point.
    pub is_valid: Expr<'g>,
}

impl<'g> Slot<'g> {
    pub fn at(space: &Space<'g>, position: Expr<'g>) -> Self {
        Self::run(space, position, 1).remove(0)
    }

    /// One of the runs of adjacent points that the space is divided into.
    pub fn run(space: &Space<'g>, run: Expr<'g>, len: i64) -> Vec<Self> {
        let size = space.size();
        if !size.is_multiple_of(len) {
            return (0..len).map(|lane| Self::at(space, run * len + lane)).collect();
        }
        let (first, is_valid) = (run.clamped_below(size / len) * len, run.is_below(size / len));
        (0..len).map(|lane| Self { bindings: space.at(first + lane), is_valid }).collect()
    }

    /// The point of two spaces together.
    pub fn and(&self, other: &Self) -> Self {
        let bindings = [&self.bindings[..], &other.bindings].concat();
        Self { bindings, is_valid: self.is_valid & other.is_valid }
    }

    /// Each of some points with each of some others, which vary fastest.
    pub fn all_pairs(outer: &[Self], inner: &[Self]) -> Vec<Self> {
        outer.iter().flat_map(|first| inner.iter().map(|second| first.and(second))).collect()
    }

    pub fn of(&self, expr: Expr<'g>) -> Expr<'g> {
        expr.substitute(&self.bindings)
    }
}

/// When the values of a thread's points are computed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Timing {
    /// All before the first store, so that their loads overlap. Also those of repeated points.
    Together,
    /// Each run of points just before it is stored, if it is valid.
    AsStored,
}

pub(crate) fn store<'g>(
    e: &mut Emitter<'g, '_>,
    work: &Elemental<'g>,
    slots: &[Slot<'g>],
    timing: Timing,
) {
    let formulas = work.values();
    let values = Vec::from_iter(slots.iter().map(|slot| substitute(&formulas, &slot.bindings)));
    if timing == Timing::Together {
        e.values(&values.concat());
    }
    let points = Vec::from_iter(slots.iter().zip(values));
    for guarded in points.chunk_by(|first, second| first.0.is_valid == second.0.is_valid) {
        e.when(guarded[0].0.is_valid, |e| {
            for run in guarded.chunks(LANES as usize) {
                e.values(&Vec::from_iter(run.iter().flat_map(|point| point.1.iter().copied())));
                for (number, output) in work.outputs.iter().enumerate() {
                    for (slot, values) in run {
                        let indices = substitute(&output.indices, &slot.bindings);
                        e.store(output.array, &indices, values[number]);
                    }
                }
            }
        });
    }
}
