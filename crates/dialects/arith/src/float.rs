//! Arithmetic on floats.

use gyre_ir_core::ops;
use gyre_ir_core::types::constraints::FLOAT_LIKE;

use crate::FastMath;

ops! {
    /// The float with the other sign.
    NegF = "arith.negf"(input: FLOAT_LIKE) -> (result = input)
        attrs(fastmath: FastMath = FastMath::NONE)
        .pure().elementwise().format("$input (fastmath<$fastmath>)? attr-dict : type($input)");

    /// Arithmetic on two floats.
    family FloatBinary(lhs: FLOAT_LIKE, rhs = lhs) -> (result = lhs)
        attrs(fastmath: FastMath = FastMath::NONE)
        .pure().elementwise().format("$lhs, $rhs (fastmath<$fastmath>)? attr-dict : type($lhs)")
    {
        /// The sum.
        AddF = "arith.addf".commutative();
        /// The difference.
        SubF = "arith.subf";
        /// The product.
        MulF = "arith.mulf".commutative();
        /// The quotient.
        DivF = "arith.divf";
        /// The remainder, with the sign of `lhs`.
        RemF = "arith.remf";
        /// The maximum. It is NaN if either is, and -0 is less than +0.
        MaximumF = "arith.maximumf".commutative();
        /// The minimum. It is NaN if either is, and -0 is less than +0.
        MinimumF = "arith.minimumf".commutative();
        /// The maximum, or the other operand if one is NaN.
        MaxNumF = "arith.maxnumf".commutative();
        /// The minimum, or the other operand if one is NaN.
        MinNumF = "arith.minnumf".commutative();
    }
}
