//! `scf.for`, `scf.parallel` and `scf.while`.

use std::collections::HashMap;

use gyre_ir_core::{Builder, Definition, Ir, Op, Type, Value};
use gyre_ub::Poison;

use super::edit::{inline, is_from_outside, retain_operands, retain_results};
use crate::regions::terminator;
use crate::{For, Parallel, While};

/// A loop without iterations gives its initial values, and one with a single iteration is its body.
pub(super) fn for_with_few_trips(b: &mut Builder, op: For) -> Option<Vec<Value>> {
    match op.trip_count(b)? {
        0 => Some(op.inits(b).to_vec()),
        1 => {
            let (body, args) = (op.body(b), [&[op.lower(b)], op.inits(b)].concat());
            Some(inline(b, body, &args))
        }
        _ => None,
    }
}

/// A loop that runs, but only yields values from outside, gives those values.
pub(super) fn for_that_only_yields(b: &mut Builder, op: For) -> Option<Vec<Value>> {
    let is_empty = terminator(b, op.body(b)).prev(b).is_none();
    let is_invariant = || op.yielded(b).iter().all(|&value| is_from_outside(b, *op, value));
    (is_empty && is_invariant() && op.trip_count(b)? > 0).then(|| op.yielded(b).to_vec())
}

/// Whether a carried value is the same in every iteration.
fn is_invariant(init: Value, carried: Value, yielded: Value) -> bool {
    yielded == carried || yielded == init
}

/// A value that never changes, or that nothing uses, isn't carried.
pub(super) fn for_with_needless_values(b: &mut Builder, op: For) -> Option<()> {
    let result = |ir: &Ir, index| op.outputs(ir).get(index).expect("a result per carried value");
    let is_needless = |ir: &Ir, index: usize| {
        let (init, carried) = (op.inits(ir)[index], op.carried(ir)[index]);
        is_invariant(init, carried, op.yielded(ir)[index])
            || !carried.is_used(ir) && !result(ir, index).is_used(ir)
    };
    let (body, end, count) = (op.body_block(b), terminator(b, op.body(b)), op.inits(b).len());
    let mut suspects = Vec::from_iter((0..count).filter(|&index| is_needless(b, index)));
    if suspects.is_empty() {
        return None;
    }
    let mut keep = vec![true; count];
    // One value can free the next. Rebuilding the loop for each would take quadratic time.
    while let Some(index) = suspects.pop() {
        if !keep[index] || !is_needless(b, index) {
            continue;
        }
        keep[index] = false;
        let (init, carried, result) = (op.inits(b)[index], op.carried(b)[index], result(b, index));
        suspects.extend(positions_in(b, end, carried));
        b.replace_uses(carried, init);
        b.replace_uses(result, init);
        suspects.extend(release(b, end, index, init).iter().filter_map(|arg| arg.checked_sub(1)));
    }
    retain_operands(b, end, 0, &keep);
    retain_operands(b, *op, 3, &keep);
    b.retain_args(body, |index| index == 0 || keep[index - 1]);
    retain_results(b, *op, &keep);
    Some(())
}

/// Where a value is among an op's operands.
fn positions_in(ir: &Ir, op: Op, value: Value) -> impl Iterator<Item = usize> {
    value.uses(ir).filter(move |it| it.user(ir) == op).map(|it| it.position(ir))
}

/// Puts a filler in the place of a terminator's operand, and erases the ops of its block that only
/// served that. Returns the positions of the block's arguments that have lost a use.
fn release(ir: &mut Ir, terminator: Op, position: usize, filler: Value) -> Vec<usize> {
    let block = terminator.block(ir).expect("a terminator is in a block");
    let (mut values, mut args) = (vec![terminator.operands(ir)[position]], Vec::new());
    ir.set_operand(terminator, position, filler);
    while let Some(value) = values.pop() {
        match value.definition(ir) {
            Definition::Arg(owner, index) if owner == block => args.push(index),
            Definition::Result(op, _)
                if !op.is_erased(ir) && op.block(ir) == Some(block) && op.is_dead(ir) =>
            {
                values.extend(op.walk(ir).flat_map(|inner| inner.operands(ir)));
                ir.erase_op(op);
            }
            _ => {}
        }
    }
    args
}

/// A step that has folded to zero or less is undefined if the loop is reached. As a constant, it
/// would be invalid even if the loop is not.
pub(super) fn parallel_with_undefined_step(b: &mut Builder, op: Parallel) -> Option<()> {
    let number = |step: &Value| step.constant(b)?.as_int(b);
    let position = op.step(b).iter().position(|it| number(it).is_some_and(|n| n.signed() <= 0))?;
    let first_step = op.lower(b).len() + op.upper(b).len();
    let poison = Poison::build(b, Type::INDEX);
    b.set_operand(*op, first_step + position, poison);
    Some(())
}

