//! Arithmetic on integers.

use gyre_ir_core::attrs::Flag;
use gyre_ir_core::types::constraints::{SIGNLESS_OR_INDEX_LIKE, bool_like};
use gyre_ir_core::{def::declared_result_name, ops};

use crate::Overflow;

ops! {
    /// Integer arithmetic that wraps around, unless its flags make that poison.
    family OverflowBinary(lhs: SIGNLESS_OR_INDEX_LIKE, rhs = lhs) -> (result = lhs)
        attrs(overflow as "overflowFlags": Overflow = Overflow::NONE)
        .pure().elementwise()
        .format("$lhs, $rhs (overflow<$overflow>)? attr-dict : type($lhs)")
    {
        /// The sum.
        AddI = "arith.addi".commutative();
        /// The difference.
        SubI = "arith.subi";
        /// The product.
        MulI = "arith.muli".commutative();
        /// A shift to the left. By the width or more, it is poison.
        ShLI = "arith.shli";
    }

    /// Integer arithmetic that drops a remainder, unless `exact` makes that poison.
    family ExactBinary(lhs: SIGNLESS_OR_INDEX_LIKE, rhs = lhs) -> (result = lhs)
        attrs(exact as "isExact": Flag)
        .elementwise().format("$lhs, $rhs (exact $exact)? attr-dict : type($lhs)")
    {
        /// The unsigned quotient.
        DivUI = "arith.divui".partial();
        /// The signed quotient, rounded toward zero.
        DivSI = "arith.divsi".partial();
        /// A shift to the right that fills with zeros. By the width or more, it is poison.
        ShRUI = "arith.shrui".pure();
        /// A shift to the right that fills with the sign. By the width or more, it is poison.
        ShRSI = "arith.shrsi".pure();
    }

    /// Integer arithmetic without flags.
    family IntBinary(lhs: SIGNLESS_OR_INDEX_LIKE, rhs = lhs) -> (result = lhs)
        .pure().elementwise().format("$lhs, $rhs attr-dict : type($lhs)")
    {
        /// The unsigned quotient, rounded up.
        CeilDivUI = "arith.ceildivui".partial();
        /// The signed quotient, rounded up.
        CeilDivSI = "arith.ceildivsi".partial();
        /// The signed quotient, rounded down.
        FloorDivSI = "arith.floordivsi".partial();
        /// The unsigned remainder.
        RemUI = "arith.remui".partial();
        /// The signed remainder, with the sign of `lhs`.
        RemSI = "arith.remsi".partial();
        /// The bits that are set in both.
        AndI = "arith.andi".commutative();
        /// The bits that are set in either.
        OrI = "arith.ori".commutative();
        /// The bits that differ.
        XOrI = "arith.xori".commutative();
        /// The signed maximum.
        MaxSI = "arith.maxsi".commutative();
        /// The unsigned maximum.
        MaxUI = "arith.maxui".commutative();
        /// The signed minimum.
        MinSI = "arith.minsi".commutative();
        /// The unsigned minimum.
        MinUI = "arith.minui".commutative();
    }

    /// The sum, and whether it wrapped around as an unsigned number.
    AddUIExtended = "arith.addui_extended"(lhs: SIGNLESS_OR_INDEX_LIKE, rhs = lhs)
        -> (sum = lhs, overflow = bool_like(lhs))
        .pure().elementwise().commutative().name_results(declared_result_name)
        .format("$lhs, $rhs attr-dict : type($lhs), type($overflow)");

    /// Both halves of a product of twice the width.
    family MulExtended(lhs: SIGNLESS_OR_INDEX_LIKE, rhs = lhs) -> (low = lhs, high = lhs)
        .pure().elementwise().commutative().name_results(declared_result_name)
        .format("$lhs, $rhs attr-dict : type($lhs)")
    {
        /// The signed product.
        MulSIExtended = "arith.mulsi_extended";
        /// The unsigned product.
        MulUIExtended = "arith.mului_extended";
    }
}
