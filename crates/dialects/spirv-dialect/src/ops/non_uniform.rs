//! Ops that the active invocations of a group execute together.
//!
//! Their results depend on which invocations are active, so none may be moved or merged.

use super::prelude::*;
use super::{Constant, Module, ReferenceOf};
use crate::attrs::TargetEnvAttr;
use crate::enums::{GroupOperation, Version};

const VOTE: &str = "$execution_scope $predicate attr-dict : type($result)";
const TWO_TYPES: &str = "$execution_scope $value attr-dict : type($value), type($result)";
const FROM_ID: &str = "$execution_scope $value, $id attr-dict : type(operands)";
const REDUCTION: &str = "$execution_scope $group_operation $value (cluster_size($cluster_size))? \
    attr-dict : type($value)(, type($cluster_size))? -> type($result)";

ops! {
    /// Whether this is the first active invocation.
    GroupNonUniformElect = "spirv.GroupNonUniformElect"() -> (result = Type::I1)
        attrs(execution_scope: Angled<Scope>)
        .convergent().implements(&core(Code::GroupNonUniformElect)).verify(group_scope)
        .format("$execution_scope attr-dict : type($result)");

    /// Combines a condition across the subgroup.
    family GroupNonUniformVote(predicate = Type::I1) -> (result = Type::I1)
        attrs(execution_scope: Angled<Scope>)
        .convergent().verify(subgroup_scope).format(VOTE)
    {
        /// Whether it holds for all.
        GroupNonUniformAll = "spirv.GroupNonUniformAll".implements(&core(Code::GroupNonUniformAll));
        /// Whether it holds for some.
        GroupNonUniformAny = "spirv.GroupNonUniformAny".implements(&core(Code::GroupNonUniformAny));
    }

    /// Whether all have the same value.
    GroupNonUniformAllEqual = "spirv.GroupNonUniformAllEqual"(value: SCALARS) -> (result = Type::I1)
        attrs(execution_scope: Angled<Scope>)
        .convergent()
        .implements(&core(Code::GroupNonUniformAllEqual)).verify(subgroup_scope).format(TWO_TYPES);

    /// A bit for each invocation, set where a condition holds.
    GroupNonUniformBallot = "spirv.GroupNonUniformBallot"(predicate = Type::I1) -> (result: BALLOT)
        attrs(execution_scope: Angled<Scope>)
        .convergent()
        .implements(&core(Code::GroupNonUniformBallot)).verify(group_scope).format(VOTE);

    /// Whether this invocation's bit is set in a ballot.
    GroupNonUniformInverseBallot = "spirv.GroupNonUniformInverseBallot"(value: WORD_BALLOT)
        -> (result = Type::I1)
        attrs(execution_scope: Angled<Scope>)
        .convergent().implements(&core(Code::GroupNonUniformInverseBallot)).verify(subgroup_scope)
        .format(TWO_TYPES);

    /// Whether one invocation's bit is set in a ballot.
    GroupNonUniformBallotBitExtract = "spirv.GroupNonUniformBallotBitExtract"
        (value: WORD_BALLOT, id: UNSIGNED) -> (result = Type::I1)
        attrs(execution_scope: Angled<Scope>)
        .convergent()
        .implements(&core(Code::GroupNonUniformBallotBitExtract)).verify(subgroup_scope)
        .format(FROM_ID);

    /// Counts the bits of a ballot: all, or those up to this invocation's.
    GroupNonUniformBallotBitCount = "spirv.GroupNonUniformBallotBitCount"(value: WORD_BALLOT)
        -> (result: UNSIGNED)
        attrs(execution_scope: Angled<Scope>, group_operation: Angled<GroupOperation>)
        .convergent().implements(&core(Code::GroupNonUniformBallotBitCount)).verify(subgroup_scope)
        .format("$execution_scope $group_operation $value attr-dict \
            : type($value) -> type($result)");

    /// The position of a bit that is set in a ballot.
    family GroupNonUniformBallotFind(value: BALLOT) -> (result: UNSIGNED)
        attrs(execution_scope: Angled<Scope>)
        .convergent().verify(group_scope).format(TWO_TYPES)
    {
        /// The lowest.
        GroupNonUniformBallotFindLSB = "spirv.GroupNonUniformBallotFindLSB"
            .implements(&core(Code::GroupNonUniformBallotFindLSB));
        /// The highest.
        GroupNonUniformBallotFindMSB = "spirv.GroupNonUniformBallotFindMSB"
            .implements(&core(Code::GroupNonUniformBallotFindMSB));
    }

    /// The value that one invocation has. All must name the same one.
    GroupNonUniformBroadcast = "spirv.GroupNonUniformBroadcast"(value: VALUE, id: INTEGER)
        -> (result = value)
        attrs(execution_scope: Angled<Scope>)
        .convergent()
        .implements(&core(Code::GroupNonUniformBroadcast)).verify(verify_broadcast).format(FROM_ID);

    /// The value that the first active invocation has.
    GroupNonUniformBroadcastFirst = "spirv.GroupNonUniformBroadcastFirst"(value: SCALARS)
        -> (result = value)
        attrs(execution_scope: Angled<Scope>)
        .convergent().implements(&core(Code::GroupNonUniformBroadcastFirst)).verify(group_scope)
        .format("$execution_scope $value attr-dict : type($value)");

    /// The value that another invocation has.
    family GroupNonUniformExchange(value: SCALARS, id: UNSIGNED) -> (result = value)
        attrs(execution_scope: Angled<Scope>)
        .convergent().verify(group_scope).format(FROM_ID)
    {
        /// Invocation `id`.
        GroupNonUniformShuffle = "spirv.GroupNonUniformShuffle"
            .implements(&core(Code::GroupNonUniformShuffle));
        /// The one whose id differs from this one's in the bits of `id`.
        GroupNonUniformShuffleXor = "spirv.GroupNonUniformShuffleXor"
            .implements(&core(Code::GroupNonUniformShuffleXor));
        /// The one `id` places before this one.
        GroupNonUniformShuffleUp = "spirv.GroupNonUniformShuffleUp"
            .implements(&core(Code::GroupNonUniformShuffleUp));
        /// The one `id` places after this one.
        GroupNonUniformShuffleDown = "spirv.GroupNonUniformShuffleDown"
            .implements(&core(Code::GroupNonUniformShuffleDown));
        /// Invocation `id` of this one's quad.
        GroupNonUniformQuadBroadcast = "spirv.GroupNonUniformQuadBroadcast"
            .implements(&core(Code::GroupNonUniformQuadBroadcast));
    }

    /// The value of the neighbour in a quad: 0 is horizontal, 1 vertical and 2 diagonal.
    GroupNonUniformQuadSwap = "spirv.GroupNonUniformQuadSwap"(value: SCALARS, direction: UNSIGNED)
        -> (result = value)
        attrs(execution_scope: Angled<Scope>)
        .convergent().implements(&core(Code::GroupNonUniformQuadSwap)).verify(subgroup_scope)
        .format("$execution_scope $value $direction attr-dict : type(operands)");

    /// The value of the invocation `delta` places on, wrapping around in the group or a cluster.
    GroupNonUniformRotateKHR = "spirv.GroupNonUniformRotateKHR"
        (value: SCALARS, delta: UNSIGNED, cluster_size?: UNSIGNED) -> (result = value)
        attrs(execution_scope: Angled<Scope>)
        .convergent().implements(&core(Code::GroupNonUniformRotateKHR))
        .verify(|ir, op: GroupNonUniformRotateKHR| verify_cluster(ir, *op, op.cluster_size(ir)))
        .format("$execution_scope $value, $delta(, cluster_size($cluster_size))? attr-dict \
            : type($value), type($delta)(, type($cluster_size))? -> type($result)");

    /// Reduces or scans an integer.
    family GroupNonUniformIntegerArithmetic(value: INTEGERS, cluster_size?: INTEGER)
        -> (result = value)
        attrs(execution_scope: Angled<Scope>, group_operation: Angled<GroupOperation>)
        .convergent().verify(verify_reduction).format(REDUCTION)
    {
        /// The sum.
        GroupNonUniformIAdd = "spirv.GroupNonUniformIAdd"
            .implements(&core(Code::GroupNonUniformIAdd));
        /// The product.
        GroupNonUniformIMul = "spirv.GroupNonUniformIMul"
            .implements(&core(Code::GroupNonUniformIMul));
        /// The signed minimum.
        GroupNonUniformSMin = "spirv.GroupNonUniformSMin"
            .implements(&core(Code::GroupNonUniformSMin));
        /// The signed maximum.
        GroupNonUniformSMax = "spirv.GroupNonUniformSMax"
            .implements(&core(Code::GroupNonUniformSMax));
        /// The unsigned minimum.
        GroupNonUniformUMin = "spirv.GroupNonUniformUMin"
            .implements(&core(Code::GroupNonUniformUMin));
        /// The unsigned maximum.
        GroupNonUniformUMax = "spirv.GroupNonUniformUMax"
            .implements(&core(Code::GroupNonUniformUMax));
        /// Bitwise and.
        GroupNonUniformBitwiseAnd = "spirv.GroupNonUniformBitwiseAnd"
            .implements(&core(Code::GroupNonUniformBitwiseAnd));
        /// Bitwise or.
        GroupNonUniformBitwiseOr = "spirv.GroupNonUniformBitwiseOr"
            .implements(&core(Code::GroupNonUniformBitwiseOr));
        /// Bitwise exclusive or.
        GroupNonUniformBitwiseXor = "spirv.GroupNonUniformBitwiseXor"
            .implements(&core(Code::GroupNonUniformBitwiseXor));
    }

    /// Reduces or scans a float.
    family GroupNonUniformFloatArithmetic(value: FLOATS, cluster_size?: INTEGER) -> (result = value)
        attrs(execution_scope: Angled<Scope>, group_operation: Angled<GroupOperation>)
        .convergent().verify(verify_reduction).format(REDUCTION)
    {
        /// The sum.
        GroupNonUniformFAdd = "spirv.GroupNonUniformFAdd"
            .implements(&core(Code::GroupNonUniformFAdd));
        /// The product.
        GroupNonUniformFMul = "spirv.GroupNonUniformFMul"
            .implements(&core(Code::GroupNonUniformFMul));
        /// The minimum.
        GroupNonUniformFMin = "spirv.GroupNonUniformFMin"
            .implements(&core(Code::GroupNonUniformFMin));
        /// The maximum.
        GroupNonUniformFMax = "spirv.GroupNonUniformFMax"
            .implements(&core(Code::GroupNonUniformFMax));
    }

    /// Reduces or scans a boolean.
    family GroupNonUniformLogical(value: BOOLS, cluster_size?: INTEGER) -> (result = value)
        attrs(execution_scope: Angled<Scope>, group_operation: Angled<GroupOperation>)
        .convergent().verify(verify_reduction).format(REDUCTION)
    {
        /// Whether all are true.
        GroupNonUniformLogicalAnd = "spirv.GroupNonUniformLogicalAnd"
            .implements(&core(Code::GroupNonUniformLogicalAnd));
        /// Whether some are true.
        GroupNonUniformLogicalOr = "spirv.GroupNonUniformLogicalOr"
            .implements(&core(Code::GroupNonUniformLogicalOr));
        /// Whether an odd number are true.
        GroupNonUniformLogicalXor = "spirv.GroupNonUniformLogicalXor"
            .implements(&core(Code::GroupNonUniformLogicalXor));
    }
}

