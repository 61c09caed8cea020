//! Operations on the bits of integers.

use super::prelude::*;
use super::{SAME_TYPE, UNARY};

ops! {
    /// Combines two integers bit by bit.
    family Bitwise(lhs: INTEGERS, rhs = lhs) -> (result = lhs)
        .pure().commutative().format(SAME_TYPE)
    {
        /// The bits that are set in both.
        BitwiseAnd = "spirv.BitwiseAnd".implements(&core(Code::BitwiseAnd));
        /// The bits that are set in either.
        BitwiseOr = "spirv.BitwiseOr".implements(&core(Code::BitwiseOr));
        /// The bits that are set in exactly one.
        BitwiseXor = "spirv.BitwiseXor".implements(&core(Code::BitwiseXor));
    }

    /// A function of the bits of one integer.
    family BitUnary(operand: INTEGERS) -> (result = operand).pure().format(UNARY) {
        /// Every bit flipped.
        Not = "spirv.Not".implements(&core(Code::Not));
        /// The number of bits that are set.
        BitCount = "spirv.BitCount".implements(&core(Code::BitCount));
        /// The bits in the opposite order.
        BitReverse = "spirv.BitReverse".implements(&core(Code::BitReverse));
    }

    /// Shifts `lhs` by `rhs` bits. The result is undefined from the width of `lhs` on.
    family Shift(lhs: INTEGERS, rhs: INTEGERS) -> (result = lhs)
        .pure().verify(same_shape).format("$lhs, $rhs attr-dict : type($lhs), type($rhs)")
    {
        /// To the left.
        ShiftLeftLogical = "spirv.ShiftLeftLogical".implements(&core(Code::ShiftLeftLogical));
        /// To the right, filling with zeros.
        ShiftRightLogical = "spirv.ShiftRightLogical".implements(&core(Code::ShiftRightLogical));
        /// To the right, filling with the sign.
        ShiftRightArithmetic = "spirv.ShiftRightArithmetic"
            .implements(&core(Code::ShiftRightArithmetic));
    }

    /// The `count` bits of `base` from `offset` on.
    family BitFieldExtract(base: INTEGERS, offset: INTEGER, count: INTEGER) -> (result = base)
        .pure().format("$base, $offset, $count attr-dict : type(operands)")
    {
        /// Extended with their sign.
        BitFieldSExtract = "spirv.BitFieldSExtract".implements(&core(Code::BitFieldSExtract));
        /// Extended with zeros.
        BitFieldUExtract = "spirv.BitFieldUExtract".implements(&core(Code::BitFieldUExtract));
    }

    /// `base` with its `count` bits from `offset` on replaced by the low bits of `insert`.
    BitFieldInsert = "spirv.BitFieldInsert"
        (base: INTEGERS, insert = base, offset: INTEGER, count: INTEGER) -> (result = base)
        .implements(&core(Code::BitFieldInsert)).pure()
        .format("$base, $insert, $offset, $count attr-dict \
            : type($base), type($offset), type($count)");
}
