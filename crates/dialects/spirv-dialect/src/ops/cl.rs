//! The extended instructions of `OpenCL.std`.

use rspirv::spirv::OpenclStd100Op as Cl;

use super::prelude::*;
use super::{SAME_TYPE, UNARY};
use crate::encoding::opencl;

ops! {
    /// A function of one float.
    family FloatUnary(operand: FLOATS) -> (result = operand).pure().format(UNARY) {
        /// The absolute value.
        FAbs = "spirv.CL.fabs".implements(&opencl(Cl::fabs));
        /// Rounded down.
        Floor = "spirv.CL.floor".implements(&opencl(Cl::floor));
        /// Rounded up.
        Ceil = "spirv.CL.ceil".implements(&opencl(Cl::ceil));
        /// The nearest whole number. A tie goes away from zero.
        Round = "spirv.CL.round".implements(&opencl(Cl::round));
        /// The nearest whole number. A tie goes to the even one.
        Rint = "spirv.CL.rint".implements(&opencl(Cl::rint));
        /// The square root.
        Sqrt = "spirv.CL.sqrt".implements(&opencl(Cl::sqrt));
        /// One over the square root.
        Rsqrt = "spirv.CL.rsqrt".implements(&opencl(Cl::rsqrt));
        /// The sine.
        Sin = "spirv.CL.sin".implements(&opencl(Cl::sin));
        /// The cosine.
        Cos = "spirv.CL.cos".implements(&opencl(Cl::cos));
        /// The tangent.
        Tan = "spirv.CL.tan".implements(&opencl(Cl::tan));
        /// The arc sine.
        Asin = "spirv.CL.asin".implements(&opencl(Cl::asin));
        /// The arc cosine.
        Acos = "spirv.CL.acos".implements(&opencl(Cl::acos));
        /// The arc tangent.
        Atan = "spirv.CL.atan".implements(&opencl(Cl::atan));
        /// The hyperbolic sine.
        Sinh = "spirv.CL.sinh".implements(&opencl(Cl::sinh));
        /// The hyperbolic cosine.
        Cosh = "spirv.CL.cosh".implements(&opencl(Cl::cosh));
        /// The hyperbolic tangent.
        Tanh = "spirv.CL.tanh".implements(&opencl(Cl::tanh));
        /// The inverse hyperbolic sine.
        Asinh = "spirv.CL.asinh".implements(&opencl(Cl::asinh));
        /// The inverse hyperbolic cosine.
        Acosh = "spirv.CL.acosh".implements(&opencl(Cl::acosh));
        /// The inverse hyperbolic tangent.
        Atanh = "spirv.CL.atanh".implements(&opencl(Cl::atanh));
        /// The power of e.
        Exp = "spirv.CL.exp".implements(&opencl(Cl::exp));
        /// The natural logarithm.
        Log = "spirv.CL.log".implements(&opencl(Cl::log));
        /// The error function.
        Erf = "spirv.CL.erf".implements(&opencl(Cl::erf));
    }

    /// A function of two floats.
    family FloatBinary(lhs: FLOATS, rhs = lhs) -> (result = lhs).pure().format(SAME_TYPE) {
        /// The lesser. With one NaN, it is the other.
        FMin = "spirv.CL.fmin".implements(&opencl(Cl::fmin));
        /// The greater. With one NaN, it is the other.
        FMax = "spirv.CL.fmax".implements(&opencl(Cl::fmax));
        /// `lhs` to the power of `rhs`.
        Pow = "spirv.CL.pow".implements(&opencl(Cl::pow));
        /// The angle of the point at x = `rhs`, y = `lhs`.
        Atan2 = "spirv.CL.atan2".implements(&opencl(Cl::atan2));
    }

    /// A function of three floats.
    family FloatTernary(x: FLOATS, y = x, z = x) -> (result = x)
        .pure().format("$x, $y, $z attr-dict : type($x)")
    {
        /// `x * y + z`, rounded once.
        Fma = "spirv.CL.fma".implements(&opencl(Cl::fma));
        /// `x + (y - x) * z`.
        Mix = "spirv.CL.mix".implements(&opencl(Cl::mix));
    }

    /// The absolute value of a signed integer.
    SAbs = "spirv.CL.s_abs"(operand: INTEGERS) -> (result = operand)
        .implements(&opencl(Cl::s_abs)).pure().format(UNARY);

    /// A function of two integers.
    family IntegerBinary(lhs: INTEGERS, rhs = lhs) -> (result = lhs).pure().format(SAME_TYPE) {
        /// The signed minimum.
        SMin = "spirv.CL.s_min".implements(&opencl(Cl::s_min));
        /// The signed maximum.
        SMax = "spirv.CL.s_max".implements(&opencl(Cl::s_max));
        /// The unsigned minimum.
        UMin = "spirv.CL.u_min".implements(&opencl(Cl::u_min));
        /// The unsigned maximum.
        UMax = "spirv.CL.u_max".implements(&opencl(Cl::u_max));
    }

    /// Prints values by a format, and gives zero if that succeeds.
    Printf = "spirv.CL.printf"(format: POINTER, arguments: [VALUE]) -> (result: INTEGER)
        .implements(&opencl(Cl::printf))
        .format("$format ($arguments)? attr-dict \
            : type($format)(, type($arguments))? -> type($result)");
}
