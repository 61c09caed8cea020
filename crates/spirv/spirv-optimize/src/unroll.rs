//! Unrolling loops.
//!
//! A hint does as much on a GPU as copying the body, and keeps the module small. So a body is only
//! copied where another optimization needs the copies.

use gyre_integer_ranges::{Interval, Operator};
use gyre_ir_core::{Block, Cloner, Effects, InsertPoint, Ir, Op, Traits, Value};
use gyre_spirv_dialect::enums::LoopControl;
use gyre_spirv_dialect::ops::{AccessChain, Branch, Constant, IAdd, Loop, Merge, Variable};
use hashbrown::HashMap;

use crate::Survey;
use crate::constructs::merge_of;
use crate::counter::Counter;
use crate::integers::{number, width_of};

/// Beyond this many trips or instructions in all, unrolling costs more than it saves.
pub(crate) const MOST_TRIPS: usize = 32;
const MOST_INSTRUCTIONS: usize = 4_096;

/// The most instructions in the body of a loop that is unrolled.
const MOST_COPIED: usize = 64;

/// Marks small loops `Unroll`, inner ones first.
pub(crate) fn mark_small_loops(ir: &mut Ir, survey: &Survey) {
    let mut sizes = HashMap::new();
    for &op in survey.loops.iter().rev() {
        if !op.is_erased(ir)
            && op.control(ir) == LoopControl::NONE
            && let Some(counter) = Counter::of(ir, op).filter(|&it| has_short_span(ir, it))
            && let Some(trips) = counter.trips(ir, MOST_TRIPS)
            && let Some(size) = unrolled_size(ir, op, trips, &sizes)
        {
            op.set_control(ir, LoopControl::UNROLL);
            sizes.insert(*op, size);
        }
    }
}

/// Mesa counts the trips in the counter's own type, and is wrong if the bounds are too far apart.
fn has_short_span(ir: &Ir, Counter { value, first, limit, .. }: Counter) -> bool {
    let is_near_zero = |bound| {
        let half = Interval::of_width(width_of(value.ty(ir))? - 2);
        Some(Interval::exactly(number(ir, bound)?).is_within(half))
    };
    [first, limit].map(is_near_zero) == [Some(true); 2]
}

/// `None` if it is too large, or holds a loop that stays.
fn unrolled_size(ir: &Ir, op: Loop, trips: usize, inner: &HashMap<Op, usize>) -> Option<usize> {
    let mut walk = op.walk(ir);
    let mut size = 0;
    walk.next();
    while let Some(op) = walk.next() {
        if op.is::<Loop>(ir) {
            size += inner.get(&op)?;
            walk.skip_nested();
        } else if takes_an_instruction(ir, op) {
            size += 1;
        }
        if size * trips.max(1) > MOST_INSTRUCTIONS {
            return None;
        }
    }
    Some(size * trips)
}

/// Constants and addresses become parts of other instructions, and unrolling removes most branches.
fn takes_an_instruction(ir: &Ir, op: Op) -> bool {
    !op.operands(ir).is_empty() && !op.has(ir, Traits::TERMINATOR) && !op.is::<AccessChain>(ir)
}

/// A loop whose header only tests its counter, and whose body is one block without regions.
#[derive(Clone, Copy)]
pub(crate) struct Straight {
    counter: Counter,
    header: Block,
    body: Block,
    repeat: Branch,
    merge: Merge,
}

impl Straight {
    pub(crate) fn of(ir: &Ir, counter: Counter) -> Option<Self> {
        let owner = counter.owner;
        let header = owner.header_block(ir)?;
        let body = owner.continue_block(ir)?;
        let repeat = body.last(ir)?.get(ir)?;
        let merge = merge_of(ir, *owner)?;
        let test = header.last(ir)?.operands(ir)[0];
        let is_in_header = |op: Op| op.is::<Constant>(ir) || test.defining_op(ir) == Some(op);
        let is_straight = header.next(ir) == Some(body)
            && header.ops_backwards(ir).skip(1).all(is_in_header)
            && header.edges(ir).iter().all(|edge| edge.args == 0)
            && header.edges(ir).iter().any(|edge| edge.target == body)
            && test.has_one_use(ir)
            && !owner.control(ir).contains(LoopControl::DONT_UNROLL)
            && body.ops(ir).all(|op| op.regions(ir).is_empty());
        is_straight.then_some(Self { counter, header, body, repeat, merge })
    }

