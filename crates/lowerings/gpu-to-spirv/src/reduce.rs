//! Reductions that SPIR-V's group instructions do.

use gyre_arith::CombiningKind;
use gyre_gpu::{
    AllReduce, AllReduceOperands, Shuffle, ShuffleMode, SubgroupReduce, SubgroupReduceOperands,
};
use gyre_ir_core::types::constraints::is_float;
use gyre_ir_core::{NewOp, OpKind, Type, Value};
use gyre_spirv_conversion::integers::{Extension, extend};
use gyre_spirv_conversion::{Api, Outcome, Rewriter, constants, decline, require};
use gyre_spirv_dialect::enums::{Capability, Enum, GroupOperation, Scope};
use gyre_spirv_dialect::ops::*;

/// The instruction for any set of active invocations, and the one for a whole group if it exists.
fn instructions(
    reduction: CombiningKind,
    lane: Type,
    is_float: bool,
) -> Outcome<(OpKind, Option<OpKind>)> {
    use CombiningKind::*;
    Ok(match reduction {
        And if lane == Type::I1 => (GroupNonUniformLogicalAnd::KIND, None),
        Or if lane == Type::I1 => (GroupNonUniformLogicalOr::KIND, None),
        Xor if lane == Type::I1 => (GroupNonUniformLogicalXor::KIND, None),
        _ if lane == Type::I1 => decline!("can reduce i1 only with 'and', 'or' or 'xor'"),
        Add if is_float => (GroupNonUniformFAdd::KIND, Some(GroupFAdd::KIND)),
        Mul if is_float => (GroupNonUniformFMul::KIND, Some(GroupFMul::KIND)),
        Add => (GroupNonUniformIAdd::KIND, Some(GroupIAdd::KIND)),
        Mul => (GroupNonUniformIMul::KIND, Some(GroupIMul::KIND)),
        MinUI => (GroupNonUniformUMin::KIND, Some(GroupUMin::KIND)),
        MinSI => (GroupNonUniformSMin::KIND, Some(GroupSMin::KIND)),
        MaxUI => (GroupNonUniformUMax::KIND, Some(GroupUMax::KIND)),
        MaxSI => (GroupNonUniformSMax::KIND, Some(GroupSMax::KIND)),
        MinNumF | MinimumF => (GroupNonUniformFMin::KIND, Some(GroupFMin::KIND)),
        MaxNumF | MaximumF => (GroupNonUniformFMax::KIND, Some(GroupFMax::KIND)),
        And => (GroupNonUniformBitwiseAnd::KIND, None),
        Or => (GroupNonUniformBitwiseOr::KIND, None),
        Xor => (GroupNonUniformBitwiseXor::KIND, None),
    })
}

/// The invocations that reduce together.
#[derive(Clone, Copy)]
struct Group {
    scope: Scope,
    is_uniform: bool,
    cluster_size: Option<i32>,
}

impl Group {
    /// Reduces a converted value of type `source`.
    fn reduce(
        self,
        rewriter: &mut Rewriter,
        reduction: CombiningKind,
        value: Value,
        source: Type,
    ) -> Outcome<Value> {
        use CombiningKind::*;
        let value = match reduction {
            _ if source.scalar(rewriter) == Type::I1 => value,
            MinUI | MaxUI => extend(rewriter, value, source, Extension::Zero),
            MinSI | MaxSI => extend(rewriter, value, source, Extension::Sign),
            _ => value,
        };
        let result = self.instruction(rewriter, reduction, value)?;
        // The instructions skip NaNs, give anything if there are only those, and take -0 for +0.
        let (result, is_nan) = match reduction {
            MinNumF | MaxNumF => (result, self.is_nan(rewriter, MinUI, value)?),
            MinimumF | MaximumF => (
                self.order_zeros(rewriter, reduction == MinimumF, value, result)?,
                self.is_nan(rewriter, MaxUI, value)?,
            ),
            _ => return Ok(result),
        };
        let ty = value.ty(rewriter);
        let nan = constants::float(rewriter, ty, f64::NAN);
        Ok(Select::build(rewriter, is_nan, nan, result))
    }

    fn instruction(
        self,
        rewriter: &mut Rewriter,
        reduction: CombiningKind,
        value: Value,
    ) -> Outcome<Value> {
        let lane = value.ty(rewriter).scalar(rewriter);
        let converter = rewriter.converter();
        let (any, whole) = instructions(reduction, lane, is_float(rewriter, lane))?;
        let has_whole =
            converter.api() == Api::OpenCl && converter.target().has(Capability::Groups);
        let whole = whole.filter(|_| has_whole && self.is_uniform && self.cluster_size.is_none());
        let size =
            self.cluster_size.map(|size| constants::integer(rewriter, Type::I32, size.into()));
        let operation = size.map_or(GroupOperation::Reduce, |_| GroupOperation::ClusteredReduce);
        // All families of these instructions have the same parts.
        let operands = Vec::from_iter([value].into_iter().chain(size));
        let attrs = [Some(self.scope.attr(rewriter)), Some(operation.attr(rewriter))];
        let types = [value.ty(rewriter)];
        let new = NewOp { attrs: &attrs, ..NewOp::new(whole.unwrap_or(any), &operands, &types) };
        Ok(rewriter.create(new).result(rewriter))
    }

