//! Dot products of integers. The factors are vectors, or 32-bit integers packed with bytes.

use super::prelude::*;
use crate::enums::PackedVectorFormat;

ops! {
    /// The dot product, computed in the width of the result.
    family IntegerDot(lhs: INTEGERS, rhs = lhs) -> (result: INTEGER)
        attrs(format: Option<Angled<PackedVectorFormat>>)
        .implements(&FurtherNeeds(factor_needs)).pure().verify(verify_dot)
        .format("$lhs, $rhs(, $format)? attr-dict : type($lhs) -> type($result)")
    {
        /// Of signed integers.
        SDot = "spirv.SDot".implements(&core(Code::SDot)).commutative();
        /// Of unsigned integers.
        UDot = "spirv.UDot".implements(&core(Code::UDot)).commutative();
        /// Of a signed `lhs` and an unsigned `rhs`.
        SUDot = "spirv.SUDot".implements(&core(Code::SUDot));
    }

    /// The dot product added to an accumulator, with saturation.
    family IntegerDotAccumulate(lhs: INTEGERS, rhs = lhs, accumulator: INTEGER)
        -> (result = accumulator)
        attrs(format: Option<Angled<PackedVectorFormat>>)
        .implements(&FurtherNeeds(factor_needs)).pure().verify(verify_dot)
        .format("$lhs, $rhs, $accumulator(, $format)? attr-dict : type($lhs) -> type($accumulator)")
    {
        /// Of signed integers.
        SDotAccSat = "spirv.SDotAccSat".implements(&core(Code::SDotAccSat));
        /// Of unsigned integers.
        UDotAccSat = "spirv.UDotAccSat".implements(&core(Code::UDotAccSat));
        /// Of a signed `lhs` and an unsigned `rhs`.
        SUDotAccSat = "spirv.SUDotAccSat".implements(&core(Code::SUDotAccSat));
    }
}

/// The number of lanes of a factor, and the width of each.
fn factor_shape(ir: &Ir, op: Op) -> (u32, u32) {
    let ty = op.operands(ir)[0].ty(ir);
    (types::lanes(ir, ty), ty.scalar(ir).bit_width(ir).unwrap_or(0))
}

fn verify_dot(ir: &Ir, op: Op) -> Result {
    let (lanes, width) = factor_shape(ir, op);
    let has_format = op.attr(ir, IntegerDot::FORMAT).is_some();
    ensure!(ir, op, has_format == (lanes == 1), "needs a format for packed factors, and only then");
    ensure!(ir, op, lanes > 1 || width == 32, "needs packed factors of 32 bits, not {width}");
    let bits = lanes * width;
    let is_wide = op.result(ir).ty(ir).bit_width(ir) >= Some(bits);
    ensure!(ir, op, is_wide, "needs a result at least as wide as a factor, which has {bits} bits");
    Ok(())
}

fn factor_needs(ir: &Ir, op: Op, requirements: &mut Requirements) {
    requirements.add(match factor_shape(ir, op) {
        (1, _) => needs!(V1_6[DotProductInput4x8BitPacked][KHR_integer_dot_product]),
        (4, 8) => needs!(V1_6[DotProductInput4x8Bit][KHR_integer_dot_product]),
        _ => needs!(V1_6[DotProductInputAll][KHR_integer_dot_product]),
    });
}
