//! Every way in which a pattern can change the IR or the conversion, driven by random numbers.
//!
//! The IR needn't stay valid, since all is undone. But each call keeps to its contract.

use gyre_dialect_conversion::*;
use gyre_ir_core::{
    Block, BlockPoint, Cloner, InsertPoint, Ir, Loc, NewOp, Op, Region, Slot, Type, Value,
};
use smallvec::smallvec;

use crate::toy::*;

/// Which mutation to make, and the numbers that choose what it is made to.
pub type Mutation = (usize, [usize; 3]);

/// How many mutations there are.
pub const KINDS: usize = 36;

/// The key under which mutations remember a value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Favourite;

impl MemoKey for Favourite {
    type Value = Value;
}

/// Everything inside the function.
pub struct Contents {
    pub ops: Vec<Op>,
    pub regions: Vec<Region>,
    pub blocks: Vec<Block>,
    pub values: Vec<Value>,
}

impl Contents {
    pub fn of(ir: &Ir, function: Op) -> Self {
        let ops = Vec::from_iter(function.walk(ir).skip(1));
        let regions = Vec::from_iter(function.walk(ir).flat_map(|op| op.regions(ir)).copied());
        let blocks = Vec::from_iter(regions.iter().flat_map(|region| region.blocks(ir)));
        let args = blocks.iter().flat_map(|block| block.args(ir)).copied();
        let values = args.chain(ops.iter().flat_map(|op| op.results(ir))).collect();
        Self { ops, regions, blocks, values }
    }
}

fn pick<T: Copy>(items: &[T], number: usize) -> Option<T> {
    items.get(number.checked_rem(items.len())?).copied()
}

/// Makes a mutation around the pattern's own op, if the IR has what it needs.
pub fn mutate(r: Toy, function: Op, own: Op, (kind, [x, y, z]): Mutation) -> Option<()> {
    let Contents { mut ops, regions, blocks, values } = Contents::of(r, function);
    let other = pick(&ops, y)?;
    // The pattern's op and what holds it stay, so that the rewriter has a place to insert.
    ops.retain(|&op| !own.ancestors(r).any(|holder| holder == op));
    let (op, region, block) = (pick(&ops, x)?, pick(&regions, x)?, pick(&blocks, x)?);
    let (value, another) = (pick(&values, y)?, pick(&values, z)?);
    let ty = pick(&[Type::I32, Type::INDEX, Type::I64, Type::NONE], z)?;
    let holds = |r: &Ir, block: Block, op: Op| op.ancestors(r).any(|op| op.block(r) == Some(block));
    let spare_block = Some(block).filter(|&block| !holds(r, block, own) && !holds(r, block, other));
    let (before, other_block) = (InsertPoint::Before(other), other.block(r)?);
    let is_outside = !other.ancestors(r).any(|holder| holder == op);
    let args = vec![value; block.args(r).len()];
    let results = vec![value; op.results(r).len()];
    let loc = Loc::UNKNOWN;
    match kind {
        0 => _ = r.create_op(NewOp::new(Bridge::KIND, &[value, another], &[ty]), loc, before),
        1 => _ = Jump::create(r, &[(block, &[value]), (other_block, &[])]),
        2 => _ = Scope::create(r),
        3 => Ir::erase_op(r, op),
        4 => Ir::replace_op(r, op, &results),
        5 => r.move_op(op, is_outside.then_some(before)?),
        6 => r.move_op(op, InsertPoint::Detached),
        7 => r.move_ops(spare_block?, before),
        8 => r.move_block(spare_block?, BlockPoint::Before(other_block)),
        9 => r.erase_block(spare_block?),
        10 => Ir::inline_block(r, spare_block?, &args, before),
        11 => _ = r.split_block(other),
        12 => _ = r.append_block(region, &[ty]),
        13 => _ = r.add_arg(block, ty, loc),
        14 => r.retain_args(block, |index| (z + index) % 2 == 1),
        15 => r.set_type(value, ty),
        16 => r.replace_uses(value, another),
        17 => r.replace_uses_if(value, another, |ir, operand| operand.position(ir) == 0),
        18 => {
            let position = y.checked_rem(op.operands(r).len())?;
            r.set_operand(op, position, another);
        }
        19 => {
            let take = op.get::<Take>(r)?;
            r.set_operand_group(*take, 0, &[value, another][..z % 3]);
        }
        20 => {
            let jump = pick(&Vec::from_iter(ops.into_iter().filter(|op| op.is::<Jump>(r))), y)?;
            r.edit_successors(jump, |target, args| (*target, *args) = (block, vec![another]));
        }
        21 => tag(r, op, "changed"),
        22 => r.set_attr(function, Slot(2), None),
        23 => r.set_loc(op, loc),
        24 => _ = Cloner::within().clone_op(r, op, InsertPoint::Before(own)),
        25 => {
            let (from, to) = (*op.regions(r).first()?, Scope::create(r).body(r));
            r.move_blocks(from, BlockPoint::End(to));
        }
        26 => r.replace_on_commit(op, &results),
        27 => r.replace_op_with_many(op, results.iter().map(|&first| [first, another])),
        28 => r.erase_on_commit(op),
        29 => r.replace_value(value, &[another, another][..x % 3]),
        30 => _ = r.converted_values(value),
        31 => r.convert_region(region).ok()?,
        32 => {
            let split = ArgConversion::Types(smallvec![ty; y % 3]);
            r.apply_signature(block, &vec![split; args.len()], &[ty]);
        }
        33 => r.inline_converted_block(spare_block?, &args, before).ok()?,
        34 => r.remember(Favourite, value),
        _ => r.set_discardable(op, None),
    }
    Some(())
}