    /// Whether a condition holds for all (`MinUI`) or for some (`MaxUI`).
    fn vote(
        self,
        rewriter: &mut Rewriter,
        quorum: CombiningKind,
        condition: Value,
    ) -> Outcome<Value> {
        let number = extend(rewriter, condition, Type::I1, Extension::Zero);
        let result = self.instruction(rewriter, quorum, number)?;
        let ty = number.ty(rewriter);
        let zero = constants::integer(rewriter, ty, 0);
        Ok(INotEqual::build(rewriter, result, zero))
    }

    fn is_nan(
        self,
        rewriter: &mut Rewriter,
        quorum: CombiningKind,
        value: Value,
    ) -> Outcome<Value> {
        let is_nan = IsNan::build(rewriter, value);
        self.vote(rewriter, quorum, is_nan)
    }

    /// Gives an extremum that is zero the sign that wins, if some value is a zero with that sign.
    fn order_zeros(
        self,
        rewriter: &mut Rewriter,
        is_min: bool,
        value: Value,
        extremum: Value,
    ) -> Outcome<Value> {
        let ty = value.ty(rewriter);
        let [floats, words] = [Type::F32, Type::I32].map(|lane| ty.with_scalar(rewriter, lane));
        let single = if ty == floats { value } else { FConvert::build(rewriter, value, floats) };
        let bits = Bitcast::build(rewriter, single, words);
        let no_bits = constants::integer(rewriter, words, 0);
        let is_negative = SLessThan::build(rewriter, bits, no_bits);
        // Where the minimum is zero, only a zero can be negative. Where the maximum is, the result
        // is negative only if all values are.
        let quorum = if is_min { CombiningKind::MaxUI } else { CombiningKind::MinUI };
        let is_negative = self.vote(rewriter, quorum, is_negative)?;
        let [negative, positive] = [-0.0, 0.0].map(|zero| constants::float(rewriter, ty, zero));
        let zero = Select::build(rewriter, is_negative, negative, positive);
        let is_zero = FOrdEqual::build(rewriter, extremum, positive);
        Ok(Select::build(rewriter, is_zero, zero, extremum))
    }
}

pub(crate) fn subgroup_reduce(
    rewriter: &mut Rewriter,
    op: SubgroupReduce,
    new: SubgroupReduceOperands,
) -> Outcome<Value> {
    require!(op.cluster_stride(rewriter) == 1, "has a stride, which no instruction takes");
    let is_uniform = op.uniform(rewriter);
    let cluster_size = op.cluster_size(rewriter);
    let reduction = op.reduction(rewriter);
    let source = op.result(rewriter).ty(rewriter);
    let group = Group { scope: Scope::Subgroup, is_uniform, cluster_size };
    group.reduce(rewriter, reduction, new.value, source)
}

/// Where all lanes are there, a cluster can also be reduced by trading values in pairs.
pub(crate) fn reduce_by_shuffles(
    rewriter: &mut Rewriter,
    op: SubgroupReduce,
    _: SubgroupReduceOperands,
) -> Outcome<Value> {
    let size = op.cluster_size(rewriter).filter(|_| op.uniform(rewriter));
    let size = size.ok_or("can use shuffles only if it is uniform and has clusters")?;
    let reduction = op.reduction(rewriter);
    let stride = i64::from(op.cluster_stride(rewriter));
    let width = gyre_arith::Constant::integer(rewriter, Type::I32, i32::MAX.into());
    let mut total = op.value(rewriter);
    for round in 0..size.ilog2() {
        let distance = gyre_arith::Constant::integer(rewriter, Type::I32, stride << round);
        let other = Shuffle::create(rewriter, total, distance, width, ShuffleMode::Xor);
        let other = other.result(rewriter);
        total = reduction.combine(rewriter, total, other);
    }
    Ok(total)
}

/// Only OpenCL has group instructions for a workgroup. See [`crate::expand_all_reduces`].
pub(crate) fn all_reduce(
    rewriter: &mut Rewriter,
    op: AllReduce,
    new: AllReduceOperands,
) -> Outcome<Value> {
    require!(rewriter.converter().api() == Api::OpenCl, "has no instruction in Vulkan");
    let reduction = op.reduction(rewriter).ok_or("has a body, which no instruction takes")?;
    let is_uniform = op.uniform(rewriter);
    let source = op.result(rewriter).ty(rewriter);
    let group = Group { scope: Scope::Workgroup, is_uniform, cluster_size: None };
    group.reduce(rewriter, reduction, new.value, source)
}
