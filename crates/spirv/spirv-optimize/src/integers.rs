//! Scalar integers: their widths, their constants, and the instructions that combine two.

use std::sync::LazyLock;

use gyre_integer_ranges::Operator;
use gyre_ir_core::{HandleMap, Int, Ir, Op, OpKind, Type, Value};
use gyre_rewrite_driver::lanes;
use gyre_spirv_dialect::ops::*;

/// The bits of a signless scalar integer. Nothing is known about other types.
#[inline]
pub(crate) fn width_of(ty: Type) -> Option<u32> {
    match ty {
        Type::I32 => Some(32),
        Type::I64 => Some(64),
        Type::I16 => Some(16),
        Type::I8 => Some(8),
        _ => None,
    }
}

static OPERATORS: LazyLock<HandleMap<OpKind, Option<Operator>>> = LazyLock::new(|| {
    use Operator::*;
    let rows: [(Operator, &[OpKind]); _] = [
        (Add, &[IAdd::KIND]),
        (Subtract, &[ISub::KIND]),
        (Multiply, &[IMul::KIND]),
        (SignedDivide, &[SDiv::KIND]),
        (Divide, &[UDiv::KIND]),
        (Remainder, &[UMod::KIND]),
        (ShiftLeft, &[ShiftLeftLogical::KIND]),
        (ShiftRight, &[ShiftRightLogical::KIND]),
        (SignedShiftRight, &[ShiftRightArithmetic::KIND]),
        (And, &[BitwiseAnd::KIND]),
        (Or, &[BitwiseOr::KIND, BitwiseXor::KIND]),
        (SignedMin, &[gl::SMin::KIND, cl::SMin::KIND]),
        (SignedMax, &[gl::SMax::KIND, cl::SMax::KIND]),
        (Min, &[gl::UMin::KIND, cl::UMin::KIND]),
        (Max, &[gl::UMax::KIND, cl::UMax::KIND]),
    ];
    let mut operators = HandleMap::new();
    for (operator, kinds) in rows {
        kinds.iter().for_each(|&kind| operators[kind] = Some(operator));
    }
    operators
});

/// What an op does, and its operands, if all its types are one that has intervals.
#[inline]
pub(crate) fn operator_of(ir: &Ir, op: Op) -> Option<(Operator, [Value; 2])> {
    let operator = OPERATORS[op.kind(ir)]?;
    let operands: [Value; 2] = op.operands(ir).try_into().ok()?;
    let [lhs, rhs] = operands.map(|operand| operand.ty(ir));
    (lhs == rhs && width_of(lhs).is_some()).then_some((operator, operands))
}

/// The value of a scalar constant, as a signed number.
#[inline]
pub(crate) fn number(ir: &Ir, value: Value) -> Option<i64> {
    lanes::uniform(ir, value).map(Int::signed)
}