fn verify_broadcast(ir: &Ir, op: GroupNonUniformBroadcast) -> Result {
    let target = op.enclosing::<Module>(ir).and_then(|module| {
        let declared = module.vce(ir).map(|vce| vce.version);
        declared.max(TargetEnvAttr::find(ir, *module).map(|target| target.vce.version))
    });
    let is_constant = |op: Op| op.is::<Constant>(ir) || op.is::<ReferenceOf>(ir);
    let fits = target >= Some(Version::V1_5) || op.id(ir).defining_op(ir).is_some_and(is_constant);
    ensure!(ir, op, fits, "needs a constant id before SPIR-V 1.5");
    group_scope(ir, *op)
}

fn verify_reduction(ir: &Ir, op: Op) -> Result {
    let mut attrs = op.attrs(ir).iter();
    let operation = attrs.find_map(|&attr| GroupOperation::from_attr(ir, attr?));
    let cluster_size = op.operands(ir).get(1).copied();
    let lacks_size = operation == Some(GroupOperation::ClusteredReduce) && cluster_size.is_none();
    ensure!(ir, op, !lacks_size, "needs a cluster size for ClusteredReduce");
    verify_cluster(ir, op, cluster_size)
}

fn verify_cluster(ir: &Ir, op: Op, cluster_size: Option<Value>) -> Result {
    group_scope(ir, op)?;
    let Some(size) = cluster_size else { return Ok(()) };
    let size = size.defined_by::<Constant>(ir).and_then(|size| size.value(ir).as_int(ir));
    let size = size.ok_or_else(|| op.error(ir, "needs a spirv.Constant for its cluster size"))?;
    let size = size.unsigned();
    ensure!(
        ir,
        op,
        size.is_power_of_two(),
        "needs a power of two for its cluster size, not {size}"
    );
    Ok(())
}
