//! Merges blocks that do the same to different values, by passing those values as arguments.

use gyre_ir_core::builtin::Unregistered;
use gyre_ir_core::{Attr, Block, Edge, Ir, Op, OpKind, Region, Result, Traits, Type, Use, Value};
use hashbrown::{HashMap, HashSet};

/// One fact about a block. Two blocks can be merged if their facts are equal.
#[derive(PartialEq, Eq, Hash)]
enum Fact {
    Op(OpKind),
    Attr(Option<Attr>),
    Size(u32),
    Successor(Block),
    Defines(Type),
    /// The use of the block's own value of this number.
    UsesOwn(usize),
    UsesOther(Type),
}

/// A block that could be merged, with its uses of values from other blocks.
struct Candidate {
    block: Block,
    outside_uses: Vec<Use>,
}

/// In a merged block, the threads of both would execute a convergent op together.
fn can_be_shared(ir: &Ir, op: Op) -> bool {
    op.regions(ir).is_empty() && !op.has(ir, Traits::CONVERGENT)
}

fn describe(ir: &Ir, block: Block) -> Option<(Vec<Fact>, Candidate)> {
    let defined = block.args(ir).iter().copied().chain(block.ops(ir).flat_map(|op| op.results(ir)));
    let numbers: HashMap<Value, usize> = defined.clone().zip(0..).collect();
    let stays_inside = |value: &Value| value.users(ir).all(|user| user.block(ir) == Some(block));
    if !numbers.keys().all(stays_inside) || !block.ops(ir).all(|op| can_be_shared(ir, op)) {
        return None;
    }
    let mut facts = Vec::from_iter(defined.map(|value| Fact::Defines(value.ty(ir))));
    let mut outside_uses = Vec::new();
    for op in block.ops(ir) {
        facts.extend([Fact::Op(op.kind(ir)), Fact::Size(op.results(ir).len() as u32)]);
        facts.extend(op.attrs(ir).iter().copied().chain([op.discardable(ir)]).map(Fact::Attr));
        facts.extend(op.segments(ir).iter().copied().map(Fact::Size));
        facts.extend(op.edges(ir).iter().map(|&Edge { target, .. }| Fact::Successor(target)));
        for operand in op.operand_uses(ir) {
            facts.push(match numbers.get(&operand.value(ir)) {
                Some(&number) => Fact::UsesOwn(number),
                None => {
                    outside_uses.push(operand);
                    Fact::UsesOther(operand.value(ir).ty(ir))
                }
            });
        }
    }
    Some((facts, Candidate { block, outside_uses }))
}

/// Each group of equal blocks, in the order of the text.
fn groups(ir: &Ir, region: Region) -> Vec<Vec<Candidate>> {
    let mut groups = Vec::<Vec<Candidate>>::new();
    let mut by_facts = HashMap::new();
    for (facts, candidate) in region.blocks(ir).skip(1).filter_map(|block| describe(ir, block)) {
        let index = *by_facts.entry(facts).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[index].push(candidate);
    }
    groups.retain(|group| group.len() > 1);

    // What a branch passes to a merged block must dominate that branch, which is no longer certain
    // once the branch's own block is merged. Such a group waits for the next round.
    let merged: HashSet<Block> = groups.iter().flatten().map(|member| member.block).collect();
    groups
        .retain(|group| group[0].block.edges(ir).iter().all(|edge| !merged.contains(&edge.target)));
    groups
}

/// Gives a group's first block an argument for each value in which the members differ, and returns
/// those values for each member. It fails if an op needs one of them to be a constant or the like.
fn pass_differences(ir: &mut Ir, group: &[Candidate]) -> Result<Vec<Vec<Value>>> {
    let leader = &group[0];
    let value = |member: &Candidate, index: usize| member.outside_uses[index].value(ir);
    let differs =
        |&index: &usize| group.iter().any(|member| value(member, index) != value(leader, index));
    let differing = Vec::from_iter((0..leader.outside_uses.len()).filter(differs));
    let values_of = |member| differing.iter().map(|&index| value(member, index)).collect();
    let passed = group.iter().map(values_of).collect();
    for operand in differing.into_iter().map(|index| leader.outside_uses[index]) {
        let ty = operand.value(ir).ty(ir);
        let loc = operand.user(ir).loc(ir);
        let arg = ir.add_arg(leader.block, ty, loc);
        ir.set_use(operand, arg);
    }
    for op in leader.block.ops(ir) {
        op.verify_alone(ir)?;
    }
    Ok(passed)
}

pub(super) fn merge_blocks(ir: &mut Ir, region: Region) -> bool {
    let branches = Vec::from_iter(region.blocks(ir).filter_map(|block| block.last(ir)));
    // A branch can't pass on its own results, and an unregistered one can't pass on anything.
    let is_opaque =
        |op: &Op| !op.edges(ir).is_empty() && (op.is::<Unregistered>(ir) || op.is_used(ir));
    if branches.iter().any(is_opaque) {
        return false;
    }

    // For each block of a group: the block that stays, and what to pass it besides.
    let mut redirects = HashMap::<Block, (Block, Vec<Value>)>::new();
    let mut groups = groups(ir, region);
    groups.retain(|group| {
        let Ok(passed) = ir.transaction(|ir| pass_differences(ir, group)) else { return false };
        for (member, values) in group.iter().zip(passed) {
            redirects.insert(member.block, (group[0].block, values));
        }
        true
    });
    for branch in branches {
        if branch.edges(ir).iter().any(|edge| redirects.contains_key(&edge.target)) {
            ir.edit_successors(branch, |target, args| {
                if let Some((leader, passed)) = redirects.get(target) {
                    *target = *leader;
                    args.extend(passed);
                }
            });
        }
    }
    groups.iter().flat_map(|group| &group[1..]).for_each(|member| ir.erase_block(member.block));
    !groups.is_empty()
}
