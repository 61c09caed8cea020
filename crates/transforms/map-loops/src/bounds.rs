//! Upper bounds for the indices in a loop, which the code before the loop can compute.
//!
//! An index is taken as a sum of multiples of values. Each value that varies is replaced by what
//! bounds it, until none is left. Terms may cancel on the way: `min(i + 16, n) - i` is at most 16.

use std::collections::HashMap;

use gyre_arith::*;
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Cloner, Effects, InsertPoint, Ir, Op, Value, recursive};
use gyre_memref::Dim;
use gyre_shapes::Mixed::{self, Dynamic, Static};

use crate::index::{self, as_static, known};
use crate::loops;

/// How many values one search looks at.
const BUDGET: u32 = 512;

/// Whether a counter may be replaced by the end of its range. That bounds more, but loosely.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counters {
    MustCancel,
    Range,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bound {
    pub value: Mixed,
    /// Whether the index always equals it.
    pub is_exact: bool,
}

#[derive(Clone, Debug, Default)]
struct Sum {
    terms: Vec<(Value, i64)>,
    constant: i64,
}

/// The analysis of one loop. It creates ops before that loop, and may leave some unused.
pub(crate) struct Bounds {
    scope: Op,
    counters: Counters,
    hoisted: HashMap<Value, Option<Value>>,
    budget: u32,
}

impl Bounds {
    pub(crate) fn new(scope: Op, counters: Counters) -> Self {
        Self { scope, counters, hoisted: HashMap::new(), budget: BUDGET }
    }

    /// The same value before the loop, if it doesn't vary and is safe to compute there.
    #[recursive]
    pub(crate) fn invariant(&mut self, ir: &mut Ir, value: Value) -> Option<Value> {
        if !loops::is_inside(ir, value, self.scope) {
            return Some(value);
        }
        if let Some(&known) = self.hoisted.get(&value) {
            return known;
        }
        let copy = self.hoist(ir, value);
        self.hoisted.insert(value, copy);
        copy
    }

    fn hoist(&mut self, ir: &mut Ir, value: Value) -> Option<Value> {
        let op = value.defining_op(ir).filter(|&op| is_speculatable(ir, op))?;
        let mut cloner = Cloner::within();
        for operand in op.operands(ir).to_vec() {
            cloner.map_value(operand, self.invariant(ir, operand)?);
        }
        cloner.clone_op(ir, op, InsertPoint::Before(self.scope));
        cloner.value(value)
    }

    /// A bound for an index.
    pub(crate) fn of(&mut self, ir: &mut Ir, index: Mixed) -> Option<Mixed> {
        Some(self.of_difference(ir, index, index::ZERO)?.value)
    }

    /// A bound for `lhs - rhs`.
    pub(crate) fn of_difference(&mut self, ir: &mut Ir, lhs: Mixed, rhs: Mixed) -> Option<Bound> {
        self.budget = BUDGET;
        let mut sum = Sum::default();
        self.add(ir, &mut sum, lhs, 1)?;
        self.add(ir, &mut sum, rhs, -1)?;
        let is_exact = self.next_varying(ir, &sum).is_none();
        Some(Bound { value: self.maximize(ir, sum)?, is_exact })
    }

    /// Adds a multiple of an index to a sum.
    fn add(&mut self, ir: &Ir, sum: &mut Sum, index: Mixed, factor: i64) -> Option<()> {
        self.budget = self.budget.checked_sub(1)?;
        let value = match index.as_dynamic().map_or(index, |value| known(ir, value)) {
            Static(number) => {
                sum.constant = sum.constant.checked_add(number.checked_mul(factor)?)?;
                return Some(());
            }
            Dynamic(value) => value,
        };
        if let Some(parts) = linear_parts(ir, value) {
            let mut parts = parts.into_iter();
            return parts
                .try_for_each(|(part, own)| self.add(ir, sum, part, factor.checked_mul(own)?));
        }
        match sum.terms.iter_mut().find(|term| term.0 == value) {
            Some(term) => term.1 = term.1.checked_add(factor)?,
            None => sum.terms.push((value, factor)),
        }
        sum.terms.retain(|&(_, factor)| factor != 0);
        Some(())
    }

    /// The position of the term to replace next. Counters come last, and inner ones before outer
    /// ones, since the others may turn out to hold them.
    fn next_varying(&mut self, ir: &mut Ir, sum: &Sum) -> Option<usize> {
        let mut varying = Vec::from_iter(0..sum.terms.len());
        varying.retain(|&position| self.invariant(ir, sum.terms[position].0).is_none());
        varying.into_iter().max_by_key(|&position| {
            let value = sum.terms[position].0;
            let depth = loops::owner(ir, value).map(|owner| owner.ancestors(ir).count());
            (value.defining_op(ir).is_some(), depth)
        })
    }

    #[recursive]
    fn maximize(&mut self, ir: &mut Ir, mut sum: Sum) -> Option<Mixed> {
        let Some(position) = self.next_varying(ir, &sum) else { return self.build(ir, sum) };
        let (value, factor) = sum.terms.remove(position);
        let extreme = self.extreme(ir, value, factor > 0)?;
        let mut with = |ir: &mut Ir, index: Mixed, offset: i64| {
            let mut sum = sum.clone();
            self.add(ir, &mut sum, index, factor)?;
            self.add(ir, &mut sum, Static(offset), factor)?;
            self.maximize(ir, sum)
        };
        match extreme {
            Extreme::Is(index, offset) => with(ir, index, offset),
            Extreme::Either(both) => match both.map(|value| with(ir, Dynamic(value), 0)) {
                [Some(Dynamic(_)), fixed @ Some(Static(_))]
                | [fixed @ Some(Static(_)), Some(Dynamic(_))] => fixed,
                [Some(x), Some(y)] => Some(index::min(&mut ir.builder_before(self.scope), x, y)),
                [x, y] => x.or(y),
            },
            Extreme::OneOf(both) => {
                let [x, y] = both.map(|value| with(ir, Dynamic(value), 0));
                Some(index::max(&mut ir.builder_before(self.scope), x?, y?))
            }
        }
    }

