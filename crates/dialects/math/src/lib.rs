//! The `math` dialect: functions beyond basic arithmetic.

#[cfg(feature = "interpreter")]
pub mod interpret;
mod rules;

use gyre_arith::FastMath;
use gyre_ir_core::def::declared_result_name;
use gyre_ir_core::types::constraints::{FLOAT_LIKE, SIGNLESS_OR_INDEX_LIKE, bool_like};
use gyre_ir_core::{Dialect, Ir, Registry, Result, ensure, ops};

/// The `math` dialect.
pub static DIALECT: Dialect =
    Dialect { interfaces: &[&gyre_arith::MATERIALIZE], ..Dialect::new("math", &[OPS]) };

/// Adds the dialect, with its folds.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT);
    rules::register(registry);
}

ops! {
    /// A function of one float.
    family FloatUnary(input: FLOAT_LIKE) -> (result = input)
        attrs(fastmath: FastMath = FastMath::NONE)
        .pure().elementwise().format("$input (fastmath<$fastmath>)? attr-dict : type($input)")
    {
        /// The magnitude.
        AbsF = "math.absf";
        /// Rounds up to a whole number.
        Ceil = "math.ceil";
        /// Rounds down to a whole number.
        Floor = "math.floor";
        /// Rounds toward zero to a whole number.
        Trunc = "math.trunc";
        /// The nearest whole number; at a tie, the one further from zero.
        Round = "math.round";
        /// The nearest whole number; at a tie, the even one.
        RoundEven = "math.roundeven";
        /// The square root.
        Sqrt = "math.sqrt";
        /// One over the square root.
        Rsqrt = "math.rsqrt";
        /// The cube root.
        Cbrt = "math.cbrt";
        /// e to a power.
        Exp = "math.exp";
        /// Two to a power.
        Exp2 = "math.exp2";
        /// e to a power, less one.
        ExpM1 = "math.expm1";
        /// The natural logarithm.
        Log = "math.log";
        /// The logarithm to base two.
        Log2 = "math.log2";
        /// The logarithm to base ten.
        Log10 = "math.log10";
        /// The natural logarithm of one more than the input.
        Log1p = "math.log1p";
        /// The sine.
        Sin = "math.sin";
        /// The cosine.
        Cos = "math.cos";
        /// The tangent.
        Tan = "math.tan";
        /// The inverse sine.
        Asin = "math.asin";
        /// The inverse cosine.
        Acos = "math.acos";
        /// The inverse tangent.
        Atan = "math.atan";
        /// The hyperbolic sine.
        Sinh = "math.sinh";
        /// The hyperbolic cosine.
        Cosh = "math.cosh";
        /// The hyperbolic tangent.
        Tanh = "math.tanh";
        /// The inverse hyperbolic sine.
        Asinh = "math.asinh";
        /// The inverse hyperbolic cosine.
        Acosh = "math.acosh";
        /// The inverse hyperbolic tangent.
        Atanh = "math.atanh";
        /// The error function.
        Erf = "math.erf";
        /// One less the error function.
        Erfc = "math.erfc";
    }

    /// A function of two floats.
    family FloatBinary(lhs: FLOAT_LIKE, rhs = lhs) -> (result = lhs)
        attrs(fastmath: FastMath = FastMath::NONE)
        .pure().elementwise().format("$lhs, $rhs (fastmath<$fastmath>)? attr-dict : type($lhs)")
    {
        /// The angle of the point with `lhs` as its y and `rhs` as its x.
        Atan2 = "math.atan2";
        /// The magnitude of `lhs` with the sign of `rhs`.
        CopySign = "math.copysign";
        /// `lhs` to the power of `rhs`.
        PowF = "math.powf";
    }

    /// `lhs * rhs + addend`, rounded once.
    Fma = "math.fma"(lhs: FLOAT_LIKE, rhs = lhs, addend = lhs) -> (result = lhs)
        attrs(fastmath: FastMath = FastMath::NONE)
        .pure().elementwise()
        .format("$lhs, $rhs, $addend (fastmath<$fastmath>)? attr-dict : type($lhs)");

    /// The float from `min` to `max` that is nearest to the input.
    ClampF = "math.clampf"(input: FLOAT_LIKE, min = input, max = input) -> (result = input)
        attrs(fastmath: FastMath = FastMath::NONE)
        .pure().elementwise()
        .format("$input to [$min, $max] (fastmath<$fastmath>)? attr-dict : type($input)");

    /// The sine and the cosine.
    SinCos = "math.sincos"(input: FLOAT_LIKE) -> (sin = input, cos = input)
        attrs(fastmath: FastMath = FastMath::NONE)
        .pure().elementwise().name_results(declared_result_name)
        .format("$input (fastmath<$fastmath>)? attr-dict : type($input)");

    /// A float to the power of a signed integer.
    FPowI = "math.fpowi"(lhs: FLOAT_LIKE, rhs: SIGNLESS_OR_INDEX_LIKE) -> (result = lhs)
        attrs(fastmath: FastMath = FastMath::NONE)
        .pure().elementwise().verify(verify_power)
        .format("$lhs, $rhs (fastmath<$fastmath>)? attr-dict : type($lhs), type($rhs)");

    /// Tests what kind of number a float is.
    family Classify(input: FLOAT_LIKE) -> (result = bool_like(input))
        attrs(fastmath: FastMath = FastMath::NONE)
        .pure().elementwise().format("$input attr-dict : type($input)")
    {
        /// Whether it is neither infinite nor NaN.
        IsFinite = "math.isfinite";
        /// Whether it is infinite.
        IsInf = "math.isinf";
        /// Whether it is NaN.
        IsNaN = "math.isnan";
        /// Whether it is finite, and neither zero nor subnormal.
        IsNormal = "math.isnormal";
    }

    /// A function of one integer.
    family IntUnary(input: SIGNLESS_OR_INDEX_LIKE) -> (result = input)
        .pure().elementwise().format("$input attr-dict : type($input)")
    {
        /// The magnitude of a signed integer.
        AbsI = "math.absi";
        /// The number of zeros above the highest set bit.
        CountLeadingZeros = "math.ctlz";
        /// The number of zeros below the lowest set bit.
        CountTrailingZeros = "math.cttz";
        /// The number of set bits.
        CtPop = "math.ctpop";
    }

    /// A signed integer to the power of another. Zero to a negative power is undefined.
    IPowI = "math.ipowi"(lhs: SIGNLESS_OR_INDEX_LIKE, rhs = lhs) -> (result = lhs)
        .partial().elementwise().format("$lhs, $rhs attr-dict : type($lhs)");
}

fn verify_power(ir: &Ir, op: FPowI) -> Result {
    let [base, exponent] = [op.lhs(ir), op.rhs(ir)].map(|value| bool_like(ir, value.ty(ir)));
    ensure!(ir, op, base == exponent, "needs operands of one shape");
    Ok(())
}