/// A loop whose condition is always false is its first region.
pub(super) fn while_that_never_repeats(b: &mut Builder, op: While) -> Option<Vec<Value>> {
    if op.condition_op(b).condition(b).constant(b)?.as_bool()? {
        return None;
    }
    let (before, inits) = (op.before(b), op.inits(b).to_vec());
    Some(inline(b, before, &inits).split_off(1))
}

/// What the condition passed for a value, if that is an argument of the second region.
fn passed_for(ir: &Ir, op: While, value: Value) -> Value {
    match value.definition(ir) {
        Definition::Arg(block, index) if block == op.after_block(ir) => {
            op.condition_op(ir).values(ir)[index]
        }
        _ => value,
    }
}

/// The result and the argument that get what the condition passes on at a position.
fn receivers(ir: &Ir, op: While, index: usize) -> [Value; 2] {
    let result = op.outputs(ir).get(index).expect("a result per value that is passed on");
    [result, op.after_block(ir).args(ir)[index]]
}

/// Where the condition passes on a value twice, only the first is used.
pub(super) fn while_with_repeated_results(b: &mut Builder, op: While) -> Option<()> {
    let count = Some(op.outputs(b).len()).filter(|&count| count > 1)?;
    let (mut firsts, mut changed) = (HashMap::new(), false);
    for index in 0..count {
        let first = *firsts.entry(op.condition_op(b).values(b)[index]).or_insert(index);
        for (repeat, original) in receivers(b, op, index).into_iter().zip(receivers(b, op, first)) {
            changed |= repeat != original && repeat.is_used(b);
            b.replace_uses(repeat, original);
        }
    }
    changed.then_some(())
}

/// A value that goes around an `scf.while`, by its position.
#[derive(Clone, Copy)]
enum Leg {
    /// Into the first region, from the start or from the yield.
    Before(usize),
    /// From the condition, into the second region and out of the loop.
    After(usize),
}

impl Leg {
    /// Whether nothing uses the value, or it never changes.
    fn is_needless(self, ir: &Ir, op: While) -> bool {
        match self {
            Self::Before(index) => {
                let (init, arg) = (op.inits(ir)[index], op.before_block(ir).args(ir)[index]);
                let yielded = passed_for(ir, op, op.yield_op(ir).operands(ir)[index]);
                !arg.is_used(ir) || is_invariant(init, arg, yielded)
            }
            Self::After(index) => {
                is_from_outside(ir, *op, op.condition_op(ir).values(ir)[index])
                    || !receivers(ir, op, index).iter().any(|value| value.is_used(ir))
            }
        }
    }

    /// Leaves a needless value unused and unpassed. Returns those that this may make needless.
    fn cut(self, ir: &mut Ir, op: While) -> Vec<Self> {
        let (condition, end) = (op.condition_op(ir), *op.yield_op(ir));
        match self {
            Self::Before(index) => {
                let (init, arg) = (op.inits(ir)[index], op.before_block(ir).args(ir)[index]);
                let passed_on = Vec::from_iter(positions_in(ir, *condition, arg));
                ir.replace_uses(arg, init);
                let released = release(ir, end, index, init);
                let passed_on = passed_on.into_iter().filter_map(|at| at.checked_sub(1));
                passed_on.chain(released).map(Self::After).collect()
            }
            Self::After(index) => {
                let (passed, [result, arg]) =
                    (condition.values(ir)[index], receivers(ir, op, index));
                let yielded = Vec::from_iter(positions_in(ir, end, arg));
                ir.replace_uses(result, passed);
                ir.replace_uses(arg, passed);
                let released = release(ir, *condition, index + 1, condition.condition(ir));
                yielded.into_iter().chain(released).map(Self::Before).collect()
            }
        }
    }
}

/// A value that never changes, or that nothing uses, isn't passed to either region.
pub(super) fn while_with_needless_values(b: &mut Builder, op: While) -> Option<()> {
    let (inits, results) = (op.inits(b).len(), op.outputs(b).len());
    let legs = (0..inits).map(Leg::Before).chain((0..results).map(Leg::After));
    let mut suspects = Vec::from_iter(legs.filter(|leg| leg.is_needless(b, op)));
    if suspects.is_empty() {
        return None;
    }
    let (mut before, mut after) = (vec![true; inits], vec![true; results]);
    while let Some(leg) = suspects.pop() {
        let keep = match leg {
            Leg::Before(index) => &mut before[index],
            Leg::After(index) => &mut after[index],
        };
        if *keep && leg.is_needless(b, op) {
            *keep = false;
            suspects.extend(leg.cut(b, op));
        }
    }
    let (condition, end) = (*op.condition_op(b), *op.yield_op(b));
    let (before_block, after_block) = (op.before_block(b), op.after_block(b));
    retain_operands(b, end, 0, &before);
    retain_operands(b, *op, 0, &before);
    b.retain_args(before_block, |index| before[index]);
    retain_operands(b, condition, 1, &after);
    b.retain_args(after_block, |index| after[index]);
    retain_results(b, *op, &after);
    Some(())
}
