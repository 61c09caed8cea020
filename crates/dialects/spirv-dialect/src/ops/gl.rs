//! The extended instructions of `GLSL.std.450`.

use rspirv::spirv::GlslStd450Op as Gl;

use super::prelude::*;
use super::{SAME_TYPE, UNARY};
use crate::encoding::glsl;
use crate::types::{MatrixType, StructType};

const TERNARY: &str = "$x, $y, $z attr-dict : type($x)";
const CHANGES_TYPE: &str = "attr-dict $operand : type($operand) -> type($result)";
const THREE_TYPES: &str = "attr-dict $x : type($x), $y : type($y), $a : type($a) -> type($result)";

ops! {
    /// A function of one float.
    family FloatUnary(operand: FLOATS) -> (result = operand).pure().format(UNARY) {
        /// The absolute value.
        FAbs = "spirv.GL.FAbs".implements(&glsl(Gl::FAbs));
        /// -1, 0 or 1.
        FSign = "spirv.GL.FSign".implements(&glsl(Gl::FSign));
        /// Rounded down.
        Floor = "spirv.GL.Floor".implements(&glsl(Gl::Floor));
        /// Rounded up.
        Ceil = "spirv.GL.Ceil".implements(&glsl(Gl::Ceil));
        /// Rounded towards zero.
        Trunc = "spirv.GL.Trunc".implements(&glsl(Gl::Trunc));
        /// The nearest whole number. A tie may go either way.
        Round = "spirv.GL.Round".implements(&glsl(Gl::Round));
        /// The nearest whole number. A tie goes to the even one.
        RoundEven = "spirv.GL.RoundEven".implements(&glsl(Gl::RoundEven));
        /// What is left after rounding down.
        Fract = "spirv.GL.Fract".implements(&glsl(Gl::Fract));
        /// The square root.
        Sqrt = "spirv.GL.Sqrt".implements(&glsl(Gl::Sqrt));
        /// One over the square root.
        InverseSqrt = "spirv.GL.InverseSqrt".implements(&glsl(Gl::InverseSqrt));
        /// The vector of length one in the same direction.
        Normalize = "spirv.GL.Normalize".implements(&glsl(Gl::Normalize));
    }

    /// A function of one float of up to 32 bits.
    family Transcendental(operand: NARROW_FLOATS) -> (result = operand).pure().format(UNARY) {
        /// The sine.
        Sin = "spirv.GL.Sin".implements(&glsl(Gl::Sin));
        /// The cosine.
        Cos = "spirv.GL.Cos".implements(&glsl(Gl::Cos));
        /// The tangent.
        Tan = "spirv.GL.Tan".implements(&glsl(Gl::Tan));
        /// The arc sine.
        Asin = "spirv.GL.Asin".implements(&glsl(Gl::Asin));
        /// The arc cosine.
        Acos = "spirv.GL.Acos".implements(&glsl(Gl::Acos));
        /// The arc tangent.
        Atan = "spirv.GL.Atan".implements(&glsl(Gl::Atan));
        /// The hyperbolic sine.
        Sinh = "spirv.GL.Sinh".implements(&glsl(Gl::Sinh));
        /// The hyperbolic cosine.
        Cosh = "spirv.GL.Cosh".implements(&glsl(Gl::Cosh));
        /// The hyperbolic tangent.
        Tanh = "spirv.GL.Tanh".implements(&glsl(Gl::Tanh));
        /// The inverse hyperbolic sine.
        Asinh = "spirv.GL.Asinh".implements(&glsl(Gl::Asinh));
        /// The inverse hyperbolic cosine.
        Acosh = "spirv.GL.Acosh".implements(&glsl(Gl::Acosh));
        /// The inverse hyperbolic tangent.
        Atanh = "spirv.GL.Atanh".implements(&glsl(Gl::Atanh));
        /// The power of e.
        Exp = "spirv.GL.Exp".implements(&glsl(Gl::Exp));
        /// The power of two.
        Exp2 = "spirv.GL.Exp2".implements(&glsl(Gl::Exp2));
        /// The natural logarithm.
        Log = "spirv.GL.Log".implements(&glsl(Gl::Log));
        /// The logarithm to base two.
        Log2 = "spirv.GL.Log2".implements(&glsl(Gl::Log2));
        /// Degrees as radians.
        Radians = "spirv.GL.Radians".implements(&glsl(Gl::Radians));
        /// Radians as degrees.
        Degrees = "spirv.GL.Degrees".implements(&glsl(Gl::Degrees));
    }

    /// A function of two floats of up to 32 bits.
    family TranscendentalBinary(lhs: NARROW_FLOATS, rhs = lhs) -> (result = lhs)
        .pure().format(SAME_TYPE)
    {
        /// `lhs` to the power of `rhs`. Undefined if `lhs` is negative.
        Pow = "spirv.GL.Pow".implements(&glsl(Gl::Pow));
        /// The angle of the point at x = `rhs`, y = `lhs`.
        Atan2 = "spirv.GL.Atan2".implements(&glsl(Gl::Atan2));
    }

    /// A function of two floats.
    family FloatBinary(lhs: FLOATS, rhs = lhs) -> (result = lhs).pure().format(SAME_TYPE) {
        /// The lesser. With a NaN, it is either.
        FMin = "spirv.GL.FMin".implements(&glsl(Gl::FMin));
        /// The greater. With a NaN, it is either.
        FMax = "spirv.GL.FMax".implements(&glsl(Gl::FMax));
        /// The lesser. With one NaN, it is the other.
        NMin = "spirv.GL.NMin".implements(&glsl(Gl::NMin));
        /// The greater. With one NaN, it is the other.
        NMax = "spirv.GL.NMax".implements(&glsl(Gl::NMax));
        /// Zero if `rhs` is less than `lhs`, and one if not.
        Step = "spirv.GL.Step".implements(&glsl(Gl::Step));
        /// The cross product.
        Cross = "spirv.GL.Cross".implements(&glsl(Gl::Cross));
        /// `lhs` reflected by a surface whose normal is `rhs`.
        Reflect = "spirv.GL.Reflect".implements(&glsl(Gl::Reflect));
    }

    /// A function of three floats.
    family FloatTernary(x: FLOATS, y = x, z = x) -> (result = x).pure().format(TERNARY) {
        /// `x * y + z`.
        Fma = "spirv.GL.Fma".implements(&glsl(Gl::Fma));
        /// `x` limited to the range from `y` to `z`, as by `FMax` and `FMin`.
        FClamp = "spirv.GL.FClamp".implements(&glsl(Gl::FClamp));
        /// `x` limited to the range from `y` to `z`, as by `NMax` and `NMin`.
        NClamp = "spirv.GL.NClamp".implements(&glsl(Gl::NClamp));
        /// Rises smoothly from zero to one as `z` goes from `x` to `y`.
        SmoothStep = "spirv.GL.SmoothStep".implements(&glsl(Gl::SmoothStep));
        /// `x` if the dot product of `y` and `z` is negative, and `-x` if not.
        FaceForward = "spirv.GL.FaceForward".implements(&glsl(Gl::FaceForward));
    }

    /// A function of one integer.
    family IntegerUnary(operand: INTEGERS) -> (result = operand).pure().format(UNARY) {
        /// The absolute value.
        SAbs = "spirv.GL.SAbs".implements(&glsl(Gl::SAbs));
        /// -1, 0 or 1.
        SSign = "spirv.GL.SSign".implements(&glsl(Gl::SSign));
        /// The position of the lowest bit that is set, or -1.
        FindILsb = "spirv.GL.FindILsb".implements(&glsl(Gl::FindILsb));
    }

    /// Finds the highest significant bit of a 32-bit integer, and gives -1 if there is none.
    family FindMsb(operand: I32S) -> (result = operand).pure().format(UNARY) {
        /// The highest that differs from the sign.
        FindSMsb = "spirv.GL.FindSMsb".implements(&glsl(Gl::FindSMsb));
        /// The highest that is set.
        FindUMsb = "spirv.GL.FindUMsb".implements(&glsl(Gl::FindUMsb));
    }

    /// A function of two integers.
    family IntegerBinary(lhs: INTEGERS, rhs = lhs) -> (result = lhs).pure().format(SAME_TYPE) {
        /// The signed minimum.
        SMin = "spirv.GL.SMin".implements(&glsl(Gl::SMin));
        /// The signed maximum.
        SMax = "spirv.GL.SMax".implements(&glsl(Gl::SMax));
        /// The unsigned minimum.
        UMin = "spirv.GL.UMin".implements(&glsl(Gl::UMin));
        /// The unsigned maximum.
        UMax = "spirv.GL.UMax".implements(&glsl(Gl::UMax));
    }

    /// `x` limited to the range from `y` to `z`.
    family IntegerClamp(x: INTEGERS, y = x, z = x) -> (result = x).pure().format(TERNARY) {
        /// Signed.
        SClamp = "spirv.GL.SClamp".implements(&glsl(Gl::SClamp));
        /// Unsigned.
        UClamp = "spirv.GL.UClamp".implements(&glsl(Gl::UClamp));
    }

    /// `x * (1 - a) + y * a`.
    FMix = "spirv.GL.FMix"(x: FLOATS, y = x, a = x) -> (result = x)
        .implements(&glsl(Gl::FMix)).pure().format(THREE_TYPES);

    /// `x` refracted by a surface whose normal is `y`, with the ratio of indices `a`.
    Refract = "spirv.GL.Refract"(x: FLOATS, y = x, a: FLOAT) -> (result = x)
        .implements(&glsl(Gl::Refract)).pure().format(THREE_TYPES);

    /// `x` times two to the power of `exp`.
    Ldexp = "spirv.GL.Ldexp"(x: FLOATS, exp: INTEGERS) -> (result = x)
        .implements(&glsl(Gl::Ldexp)).pure().verify(same_shape)
        .format("attr-dict $x : type($x), $exp : type($exp) -> type($result)");

    /// Splits a float into a struct of two parts.
    family Split(operand: FLOATS) -> (result: STRUCT)
        .pure().verify(verify_split).format(CHANGES_TYPE)
    {
        /// The significand, and the exponent as a 32-bit integer.
        FrexpStruct = "spirv.GL.FrexpStruct".implements(&glsl(Gl::FrexpStruct));
        /// The fraction and the whole part.
        ModfStruct = "spirv.GL.ModfStruct".implements(&glsl(Gl::ModfStruct));
    }

    /// Splits a float, gives the first part and stores the second.
    family SplitAndStore(operand: FLOATS, pointer: POINTER) -> (result = operand)
        .verify(verify_split_and_store).format("$operand, $pointer attr-dict : type(operands)")
    {
        /// As [`FrexpStruct`].
        Frexp = "spirv.GL.Frexp".implements(&glsl(Gl::Frexp));
        /// As [`ModfStruct`].
        Modf = "spirv.GL.Modf".implements(&glsl(Gl::Modf));
    }

    /// The value of a fragment's input at the centroid of what the primitive covers.
    InterpolateAtCentroid = "spirv.GL.InterpolateAtCentroid"(input: POINTER)
        -> (result = interpolant(input))
        .implements(&interpolation(Gl::InterpolateAtCentroid)).reads()
        .format("$input attr-dict : type($input)");

    /// The value of a fragment's input at one of its samples.
    InterpolateAtSample = "spirv.GL.InterpolateAtSample"(input: POINTER, sample = Type::I32)
        -> (result = interpolant(input))
        .implements(&interpolation(Gl::InterpolateAtSample)).reads()
        .format("$input, $sample attr-dict : type($input)");

    /// The value of a fragment's input at an offset from its centre.
    InterpolateAtOffset = "spirv.GL.InterpolateAtOffset"(input: POINTER, offset: TWO_F32)
        -> (result = interpolant(input))
        .implements(&interpolation(Gl::InterpolateAtOffset)).reads()
        .format("$input, $offset attr-dict : type(operands)");

    /// The length of a vector.
    Length = "spirv.GL.Length"(operand: FLOATS) -> (result = scalar_of(operand))
        .implements(&glsl(Gl::Length)).pure()
        .format("$operand attr-dict : type($operand) -> type($result)");

    /// The distance between two points.
    Distance = "spirv.GL.Distance"(lhs: FLOATS, rhs = lhs) -> (result = scalar_of(lhs))
        .implements(&glsl(Gl::Distance)).pure()
        .format("$lhs, $rhs attr-dict : type(operands) -> type($result)");

    /// The determinant of a square matrix.
    Determinant = "spirv.GL.Determinant"(operand: MATRIX) -> (result = scalar_of(operand))
        .implements(&glsl(Gl::Determinant)).pure().verify(verify_square).format(CHANGES_TYPE);

    /// The inverse of a square matrix.
    MatrixInverse = "spirv.GL.MatrixInverse"(operand: MATRIX) -> (result = operand)
        .implements(&glsl(Gl::MatrixInverse)).pure().verify(verify_square).format(UNARY);

    /// Packs two floats into 16 bits each.
    family Pack2x16(operand: TWO_F32) -> (result = Type::I32).pure().format(CHANGES_TYPE) {
        /// As `f16`.
        PackHalf2x16 = "spirv.GL.PackHalf2x16".implements(&glsl(Gl::PackHalf2x16));
        /// As fixed point from -1 to 1.
        PackSnorm2x16 = "spirv.GL.PackSnorm2x16".implements(&glsl(Gl::PackSnorm2x16));
        /// As fixed point from 0 to 1.
        PackUnorm2x16 = "spirv.GL.PackUnorm2x16".implements(&glsl(Gl::PackUnorm2x16));
    }

    /// Packs four floats into 8 bits each.
    family Pack4x8(operand: FOUR_F32) -> (result = Type::I32).pure().format(CHANGES_TYPE) {
        /// As fixed point from -1 to 1.
        PackSnorm4x8 = "spirv.GL.PackSnorm4x8".implements(&glsl(Gl::PackSnorm4x8));
        /// As fixed point from 0 to 1.
        PackUnorm4x8 = "spirv.GL.PackUnorm4x8".implements(&glsl(Gl::PackUnorm4x8));
    }

    /// Unpacks two floats from 16 bits each.
    family Unpack2x16(operand = Type::I32) -> (result: TWO_F32).pure().format(CHANGES_TYPE) {
        /// From `f16`.
        UnpackHalf2x16 = "spirv.GL.UnpackHalf2x16".implements(&glsl(Gl::UnpackHalf2x16));
        /// From fixed point from -1 to 1.
        UnpackSnorm2x16 = "spirv.GL.UnpackSnorm2x16".implements(&glsl(Gl::UnpackSnorm2x16));
        /// From fixed point from 0 to 1.
        UnpackUnorm2x16 = "spirv.GL.UnpackUnorm2x16".implements(&glsl(Gl::UnpackUnorm2x16));
    }

    /// Unpacks four floats from 8 bits each.
    family Unpack4x8(operand = Type::I32) -> (result: FOUR_F32).pure().format(CHANGES_TYPE) {
        /// From fixed point from -1 to 1.
        UnpackSnorm4x8 = "spirv.GL.UnpackSnorm4x8".implements(&glsl(Gl::UnpackSnorm4x8));
        /// From fixed point from 0 to 1.
        UnpackUnorm4x8 = "spirv.GL.UnpackUnorm4x8".implements(&glsl(Gl::UnpackUnorm4x8));
    }

    /// The `f64` with the bits of two words.
    PackDouble2x32 = "spirv.GL.PackDouble2x32"(operand: TWO_WORDS) -> (result = Type::F64)
        .implements(&glsl(Gl::PackDouble2x32)).pure().format(CHANGES_TYPE);

    /// The bits of an `f64` as two words.
    UnpackDouble2x32 = "spirv.GL.UnpackDouble2x32"(operand = Type::F64) -> (result: TWO_WORDS)
        .implements(&glsl(Gl::UnpackDouble2x32)).pure().format(CHANGES_TYPE);
}

