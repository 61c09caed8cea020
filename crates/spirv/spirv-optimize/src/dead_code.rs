//! Erasing what nothing observable depends on, in one walk from the last op to the first.

use gyre_ir_core::{Block, Effects, Ir, Op, Region, Traits, Use, Value, recursive};
use gyre_spirv_dialect::ops::{Loop, Merge};
use smallvec::SmallVec;

use crate::constructs::{merge_of, with_new_results};

/// How many uses are followed to show that a loop carries a value in vain.
const MOST_USES: usize = 128;

/// Returns whether the regions of `root` do more than compute.
#[recursive]
pub(crate) fn erase_dead_code(ir: &mut Ir, root: Op) -> bool {
    let mut acts = false;
    for region in SmallVec::<[Region; 2]>::from(root.regions(ir)) {
        remove_unused_args(ir, region);
        let mut next = region.last(ir);
        while let Some(block) = next {
            next = block.prev(ir);
            acts |= erase_in_block(ir, block);
        }
        remove_unused_args(ir, region);
    }
    acts
}

fn erase_in_block(ir: &mut Ir, block: Block) -> bool {
    let mut next = block.last(ir);
    let mut any_acts = false;
    while let Some(mut op) = next {
        next = op.prev(ir);
        let mut acts = op.own_effects(ir) == Effects::Writes;
        if !op.regions(ir).is_empty() {
            op = merge_of(ir, op).map_or(op, |merge| drop_unused_results(ir, op, merge));
            op.get(ir).and_then(|op| stop_carrying_in_vain(ir, op));
            acts |= erase_dead_code(ir, op);
        }
        let stays = op.has(ir, Traits::TERMINATOR) || op.has(ir, Traits::SYMBOL);
        if !acts && !stays && !op.is_used(ir) {
            ir.erase_op(op);
        }
        any_acts |= acts;
    }
    any_acts
}

fn drop_unused_results(ir: &mut Ir, op: Op, merge: Merge) -> Op {
    if op.results(ir).all(|result| result.is_used(ir)) {
        return op;
    }
    let pairs = op.results(ir).zip(merge.values(ir).iter().copied());
    let (results, values): (Vec<_>, Vec<_>) = pairs.filter(|pair| pair.0.is_used(ir)).unzip();
    ir.set_operand_group(*merge, 0, &values);
    let new = with_new_results(ir, op, merge);
    results.into_iter().zip(new.results(ir)).for_each(|(old, new)| ir.replace_uses(old, new));
    ir.erase_op(op);
    new
}

/// Breaks each cycle of values that only feed each other, so that they become unused in turn.
fn stop_carrying_in_vain(ir: &mut Ir, op: Loop) -> Option<()> {
    let header = op.header_block(ir)?;
    let enter = op.body(ir).entry(ir)?.last(ir)?;
    for index in 0..header.args(ir).len() {
        let arg = header.args(ir)[index];
        let first = enter.operands(ir)[index];
        if is_in_vain(ir, op, arg).is_some() {
            ir.replace_uses(arg, first);
        }
    }
    Some(())
}

/// `Some` if a value has no effect on memory, on which way control goes, or on its loop's results.
fn is_in_vain(ir: &Ir, owner: Loop, value: Value) -> Option<()> {
    let (mut reached, mut uses_left) = (SmallVec::<[Value; 16]>::from_iter([value]), MOST_USES);
    for position in 0.. {
        let Some(&value) = reached.get(position) else { break };
        for operand in value.uses(ir) {
            uses_left = uses_left.checked_sub(1)?;
            let next =
                passes_to(ir, operand).filter(|next| next.defining_op(ir) != Some(*owner))?;
            if !reached.contains(&next) {
                reached.push(next);
            }
        }
    }
    Some(())
}

/// The one value that a use goes into, if it does nothing else and is defined for any operand.
fn passes_to(ir: &Ir, operand: Use) -> Option<Value> {
    let user = operand.user(ir);
    let position = operand.position(ir);
    if user.is::<Merge>(ir) {
        return user.parent(ir)?.results(ir).get(position);
    } else if user.edges(ir).is_empty() {
        let only_computes = user.own_effects(ir) == Effects::Pure && user.results(ir).len() == 1;
        return only_computes.then(|| user.result(ir));
    }
    user.edges(ir).iter().enumerate().take(MOST_USES).find_map(|(edge, to)| {
        let range = user.edge_range(ir, edge);
        range.contains(&position).then(|| to.target.args(ir)[position - range.start])
    })
}

fn has_unused_arg(ir: &Ir, block: Block) -> bool {
    !block.args(ir).iter().all(|arg| arg.is_used(ir)) && !block.is_entry(ir)
}

fn remove_unused_args(ir: &mut Ir, region: Region) {
    if !region.blocks(ir).any(|block| has_unused_arg(ir, block)) {
        return;
    }
    let affected = region.blocks(ir).filter(|&block| has_unused_arg(ir, block));
    let usage = |block: Block| block.args(ir).iter().map(|arg| arg.is_used(ir)).collect();
    let kept: hashbrown::HashMap<Block, SmallVec<[bool; 16]>> =
        affected.map(|block| (block, usage(block))).collect();
    let leads_there = |op: &Op| op.edges(ir).iter().any(|edge| kept.contains_key(&edge.target));
    let branches = region.blocks(ir).filter_map(|block| block.last(ir)).filter(leads_there);
    for branch in branches.collect::<SmallVec<[Op; 4]>>() {
        ir.edit_successors(branch, |target, args| {
            let mut keep = kept.get(target).into_iter().flatten();
            args.retain(|_| keep.next() != Some(&false));
        });
    }
    kept.iter().for_each(|(&block, keep)| ir.retain_args(block, |index| keep[index]));
}
