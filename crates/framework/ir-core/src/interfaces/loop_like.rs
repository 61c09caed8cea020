//! Ops that run a body any number of times.

use crate::def::Interface;
use crate::ir::{Builder, Ir, Op, Value};

/// Whether the order of a loop's iterations matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Iterations {
    /// Each starts when the one before it has ended.
    Sequential,
    /// They may run in any order, or at once.
    Parallel,
}

/// The values of an induction variable: `lower`, `lower + step` and so on, while those are below
/// `upper` as signed numbers. The step is positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoopRange {
    /// The first value.
    pub lower: Value,
    /// The bound that no value reaches.
    pub upper: Value,
    /// The distance between two values.
    pub step: Value,
}

/// A loop, or a nest of loops in one op. Its first region starts each iteration.
///
/// [`RegionBranch`](super::RegionBranch) says how it carries values.
#[derive(Clone, Copy, Debug)]
pub struct LoopLike {
    /// Whether the iterations have an order.
    pub iterations: Iterations,
    /// The arguments of the first region that count, outermost first. A `while` has none.
    pub induction_variables: fn(&Ir, Op) -> &[Value],
    /// The range of each induction variable, if ranges describe the loop. A bound that isn't an
    /// operand is created with the builder, which must insert before the op.
    pub ranges: fn(&mut Builder, Op) -> Option<Vec<LoopRange>>,
}

impl Interface for LoopLike {}

impl LoopLike {
    /// A loop without an induction variable, which runs while a condition holds.
    pub const UNCOUNTED: Self = Self {
        iterations: Iterations::Sequential,
        induction_variables: |_, _| &[],
        ranges: |_, _| None,
    };
}

impl LoopRange {
    /// The ranges of a nest, from lists with one value for each dimension.
    pub fn zip(lower: &[Value], upper: &[Value], step: &[Value]) -> Vec<Self> {
        let dims = lower.iter().zip(upper).zip(step);
        dims.map(|((&lower, &upper), &step)| Self { lower, upper, step }).collect()
    }
}