const fn interpolation(number: Gl) -> crate::Instruction {
    glsl(number).needing(needs!(V1_0 [InterpolationFunction] []))
}

fn interpolant(cx: &Context, pointer: Type) -> Option<Type> {
    let is_input = types::storage_class(cx, pointer) == Some(StorageClass::Input);
    pointee(cx, pointer).filter(|&ty| is_input && (F32S.accepts)(cx, ty))
}

fn verify_split(ir: &Ir, op: Split) -> Result {
    let Some([first, second]) = op.result(ir).ty(ir).get(ir).map(StructType::members) else {
        return Err(op.error(ir, "needs a struct of two members for its result"));
    };
    expect_type(ir, *op, "the first part", first.ty, op.operand(ir).ty(ir))?;
    verify_second_part(ir, *op, second.ty)
}

fn verify_split_and_store(ir: &Ir, op: SplitAndStore) -> Result {
    verify_second_part(ir, *op, pointee(ir, op.pointer(ir).ty(ir)).expect("it is a pointer"))
}

fn verify_second_part(ir: &Ir, op: Op, part: Type) -> Result {
    let (float, lane) = (op.operands(ir)[0].ty(ir), part.scalar(ir));
    let is_word = types::is_integer(ir, lane) && lane.bit_width(ir) == Some(32);
    let wanted = match op.is::<Modf>(ir) || op.is::<ModfStruct>(ir) {
        true => float,
        false => float.with_scalar(ir, if is_word { lane } else { Type::I32 }),
    };
    expect_type(ir, op, "the second part", part, wanted)
}

fn verify_square(ir: &Ir, op: Op) -> Result {
    let is_square = |matrix: &MatrixType| types::lanes(ir, matrix.column) == matrix.columns;
    ensure!(
        ir,
        op,
        op.operands(ir)[0].ty(ir).get(ir).is_some_and(is_square),
        "needs a square matrix"
    );
    Ok(())
}
