//! Comparisons, booleans and selection.

use super::prelude::*;
use super::{CompositeConstruct, UNARY};

const COMPARISON: &str = "$lhs, $rhs : type($lhs) attr-dict";

ops! {
    /// Compares two integers.
    family IntegerComparison(lhs: INTEGERS, rhs = lhs) -> (result = bool_like(lhs))
        .pure().format(COMPARISON)
    {
        /// `==`.
        IEqual = "spirv.IEqual".implements(&core(Code::IEqual)).commutative();
        /// `!=`.
        INotEqual = "spirv.INotEqual".implements(&core(Code::INotEqual)).commutative();
        /// Signed `<`.
        SLessThan = "spirv.SLessThan".implements(&core(Code::SLessThan));
        /// Signed `<=`.
        SLessThanEqual = "spirv.SLessThanEqual".implements(&core(Code::SLessThanEqual));
        /// Signed `>`.
        SGreaterThan = "spirv.SGreaterThan".implements(&core(Code::SGreaterThan));
        /// Signed `>=`.
        SGreaterThanEqual = "spirv.SGreaterThanEqual".implements(&core(Code::SGreaterThanEqual));
        /// Unsigned `<`.
        ULessThan = "spirv.ULessThan".implements(&core(Code::ULessThan));
        /// Unsigned `<=`.
        ULessThanEqual = "spirv.ULessThanEqual".implements(&core(Code::ULessThanEqual));
        /// Unsigned `>`.
        UGreaterThan = "spirv.UGreaterThan".implements(&core(Code::UGreaterThan));
        /// Unsigned `>=`.
        UGreaterThanEqual = "spirv.UGreaterThanEqual".implements(&core(Code::UGreaterThanEqual));
    }

    /// Compares two floats.
    family FloatComparison(lhs: FLOATS, rhs = lhs) -> (result = bool_like(lhs))
        .pure().format(COMPARISON)
    {
        /// `==`, and neither is NaN.
        FOrdEqual = "spirv.FOrdEqual".implements(&core(Code::FOrdEqual)).commutative();
        /// `!=`, and neither is NaN.
        FOrdNotEqual = "spirv.FOrdNotEqual".implements(&core(Code::FOrdNotEqual)).commutative();
        /// `<`, and neither is NaN.
        FOrdLessThan = "spirv.FOrdLessThan".implements(&core(Code::FOrdLessThan));
        /// `<=`, and neither is NaN.
        FOrdLessThanEqual = "spirv.FOrdLessThanEqual".implements(&core(Code::FOrdLessThanEqual));
        /// `>`, and neither is NaN.
        FOrdGreaterThan = "spirv.FOrdGreaterThan".implements(&core(Code::FOrdGreaterThan));
        /// `>=`, and neither is NaN.
        FOrdGreaterThanEqual = "spirv.FOrdGreaterThanEqual"
            .implements(&core(Code::FOrdGreaterThanEqual));
        /// `==`, or either is NaN.
        FUnordEqual = "spirv.FUnordEqual".implements(&core(Code::FUnordEqual)).commutative();
        /// `!=`, or either is NaN.
        FUnordNotEqual = "spirv.FUnordNotEqual"
            .implements(&core(Code::FUnordNotEqual)).commutative();
        /// `<`, or either is NaN.
        FUnordLessThan = "spirv.FUnordLessThan".implements(&core(Code::FUnordLessThan));
        /// `<=`, or either is NaN.
        FUnordLessThanEqual = "spirv.FUnordLessThanEqual"
            .implements(&core(Code::FUnordLessThanEqual));
        /// `>`, or either is NaN.
        FUnordGreaterThan = "spirv.FUnordGreaterThan".implements(&core(Code::FUnordGreaterThan));
        /// `>=`, or either is NaN.
        FUnordGreaterThanEqual = "spirv.FUnordGreaterThanEqual"
            .implements(&core(Code::FUnordGreaterThanEqual));
        /// Neither is NaN.
        Ordered = "spirv.Ordered".implements(&core(Code::Ordered)).commutative();
        /// Either is NaN.
        Unordered = "spirv.Unordered".implements(&core(Code::Unordered)).commutative();
    }

    /// Classifies a float.
    family FloatTest(operand: FLOATS) -> (result = bool_like(operand)).pure().format(UNARY) {
        /// Whether it is NaN.
        IsNan = "spirv.IsNan".implements(&core(Code::IsNan));
        /// Whether it is infinite.
        IsInf = "spirv.IsInf".implements(&core(Code::IsInf));
        /// Whether it is neither NaN nor infinite.
        IsFinite = "spirv.IsFinite".implements(&core(Code::IsFinite));
    }

    /// Combines two booleans.
    family Logical(lhs: BOOLS, rhs = lhs) -> (result = lhs)
        .pure().commutative().format(COMPARISON)
    {
        /// Both are true.
        LogicalAnd = "spirv.LogicalAnd".implements(&core(Code::LogicalAnd));
        /// Either is true.
        LogicalOr = "spirv.LogicalOr".implements(&core(Code::LogicalOr));
        /// They are the same.
        LogicalEqual = "spirv.LogicalEqual".implements(&core(Code::LogicalEqual));
        /// They differ.
        LogicalNotEqual = "spirv.LogicalNotEqual".implements(&core(Code::LogicalNotEqual));
    }

    /// The opposite of a boolean.
    LogicalNot = "spirv.LogicalNot"(operand: BOOLS) -> (result = operand)
        .implements(&core(Code::LogicalNot)).pure().format(UNARY);

    /// Reduces a vector of booleans.
    family BoolReduction(operand: BOOL_VECTOR) -> (result = Type::I1).pure().format(UNARY) {
        /// Whether some lane is true.
        Any = "spirv.Any".implements(&core(Code::Any));
        /// Whether every lane is true.
        All = "spirv.All".implements(&core(Code::All));
    }

    /// One of two values, as a whole or lane by lane.
    Select = "spirv.Select"(condition: BOOLS, on_true: SCALARS_OR_POINTER, on_false = on_true)
        -> (result = on_true)
        .implements(&core(Code::Select)).implements(&FurtherNeeds(select_needs))
        .pure().verify(verify_select)
        .format("$condition, $on_true, $on_false attr-dict : type($condition), type($on_true)");

    /// Promises that a condition holds.
    AssumeTrue = "spirv.KHR.AssumeTrue"(condition = Type::I1)
        .implements(&core(Code::AssumeTrueKHR)).format("$condition attr-dict");
}

impl Select {
    /// Builds a choice for any version. Before SPIR-V 1.4, vectors need a condition for each lane.
    pub fn lane_by_lane(b: &mut Builder, mut condition: Value, x: Value, y: Value) -> Value {
        let ty = x.ty(b);
        if condition.ty(b) == Type::I1 && types::is_vector(b, ty) {
            let (lanes, mask) = (types::lanes(b, ty) as usize, ty.with_scalar(b, Type::I1));
            condition = CompositeConstruct::build(b, &vec![condition; lanes], mask);
        }
        Self::build(b, condition, x, y)
    }
}

fn verify_select(ir: &Ir, op: Select) -> Result {
    if op.condition(ir).ty(ir) == Type::I1 { Ok(()) } else { same_shape(ir, *op) }
}

fn select_needs(ir: &Ir, op: Op, requirements: &mut Requirements) {
    if op.operands(ir)[0].ty(ir) == Type::I1 && types::is_vector(ir, op.result(ir).ty(ir)) {
        requirements.add(needs!(V1_4 [] []));
    }
}
