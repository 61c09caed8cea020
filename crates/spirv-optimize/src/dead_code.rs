//! Erasing what nothing observable depends on, from the last op to the first.

use gyre_ir_core::{Block, Definition, Effects, Ir, Op, Region, Traits, Value};
use gyre_rewrite_driver::{RegionSimplification, simplify_regions};
use gyre_spirv_dialect::ops::{Loop, Merge};
use smallvec::SmallVec;

use crate::constructs::{merge_of, with_new_results};

/// Each round can leave a loop's value that only feeds itself, or the construct that computed it.
const MOST_ROUNDS: usize = 4;

pub(crate) fn erase_dead_code(ir: &mut Ir, root: Op) {
    for _ in 0..MOST_ROUNDS {
        let mut round = Round { may_have_left_some: false };
        round.regions(ir, root);
        if !round.may_have_left_some || !simplify_regions(ir, root, RegionSimplification::Normal) {
            break;
        }
    }
}

struct Round {
    /// Whether there may be arguments that only an analysis of all uses can find dead.
    may_have_left_some: bool,
}

impl Round {
    /// Returns whether the regions do more than compute.
    fn regions(&mut self, ir: &mut Ir, op: Op) -> bool {
        let mut acts = false;
        for region in SmallVec::<[Region; 2]>::from(op.regions(ir)) {
            remove_unused_args(ir, region);
            let mut next = region.last(ir);
            while let Some(block) = next {
                next = block.prev(ir);
                acts |= self.block(ir, block);
                self.may_have_left_some |= has_unused_arg(ir, block);
            }
        }
        acts
    }

    fn block(&mut self, ir: &mut Ir, block: Block) -> bool {
        let (mut next, mut any_acts) = (block.last(ir), false);
        while let Some(mut op) = next {
            next = op.prev(ir);
            let mut acts = op.own_effects(ir) == Effects::Writes;
            if !op.regions(ir).is_empty() {
                op = merge_of(ir, op).map_or(op, |merge| self.drop_unused_results(ir, op, merge));
                acts |= self.regions(ir, op);
            }
            let stays = op.has(ir, Traits::TERMINATOR) || op.has(ir, Traits::SYMBOL);
            if !acts && !stays && !op.is_used(ir) {
                ir.erase_op(op);
            }
            any_acts |= acts;
        }
        any_acts
    }

    fn drop_unused_results(&mut self, ir: &mut Ir, op: Op, merge: Merge) -> Op {
        if op.results(ir).all(|result| result.is_used(ir)) {
            return op;
        }
        let pairs = op.results(ir).zip(merge.values(ir).iter().copied());
        let (kept, dropped): (Vec<_>, Vec<_>) = pairs.partition(|(result, _)| result.is_used(ir));
        let is_carried = |&(_, value): &(Value, Value)| match value.definition(ir) {
            Definition::Arg(block, _) => block.parent(ir) == Some(op),
            Definition::Result(..) => false,
        };
        self.may_have_left_some |= op.is::<Loop>(ir) && dropped.iter().any(is_carried);

        let (results, values): (Vec<_>, Vec<_>) = kept.into_iter().unzip();
        ir.set_operand_group(*merge, 0, &values);
        let new = with_new_results(ir, op, merge);
        results.into_iter().zip(new.results(ir)).for_each(|(old, new)| ir.replace_uses(old, new));
        ir.erase_op(op);
        new
    }
}

fn has_unused_arg(ir: &Ir, block: Block) -> bool {
    !block.args(ir).iter().all(|arg| arg.is_used(ir)) && !block.is_entry(ir)
}

fn remove_unused_args(ir: &mut Ir, region: Region) {
    let affected = region.blocks(ir).filter(|&block| has_unused_arg(ir, block));
    let usage = |block: Block| block.args(ir).iter().map(|arg| arg.is_used(ir)).collect();
    let kept: hashbrown::HashMap<Block, SmallVec<[bool; 16]>> =
        affected.map(|block| (block, usage(block))).collect();
    if kept.is_empty() {
        return;
    }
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
