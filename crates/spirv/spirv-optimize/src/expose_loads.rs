//! Unrolling the small loops whose loads from aliased buffers can then be merged.
//!
//! A driver merges the loads from a `NonWritable` buffer by itself, after it has followed the hint
//! `Unroll`. A buffer that may overlap a written one can't have that decoration.

use gyre_ir_core::{Block, Effects, Handle, InsertPoint, Ir, Op, Value};
use gyre_spirv_dialect::ops::{AccessChain, Branch, GlobalVariable, Load, Loop};
use hashbrown::HashMap;

use crate::Survey;
use crate::counter::Counter;
use crate::linear::{Linear, low_zeros};
use crate::loads::may_write_buffer;
use crate::unroll::{MOST_TRIPS, Straight};

/// The most ops that a loop may have when it is unrolled.
const MOST_OPS: usize = 1_024;

/// How many ops deep an index is searched for a value that changes from trip to trip.
const MOST_DEPTH: u32 = 6;

/// A load from an aliased buffer that another buffer's stores may reach.
struct AliasedLoad {
    buffer: GlobalVariable,
    index: Value,
}

/// Inner loops go first. Returns whether it unrolled any.
pub(crate) fn unroll_to_merge_loads(ir: &mut Ir, survey: &Survey) -> bool {
    if !survey.plain_buffers().any(|buffer| buffer.is_aliased && !buffer.is_fixed) {
        return false;
    }
    // How many of the loops read each buffer.
    let mut readers = HashMap::<Op, usize>::new();
    for &op in &survey.loops {
        let Some((straight, _)) = small_reading_loop(ir, op) else { continue };
        let mut buffers = Vec::from_iter(aliased_loads(ir, survey, straight).map(|it| *it.buffer));
        buffers.sort_by_key(|buffer| buffer.index());
        buffers.dedup();
        buffers.into_iter().for_each(|buffer| *readers.entry(buffer).or_default() += 1);
    }
    let mut has_unrolled = false;
    for &op in survey.loops.iter().rev() {
        let Some((straight, trips)) = small_reading_loop(ir, op) else { continue };
        let pays = aliased_loads(ir, survey, straight).any(|load| {
            readers.get(&*load.buffer) > Some(&1)
                || is_invariant(ir, load.index, op, MOST_DEPTH)
                || walks_through_vectors(ir, load.index, straight.counter())
        });
        if pays {
            let block = op.block(ir).expect("a loop is in a block");
            straight.replace_by_copies(ir, trips);
            join_with_latch(ir, block);
            has_unrolled = true;
        }
    }
    has_unrolled
}

/// A small loop that writes to no buffer, with its trips.
fn small_reading_loop(ir: &Ir, op: Loop) -> Option<(Straight, usize)> {
    if op.is_erased(ir) {
        return None;
    }
    let counter = Counter::of(ir, op)?;
    let trips = counter.trips(ir, MOST_TRIPS).filter(|&trips| trips > 1)?;
    let straight = Straight::of(ir, counter)?;
    let is_small = straight.ops(ir).nth(MOST_OPS / trips).is_none();
    let only_reads = || !straight.ops(ir).any(|op| may_write_buffer(ir, op));
    (is_small && only_reads()).then_some((straight, trips))
}

fn aliased_loads(
    ir: &Ir,
    survey: &Survey,
    straight: Straight,
) -> impl Iterator<Item = AliasedLoad> {
    straight.ops(ir).filter_map(move |op| {
        let chain = op.get::<Load>(ir)?.pointer(ir).defined_by::<AccessChain>(ir)?;
        let buffer = survey.global_at(ir, chain.base(ir))?;
        let index = *chain.indices(ir).last()?;
        let is_affected = buffer.is_plain && buffer.is_aliased && !buffer.is_fixed;
        is_affected.then_some(AliasedLoad { buffer: buffer.op, index })
    })
}

/// Whether a value is the same in each trip of a loop that has no regions inside.
fn is_invariant(ir: &Ir, value: Value, owner: Loop, depth: u32) -> bool {
    if value.block(ir).and_then(|block| block.parent(ir)) != Some(*owner) {
        return true;
    }
    let Some(op) = value.defining_op(ir) else { return false };
    depth > 0
        && op.own_effects(ir) < Effects::Reads
        && op.operands(ir).iter().all(|&operand| is_invariant(ir, operand, owner, depth - 1))
}

/// Whether the counter changes an index's lane, which is known once the small loops are unrolled.
fn walks_through_vectors(ir: &Ir, index: Value, counter: Value) -> bool {
    let Some(Linear { terms, .. }) = Linear::of(ir, index) else { return false };
    let is_small_counter =
        |value| Counter::with_value(ir, value).is_some_and(|it| it.trips(ir, MOST_TRIPS).is_some());
    terms.iter().any(|&term| term.0 == counter && low_zeros(ir, term) == 0)
        && terms.iter().all(|&term| is_small_counter(term.0) || low_zeros(ir, term) >= 2)
}

/// A loop whose body holds another has a continue block of its own. Once the last inner one has
/// gone, joining the two blocks lets the outer loop be unrolled too.
fn join_with_latch(ir: &mut Ir, body: Block) {
    let owner = body.parent(ir).and_then(|owner| owner.get::<Loop>(ir));
    let Some((header, latch)) = owner.and_then(|it| it.header_block(ir).zip(it.continue_block(ir)))
    else {
        return;
    };
    let Some(jump) = body.last(ir).and_then(|last| last.get::<Branch>(ir)) else { return };
    let is_straight = header.next(ir) == Some(body)
        && body.next(ir) == Some(latch)
        && jump.target(ir) == latch
        && latch.args(ir).is_empty()
        && header.edges(ir).iter().all(|edge| edge.target != latch)
        && body.ops(ir).all(|op| op.regions(ir).is_empty());
    if is_straight {
        ir.erase_op(*jump);
        ir.inline_block(latch, &[], InsertPoint::End(body));
    }
}
