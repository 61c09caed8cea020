//! `scf.for` and `scf.while`.

use std::collections::HashMap;

use gyre_ir_core::{Block, Builder, Definition, Ir, Op, Value};

use super::{inline, is_from_outside, retain_operands, retain_results, some_dropped};
use crate::regions::terminator;
use crate::{For, While};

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
    let mut keep = (!suspects.is_empty()).then(|| vec![true; count])?;
    // One value can free the next. Rebuilding the loop for each would take quadratic time.
    while let Some(index) = suspects.pop() {
        if !keep[index] || !is_needless(b, index) {
            continue;
        }
        keep[index] = false;
        let (init, carried, result) = (op.inits(b)[index], op.carried(b)[index], result(b, index));
        suspects.extend(carried.uses(b).filter(|it| it.user(b) == end).map(|it| it.position(b)));
        b.replace_uses(carried, init);
        b.replace_uses(result, init);
        let yielded = op.yielded(b)[index];
        b.set_operand(end, index, init);
        suspects.extend(release(b, body, yielded).iter().filter_map(|arg| arg.checked_sub(1)));
    }
    retain_operands(b, end, 0, &keep);
    retain_operands(b, *op, 3, &keep);
    b.retain_args(body, |index| index == 0 || keep[index - 1]);
    retain_results(b, *op, &keep);
    Some(())
}

/// Erases the ops of a block that only served a value which has lost a use. Returns the positions
/// of the block's arguments that have lost a use by that.
fn release(ir: &mut Ir, block: Block, value: Value) -> Vec<usize> {
    let (mut values, mut args) = (vec![value], Vec::new());
    while let Some(value) = values.pop() {
        match value.definition(ir) {
            Definition::Arg(owner, index) if owner == block => args.push(index),
            Definition::Result(op, _)
                if !op.is_erased(ir) && op.block(ir) == Some(block) && op.is_dead(ir) =>
            {
                values.extend(op.operands(ir));
                ir.erase_op(op);
            }
            _ => {}
        }
    }
    args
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

/// An argument of the first region that never changes, or that nothing uses, goes.
pub(super) fn while_with_needless_inits(b: &mut Builder, op: While) -> Option<()> {
    let (before, end): (_, Op) = (op.before_block(b), *op.yield_op(b));
    let keep = some_dropped(op.inits(b).len(), |index| {
        let (init, arg) = (op.inits(b)[index], before.args(b)[index]);
        arg.is_used(b) && !is_invariant(init, arg, passed_for(b, op, end.operands(b)[index]))
    })?;
    for index in (0..keep.len()).filter(|&index| !keep[index]) {
        let (init, arg) = (op.inits(b)[index], before.args(b)[index]);
        b.replace_uses(arg, init);
    }
    retain_operands(b, end, 0, &keep);
    retain_operands(b, *op, 0, &keep);
    b.retain_args(before, |index| keep[index]);
    Some(())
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

/// A value from outside the loop, or one that nothing uses, isn't passed on by the condition.
pub(super) fn while_with_needless_results(b: &mut Builder, op: While) -> Option<()> {
    let (condition, after) = (op.condition_op(b), op.after_block(b));
    let keep = some_dropped(condition.values(b).len(), |index| {
        !is_from_outside(b, *op, condition.values(b)[index])
            && receivers(b, op, index).iter().any(|value| value.is_used(b))
    })?;
    for index in (0..keep.len()).filter(|&index| !keep[index]) {
        let passed = condition.values(b)[index];
        receivers(b, op, index).into_iter().for_each(|receiver| b.replace_uses(receiver, passed));
    }
    retain_operands(b, *condition, 1, &keep);
    b.retain_args(after, |index| keep[index]);
    retain_results(b, *op, &keep);
    Some(())
}