    /// What bounds a value from above, or else from below.
    fn extreme(&mut self, ir: &mut Ir, value: Value, from_above: bool) -> Option<Extreme> {
        let Some(op) = value.defining_op(ir) else {
            let owner = loops::owner(ir, value).filter(|_| self.counters == Counters::Range)?;
            let position = loops::counters(ir, owner).iter().position(|&it| it == value)?;
            let range = loops::ranges(ir, owner)?[position];
            return Some(match from_above {
                true => Extreme::Is(Dynamic(range.upper), -1),
                false => Extreme::Is(Dynamic(range.lower), 0),
            });
        };
        let &[.., lhs, rhs] = op.operands(ir) else { return None };
        let positive = as_static(known(ir, rhs)).filter(|&number| number > 0);
        if op.is::<Select>(ir) {
            Some(Extreme::OneOf([lhs, rhs]))
        } else if op.is::<MinSI>(ir) || op.is::<MaxSI>(ir) {
            let takes_tighter = op.is::<MinSI>(ir) == from_above;
            Some(if takes_tighter {
                Extreme::Either([lhs, rhs])
            } else {
                Extreme::OneOf([lhs, rhs])
            })
        } else if op.is::<RemUI>(ir) || op.is::<AndI>(ir) || op.is::<MinUI>(ir) {
            let greatest = Extreme::Is(Static(positive?), -i64::from(op.is::<RemUI>(ir)));
            Some(if from_above { greatest } else { Extreme::Is(index::ZERO, 0) })
        } else if op.is::<RemSI>(ir) {
            let greatest = positive? - 1;
            Some(Extreme::Is(Static(if from_above { greatest } else { -greatest }), 0))
        } else {
            self.extreme_quotient(ir, lhs, divisor(ir, op, positive?)?, from_above)
        }
    }

    /// However a quotient is rounded, it is at most `ceil(x / d)` and at least `-ceil(-x / d)`.
    fn extreme_quotient(
        &mut self,
        ir: &mut Ir,
        dividend: Value,
        divisor: i64,
        from_above: bool,
    ) -> Option<Extreme> {
        let sign = if from_above { 1 } else { -1 };
        let mut sum = Sum::default();
        self.add(ir, &mut sum, Dynamic(dividend), sign)?;
        let greatest = self.maximize(ir, sum)?;
        let b = &mut ir.builder_before(self.scope);
        let quotient = index::ceil_div(b, greatest, Static(divisor));
        Some(Extreme::Is(index::mul(b, quotient, Static(sign)), 0))
    }

    fn build(&mut self, ir: &mut Ir, sum: Sum) -> Option<Mixed> {
        let mut total = Static(sum.constant);
        for (value, factor) in sum.terms {
            let term = Dynamic(self.invariant(ir, value)?);
            total = index::mul_add(&mut ir.builder_before(self.scope), term, Static(factor), total);
        }
        Some(total)
    }
}

/// What may stand for a value in a sum that is to be as great as it can.
enum Extreme {
    /// An index plus a number.
    Is(Mixed, i64),
    /// Each of the two will do.
    Either([Value; 2]),
    /// The value is one of the two, so both count.
    OneOf([Value; 2]),
}

/// The multiples that a value is the sum of.
fn linear_parts(ir: &Ir, value: Value) -> Option<Vec<(Mixed, i64)>> {
    let op = value.defining_op(ir)?;
    let &[lhs, rhs] = op.operands(ir) else { return None };
    match [known(ir, lhs), known(ir, rhs)] {
        [x, y] if op.is::<AddI>(ir) => Some(vec![(x, 1), (y, 1)]),
        [x, y] if op.is::<SubI>(ir) => Some(vec![(x, 1), (y, -1)]),
        [x, Static(factor)] | [Static(factor), x] if op.is::<MulI>(ir) => Some(vec![(x, factor)]),
        _ => None,
    }
}

/// What an op divides a signed number by, given its positive second operand.
pub(crate) fn divisor(ir: &Ir, op: Op, operand: i64) -> Option<i64> {
    if op.is::<ShRSI>(ir) {
        return (operand < 31).then(|| 1 << operand);
    }
    [DivSI::KIND, FloorDivSI::KIND, CeilDivSI::KIND].contains(&op.kind(ir)).then_some(operand)
}

fn is_speculatable(ir: &Ir, op: Op) -> bool {
    let last = op.operands(ir).last().and_then(|&last| as_static(known(ir, last)));
    let is_binary = op.is::<IntBinary>(ir) || op.is::<ExactBinary>(ir);
    let divides_safely = || is_binary && last.is_some_and(|divisor| divisor > 0);
    let measures_safely = || last.is_some() && op.is::<Dim>(ir);
    let gives_view = op.results(ir).types(ir).any(|ty| is_memref(ir, ty));
    op.regions(ir).is_empty()
        && !gives_view
        && (op.effects(ir) == Effects::Pure || divides_safely() || measures_safely())
}
