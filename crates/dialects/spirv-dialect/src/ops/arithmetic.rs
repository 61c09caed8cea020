//! Arithmetic on scalars and vectors.

use super::SAME_TYPE;
use super::prelude::*;
use crate::types::StructType;

ops! {
    /// Arithmetic on two integers, which wraps around.
    family IntegerArithmetic(lhs: INTEGER_SHAPE, rhs = lhs) -> (result = lhs)
        .pure().format(SAME_TYPE)
    {
        /// The sum.
        IAdd = "spirv.IAdd".implements(&core(Code::IAdd)).commutative();
        /// The difference.
        ISub = "spirv.ISub".implements(&core(Code::ISub));
        /// The product.
        IMul = "spirv.IMul".implements(&core(Code::IMul)).commutative();
        /// The unsigned quotient. Undefined for a divisor of zero.
        UDiv = "spirv.UDiv".implements(&core(Code::UDiv)).partial();
        /// The signed quotient. Undefined for a divisor of zero, and on overflow.
        SDiv = "spirv.SDiv".implements(&core(Code::SDiv)).partial();
    }

    /// A remainder of two integers. It is undefined where the quotient is.
    family IntegerRemainder(lhs: INTEGERS, rhs = lhs) -> (result = lhs)
        .partial().format(SAME_TYPE)
    {
        /// The unsigned remainder.
        UMod = "spirv.UMod".implements(&core(Code::UMod));
        /// The remainder with the sign of `lhs`.
        SRem = "spirv.SRem".implements(&core(Code::SRem));
        /// The remainder with the sign of `rhs`.
        SMod = "spirv.SMod".implements(&core(Code::SMod));
    }

    /// Arithmetic on two floats.
    family FloatArithmetic(lhs: FLOAT_SHAPE, rhs = lhs) -> (result = lhs)
        .pure().format(SAME_TYPE)
    {
        /// The sum.
        FAdd = "spirv.FAdd".implements(&core(Code::FAdd)).commutative();
        /// The difference.
        FSub = "spirv.FSub".implements(&core(Code::FSub));
        /// The product.
        FMul = "spirv.FMul".implements(&core(Code::FMul)).commutative();
        /// The quotient.
        FDiv = "spirv.FDiv".implements(&core(Code::FDiv));
    }

    /// A remainder of two floats.
    family FloatRemainder(lhs: FLOATS, rhs = lhs) -> (result = lhs).pure().format(SAME_TYPE) {
        /// The remainder with the sign of `lhs`.
        FRem = "spirv.FRem".implements(&core(Code::FRem));
        /// The remainder with the sign of `rhs`.
        FMod = "spirv.FMod".implements(&core(Code::FMod));
    }

    /// Zero minus an integer.
    SNegate = "spirv.SNegate"(operand: INTEGER_SHAPE) -> (result = operand)
        .implements(&core(Code::SNegate)).pure().format("$operand attr-dict : type($operand)");

    /// A float with the opposite sign.
    FNegate = "spirv.FNegate"(operand: FLOAT_SHAPE) -> (result = operand)
        .implements(&core(Code::FNegate)).pure().format("$operand attr-dict : type($operand)");

    /// Arithmetic whose result is a struct of its low bits and of what didn't fit.
    family ExtendedArithmetic(lhs = pair_member(result), rhs = lhs) -> (result: STRUCT)
        .pure().format("attr-dict $lhs, $rhs : type($result)")
    {
        /// The sum and the carry.
        IAddCarry = "spirv.IAddCarry".implements(&core(Code::IAddCarry)).commutative();
        /// The difference and the borrow.
        ISubBorrow = "spirv.ISubBorrow".implements(&core(Code::ISubBorrow));
        /// The low and the high half of the unsigned product.
        UMulExtended = "spirv.UMulExtended".implements(&core(Code::UMulExtended)).commutative();
        /// The low and the high half of the signed product.
        SMulExtended = "spirv.SMulExtended".implements(&core(Code::SMulExtended)).commutative();
    }

    /// Each lane of a vector times one scalar.
    VectorTimesScalar = "spirv.VectorTimesScalar"
        (vector: SHORT_FLOAT_VECTOR, scalar = element_of(vector)) -> (result = vector)
        .implements(&core(Code::VectorTimesScalar)).pure()
        .format("$vector, $scalar attr-dict : (type(operands)) -> type($result)");

    /// The dot product of two vectors of floats.
    Dot = "spirv.Dot"(lhs: ANY_FLOAT_VECTOR, rhs = lhs) -> (result = element_of(lhs))
        .implements(&core(Code::Dot)).implements(&FurtherNeeds(dot_needs)).pure()
        .format("$lhs, $rhs attr-dict : type($lhs) -> type($result)");
}

/// The type of both members of a struct of two integers or vectors alike.
fn pair_member(cx: &Context, pair: Type) -> Option<Type> {
    let [low, high] = pair.get::<StructType>(cx)?.members() else { return None };
    (low.ty == high.ty && (INTEGERS.accepts)(cx, low.ty)).then_some(low.ty)
}

fn dot_needs(ir: &Ir, op: Op, requirements: &mut Requirements) {
    if op.result(ir).ty(ir) == Type::BF16 {
        requirements.add(needs!(_[BFloat16DotProductKHR][KHR_bfloat16]));
    }
}
