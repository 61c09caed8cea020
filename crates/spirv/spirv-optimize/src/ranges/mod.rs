//! The least and the greatest value of each integer, and the simplifications that follow.
//!
//! Bounds come from constants, ids, masks, the counters of loops and the conditions of branches.
//! They never come from an access that would otherwise be out of bounds, so a guard always stays.

mod ids;
mod rewrite;

use gyre_integer_ranges::{Interval, Operator};
use gyre_ir_core::{Ir, Op, Value};
use gyre_rewrite_driver::{Arrival, Step, Visitor};
use gyre_spirv_dialect::ops::*;

use crate::Survey;
use crate::comparison::Comparison;
use crate::counter::Counter;
use crate::integers::{number, operator_of, width_of};
use crate::scoped::ScopedMap;

/// How deep a branch's condition is taken apart.
const MOST_NESTED_CONDITIONS: u32 = 4;

pub(crate) struct Ranges<'a> {
    survey: &'a Survey,
    workgroup_size: Option<[u32; 3]>,
    known: ScopedMap<Value, Interval>,
}

impl<'a> Ranges<'a> {
    pub(crate) fn new(survey: &'a Survey) -> Self {
        Self { survey, workgroup_size: None, known: ScopedMap::default() }
    }

    /// The interval of a value whose type has a [width](width_of).
    #[inline]
    fn of(&self, ir: &Ir, value: Value) -> Interval {
        let all = || Interval::of_width(width_of(value.ty(ir)).unwrap_or(64));
        self.known
            .get(value)
            .or_else(|| number(ir, value).map(Interval::exactly))
            .unwrap_or_else(all)
    }

    /// The interval of an op's only result, which has some width.
    #[inline]
    fn of_result(&self, ir: &Ir, op: Op, width: u32) -> Option<Interval> {
        if let Some((operator, [lhs, rhs])) = operator_of(ir, op) {
            return Some(operator.apply(self.of(ir, lhs), self.of(ir, rhs), width));
        } else if let Some(select) = op.get::<Select>(ir) {
            return Some(self.of(ir, select.on_true(ir)).union(self.of(ir, select.on_false(ir))));
        }
        let operand = op.operands(ir).first().filter(|it| width_of(it.ty(ir)).is_some());
        let Some(&operand) = operand else {
            return ids::of(ir, op, self.survey, self.workgroup_size);
        };
        let [min, max] = self.of(ir, operand).ends();
        let ends = match op.kind(ir) {
            kind if kind == SNegate::KIND => [-max, -min],
            kind if kind == gl::SAbs::KIND => [min.max(-max).max(0), max.max(-min)],
            kind if kind == SConvert::KIND || kind == UConvert::KIND && min >= 0 => [min, max],
            kind if kind == UConvert::KIND => [0, (1 << width_of(operand.ty(ir))?) - 1],
            _ => return None,
        };
        Interval::spanning(ends, width)
    }

    /// A counter that goes up stays between its start and one step past its limit.
    fn of_counter(&self, ir: &Ir, counter: Counter) -> Option<Interval> {
        let Counter { first, step: (Operator::Add, step), test, limit, .. } = counter else {
            return None;
        };
        let width = width_of(counter.value.ty(ir))?;
        let [first, step, limit] = [first, step, limit].map(|value| self.of(ir, value));
        let from_first = Interval { min: first.min, ..Interval::of_width(width) };
        let in_body = test.narrow(from_first, limit);
        let past = i128::from(in_body.max) + i128::from(step.max);
        let [min, max] = first.ends();
        step.is_natural().then(|| Interval::spanning([min, max, past], width))?
    }

    /// Narrows the operands of the comparisons that decide a condition.
    fn assume(&mut self, ir: &Ir, condition: Value, holds: bool, depth: u32) {
        let Some(op) = condition.defining_op(ir).filter(|_| depth > 0) else { return };
        let tells_both = if holds { op.is::<LogicalAnd>(ir) } else { op.is::<LogicalOr>(ir) };
        if tells_both || op.is::<LogicalNot>(ir) {
            for &operand in op.operands(ir) {
                self.assume(ir, operand, holds != op.is::<LogicalNot>(ir), depth - 1);
            }
        } else if let Some((test, [lhs, rhs])) = Comparison::of(ir, op) {
            let test = if holds { test } else { test.negated() };
            let [x, y] = [lhs, rhs].map(|value| self.of(ir, value));
            self.known.set(lhs, test.narrow(x, y));
            self.known.set(rhs, test.swapped().narrow(y, x));
        }
    }

    #[inline]
    fn define(&mut self, value: Value, interval: Option<Interval>) {
        // An op that was moved is seen again, where less may be known.
        if self.known.get(value) != interval {
            self.known.define(value, interval);
        }
    }
}

impl Visitor for Ranges<'_> {
    fn enter(&mut self, ir: &mut Ir, arrival: Arrival) {
        self.known.open();
        for (index, &arg) in arrival.block.args(ir).iter().enumerate() {
            let passed = arrival.passed(ir, index).map(|value| self.of(ir, value));
            let interval = match arrival.closes_cycle {
                _ if width_of(arg.ty(ir)).is_none() => continue,
                true => Counter::with_value(ir, arg).and_then(|it| self.of_counter(ir, it)),
                false => passed.reduce(Interval::union),
            };
            self.define(arg, interval);
        }
        if let &[(from, edge)] = arrival.edges
            && let Some(branch) = from.last(ir).and_then(|op| op.get::<BranchConditional>(ir))
        {
            self.assume(ir, branch.condition(ir), edge == 0, MOST_NESTED_CONDITIONS);
        }
    }

    fn leave(&mut self) {
        self.known.close();
    }

    #[inline]
    fn visit(&mut self, ir: &mut Ir, op: Op) -> Step {
        if let Some(function) = op.get::<Func>(ir) {
            self.workgroup_size = self.survey.workgroup_size(function.sym_name(ir));
        } else if op.is::<Merge>(ir) {
            let results = op.parent(ir).expect("it is in a construct").results(ir);
            for (result, &value) in results.zip(op.operands(ir)) {
                self.define(result, self.known.get(value));
            }
        } else if op.results(ir).len() == 1 && !op.operands(ir).is_empty() {
            let result = op.result(ir);
            let width = width_of(op.result(ir).ty(ir));
            let interval = width.and_then(|width| {
                self.of_result(ir, op, width).filter(|&it| it != Interval::of_width(width))
            });
            if let Some(simpler) = self.simpler(ir, op, interval) {
                ir.replace_op(op, &[simpler]);
                return Step::Changed;
            }
            self.define(result, interval);
        }
        Step::Kept
    }
}