    /// As [`Straight::of`], if the body is short enough to be copied several times.
    pub(crate) fn if_short(ir: &Ir, counter: Counter) -> Option<Self> {
        let ops = counter.owner.continue_block(ir)?.ops(ir);
        let is_short = ops.filter(|&op| takes_an_instruction(ir, op)).nth(MOST_COPIED).is_none();
        is_short.then(|| Self::of(ir, counter))?
    }

    pub(crate) fn counter(self) -> Value {
        self.counter.value
    }

    /// The ops of the body.
    pub(crate) fn ops(self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.body.ops(ir)
    }

    /// The first count and the number of trips, if it counts up by one between constants.
    pub(crate) fn counts(&self, ir: &Ir) -> Option<(i64, i64)> {
        let Counter { first, step: (Operator::Add, step), test, limit, .. } = self.counter else {
            return None;
        };
        let first = number(ir, first)?;
        let limit = number(ir, limit)?;
        let counts_up = test.is_less() && number(ir, step)? == 1 && (0..limit).contains(&first);
        counts_up.then_some((first, limit - first))
    }

    /// Makes each trip do the work of several. The [trips](Self::counts) must be a multiple.
    pub(crate) fn unroll(self, ir: &mut Ir, factor: i64) {
        // The copies must share what their indices have in common.
        self.hoist(ir, |ir, op| op.effects(ir) == Effects::Pure);
        if self.counts(ir).is_some_and(|(_, trips)| trips == factor) {
            return self.replace_by_copies(ir, factor as usize);
        }
        let ops = self.hoist_constants(ir);
        let counter = self.counter.value;
        let position = self.header.args(ir).iter().position(|&arg| arg == counter);
        let position = position.expect("it is an argument");
        let ty = counter.ty(ir);
        let mut values = self.repeat.operands(ir).to_vec();
        for copy in 1..=factor {
            let builder = &mut ir.builder_before(*self.repeat);
            let offset = Constant::integer(builder, ty, copy);
            values[position] = IAdd::build(builder, counter, offset);
            if copy < factor {
                values = self.copy(ir, &ops, &values, InsertPoint::Before(*self.repeat));
            }
        }
        ir.set_successors(*self.repeat, &[(self.header, &values)]);
    }

    pub(crate) fn replace_by_copies(self, ir: &mut Ir, trips: usize) {
        let ops = self.hoist_constants(ir);
        let owner = self.counter.owner;
        let entry = self.header.prev(ir).and_then(|entry| entry.last(ir));
        let mut values = entry.expect("a loop has an entry").operands(ir).to_vec();
        for _ in 0..trips {
            values = self.copy(ir, &ops, &values, InsertPoint::Before(*owner));
        }
        for (index, value) in values.into_iter().enumerate() {
            ir.replace_uses(self.header.args(ir)[index], value);
        }
        let results = self.merge.values(ir).to_vec();
        ir.replace_op(*owner, &results);
    }

    /// Moves constants and variables out of the loop, and returns the body's other ops.
    fn hoist_constants(&self, ir: &mut Ir) -> Vec<Op> {
        self.hoist(ir, |ir, op| {
            op.operands(ir).is_empty() && (op.effects(ir) == Effects::Pure || op.is::<Variable>(ir))
        });
        self.body.ops(ir).filter(|&op| op != *self.repeat).collect()
    }

    /// Moves the chosen ops out of the loop, if their operands are the same in each trip.
    fn hoist(&self, ir: &mut Ir, is_chosen: fn(&Ir, Op) -> bool) {
        let owner = *self.counter.owner;
        for op in Vec::from_iter(self.header.ops(ir).chain(self.body.ops(ir))) {
            let is_outer = |it: &Value| it.block(ir).and_then(|it| it.parent(ir)) != Some(owner);
            let is_invariant = op.operands(ir).iter().all(is_outer);
            if is_invariant && is_chosen(ir, op) && !op.has(ir, Traits::TERMINATOR) {
                ir.move_op(op, InsertPoint::Before(owner));
            }
        }
    }

    /// Copies the body for some values of the header's arguments, and returns their next values.
    fn copy(&self, ir: &mut Ir, ops: &[Op], values: &[Value], to: InsertPoint) -> Vec<Value> {
        let mut cloner = Cloner::within();
        self.header.args(ir).iter().zip(values).for_each(|(&old, &new)| cloner.map_value(old, new));
        ops.iter().for_each(|&op| _ = cloner.clone_op(ir, op, to));
        self.repeat.operands(ir).iter().map(|&old| cloner.value(old).unwrap_or(old)).collect()
    }
}
