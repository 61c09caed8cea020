//! Comparisons of integers, as the orders of their operands for which they hold.

use gyre_integer_ranges::Interval;
use gyre_ir_core::{Ir, Op, OpKind, Value};
use gyre_spirv_dialect::ops::*;

use crate::integers::width_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Comparison {
    is_signed: bool,
    if_less: bool,
    if_equal: bool,
    if_greater: bool,
}

const fn holds(is_signed: bool, [if_less, if_equal, if_greater]: [bool; 3]) -> Comparison {
    Comparison { is_signed, if_less, if_equal, if_greater }
}

static COMPARISONS: [(OpKind, Comparison); 10] = [
    (SLessThan::KIND, holds(true, [true, false, false])),
    (ULessThan::KIND, holds(false, [true, false, false])),
    (IEqual::KIND, holds(true, [false, true, false])),
    (INotEqual::KIND, holds(true, [true, false, true])),
    (SLessThanEqual::KIND, holds(true, [true, true, false])),
    (ULessThanEqual::KIND, holds(false, [true, true, false])),
    (SGreaterThan::KIND, holds(true, [false, false, true])),
    (UGreaterThan::KIND, holds(false, [false, false, true])),
    (SGreaterThanEqual::KIND, holds(true, [false, true, true])),
    (UGreaterThanEqual::KIND, holds(false, [false, true, true])),
];

impl Comparison {
    /// What an op tests, and its operands, if those have intervals.
    pub(crate) fn of(ir: &Ir, op: Op) -> Option<(Self, [Value; 2])> {
        let &(_, comparison) = COMPARISONS.iter().find(|row| row.0 == op.kind(ir))?;
        let operands: [Value; 2] = op.operands(ir).try_into().ok()?;
        width_of(operands[0].ty(ir)).map(|_| (comparison, operands))
    }

    pub(crate) fn negated(self) -> Self {
        holds(self.is_signed, [self.if_less, self.if_equal, self.if_greater].map(|it| !it))
    }

    /// The same test with its operands in the other order.
    pub(crate) fn swapped(self) -> Self {
        Self { if_less: self.if_greater, if_greater: self.if_less, ..self }
    }

    /// Whether it is `<`, signed or not.
    pub(crate) fn is_less(self) -> bool {
        self.if_less && !self.if_equal && !self.if_greater
    }

    /// The result, if it is the same for all operands in two intervals.
    pub(crate) fn decide(self, x: Interval, y: Interval) -> Option<bool> {
        if !(self.is_signed || x.is_natural() && y.is_natural()) {
            return None;
        }
        let orders = [
            (x.min < y.max, self.if_less),
            (x.min <= y.max && y.min <= x.max, self.if_equal),
            (x.max > y.min, self.if_greater),
        ];
        let mut results = orders.into_iter().filter(|order| order.0).map(|order| order.1);
        results.next().filter(|&first| results.all(|result| result == first))
    }

    /// What is left of `x` if the comparison with `y` holds. All of it, if nothing would be.
    pub(crate) fn narrow(self, x: Interval, y: Interval) -> Interval {
        let mut left = x;
        let gap = i64::from(!self.if_equal);
        if !self.if_greater && (self.is_signed || y.is_natural()) {
            left.max = x.max.min(y.max.saturating_sub(gap));
            left.min = if self.is_signed { x.min } else { x.min.max(0) };
        }
        if !self.if_less && (self.is_signed || x.is_natural() && y.is_natural()) {
            left.min = x.min.max(y.min.saturating_add(gap));
        }
        if left.min <= left.max { left } else { x }
    }
}
