//! Reading a value from another lane of the subgroup.

use gyre_gpu::{
    Rotate, RotateOperands, Shuffle, ShuffleMode, ShuffleOperands, SubgroupBroadcast,
    SubgroupBroadcastOperands,
};
use gyre_ir_core::{Type, Value};
use gyre_spirv_conversion::{Outcome, Rewriter, constants, load_built_in, require};
use gyre_spirv_dialect::attrs::ResourceLimits;
use gyre_spirv_dialect::enums::Scope::Subgroup;
use gyre_spirv_dialect::enums::{BuiltIn, Capability};
use gyre_spirv_dialect::ops::*;

/// No device has larger subgroups, since a ballot has this many bits.
const MAX_SUBGROUP_SIZE: u32 = 128;

/// The most lanes that a subgroup can have. The default size promises nothing about a device.
fn most_lanes(rewriter: &Rewriter) -> u32 {
    let limits = rewriter.converter().target().limits();
    let usual = ResourceLimits::default().subgroup_size;
    let stated = Some(limits.subgroup_size).filter(|&size| size != usual);
    limits.max_subgroup_size.or(stated).unwrap_or(MAX_SUBGROUP_SIZE)
}

fn lane_id(rewriter: &mut Rewriter) -> Outcome<Value> {
    load_built_in(rewriter, BuiltIn::SubgroupLocalInvocationId, Type::I32)
}

fn known(rewriter: &Rewriter, number: Value) -> Option<u64> {
    Some(number.constant(rewriter)?.as_int(rewriter)?.unsigned())
}

/// Whether this lane is among the first `width`, unless every lane is.
fn takes_part(rewriter: &mut Rewriter, width: Value) -> Outcome<Option<Value>> {
    if known(rewriter, width).is_some_and(|width| width >= most_lanes(rewriter).into()) {
        return Ok(None);
    }
    let lane = lane_id(rewriter)?;
    Ok(Some(ULessThan::build(rewriter, lane, width)))
}

fn all_of(rewriter: &mut Rewriter, conditions: [Option<Value>; 2]) -> Value {
    let all = conditions.into_iter().flatten().reduce(|x, y| LogicalAnd::build(rewriter, x, y));
    all.unwrap_or_else(|| constants::splat(rewriter, Type::I1, 1))
}

pub(crate) fn shuffle(
    rewriter: &mut Rewriter,
    op: Shuffle,
    ShuffleOperands { value, offset, width, .. }: ShuffleOperands,
) -> Outcome<[Value; 2]> {
    let mode = op.mode(rewriter);
    let build = match mode {
        ShuffleMode::Xor => GroupNonUniformShuffleXor::build,
        ShuffleMode::Down => GroupNonUniformShuffleDown::build,
        ShuffleMode::Up => GroupNonUniformShuffleUp::build,
        ShuffleMode::Index => GroupNonUniformShuffle::build,
    };
    let result = build(rewriter, value, offset, Subgroup);
    let count = known(rewriter, width);
    let is_below = known(rewriter, offset).zip(count).is_some_and(|(offset, count)| offset < count);
    let has_source = match mode {
        ShuffleMode::Down => {
            let lane = lane_id(rewriter)?;
            let source = IAdd::build(rewriter, lane, offset);
            Some(ULessThan::build(rewriter, source, width))
        }
        ShuffleMode::Up => {
            let lane = lane_id(rewriter)?;
            let source = ISub::build(rewriter, lane, offset);
            let zero = constants::integer(rewriter, Type::I32, 0);
            Some(SGreaterThanEqual::build(rewriter, source, zero))
        }
        ShuffleMode::Xor if is_below && count.is_some_and(u64::is_power_of_two) => None,
        ShuffleMode::Xor => {
            let lane = lane_id(rewriter)?;
            let source = BitwiseXor::build(rewriter, lane, offset);
            Some(ULessThan::build(rewriter, source, width))
        }
        ShuffleMode::Index if is_below => None,
        ShuffleMode::Index => Some(ULessThan::build(rewriter, offset, width)),
    };
    let takes_part = takes_part(rewriter, width)?;
    Ok([result, all_of(rewriter, [has_source, takes_part])])
}

pub(crate) fn rotate(
    rewriter: &mut Rewriter,
    op: Rotate,
    RotateOperands { value, .. }: RotateOperands,
) -> Outcome<[Value; 2]> {
    let count = op.width(rewriter);
    let most = most_lanes(rewriter);
    require!(count as u32 <= most, "rotates {count} lanes, but a subgroup has at most {most}");
    let [offset, width] = [op.offset(rewriter), count]
        .map(|number| constants::integer(rewriter, Type::I32, number.into()));
    let result = if rewriter.converter().target().has(Capability::GroupNonUniformRotateKHR) {
        GroupNonUniformRotateKHR::build(rewriter, value, offset, Some(width), Subgroup)
    } else {
        let lane = lane_id(rewriter)?;
        let mask = constants::integer(rewriter, Type::I32, i64::from(count) - 1);
        let ahead = IAdd::build(rewriter, lane, offset);
        let source = BitwiseAnd::build(rewriter, ahead, mask);
        GroupNonUniformShuffle::build(rewriter, value, source, Subgroup)
    };
    let takes_part = takes_part(rewriter, width)?;
    Ok([result, all_of(rewriter, [takes_part, None])])
}

pub(crate) fn broadcast(
    rewriter: &mut Rewriter,
    _: SubgroupBroadcast,
    SubgroupBroadcastOperands { value, lane, .. }: SubgroupBroadcastOperands,
) -> Outcome<Value> {
    let ty = value.ty(rewriter).scalar(rewriter);
    require!(gyre_spirv_dialect::types::is_scalar(rewriter, ty), "can only pass on numbers");
    Ok(match lane {
        None => GroupNonUniformBroadcastFirst::build(rewriter, value, Subgroup),
        Some(lane) if lane.defined_by::<Constant>(rewriter).is_some() => {
            GroupNonUniformBroadcast::build(rewriter, value, lane, Subgroup)
        }
        Some(lane) => GroupNonUniformShuffle::build(rewriter, value, lane, Subgroup),
    })
}
