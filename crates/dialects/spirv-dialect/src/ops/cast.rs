//! Conversions between types.

use super::CAST;
use super::prelude::*;
use crate::encoding::Part;
use crate::enums::AddressingModel;
use crate::types::PointerType;

ops! {
    /// Rounds a float towards zero. The result is undefined if it doesn't fit.
    family FloatToInteger(operand: ANY_FLOAT_SHAPE) -> (result: INTEGER_SHAPE)
        .pure().verify(same_shape).format(CAST)
    {
        /// To a signed integer.
        ConvertFToS = "spirv.ConvertFToS".implements(&core(Code::ConvertFToS));
        /// To an unsigned integer.
        ConvertFToU = "spirv.ConvertFToU".implements(&core(Code::ConvertFToU));
    }

    /// Converts an integer to a float.
    family IntegerToFloat(operand: INTEGER_SHAPE) -> (result: ANY_FLOAT_SHAPE)
        .pure().verify(same_shape).format(CAST)
    {
        /// From a signed integer.
        ConvertSToF = "spirv.ConvertSToF".implements(&core(Code::ConvertSToF));
        /// From an unsigned integer.
        ConvertUToF = "spirv.ConvertUToF".implements(&core(Code::ConvertUToF));
    }

    /// Truncates or extends an integer.
    family IntegerResize(operand: INTEGER_SHAPE) -> (result: INTEGER_SHAPE)
        .pure().verify(verify_resize).format(CAST)
    {
        /// Extends with the sign.
        SConvert = "spirv.SConvert".implements(&core(Code::SConvert));
        /// Extends with zeros.
        UConvert = "spirv.UConvert".implements(&core(Code::UConvert));
    }

    /// Converts a float to another format.
    FConvert = "spirv.FConvert"(operand: ANY_FLOAT_SHAPE) -> (result: ANY_FLOAT_SHAPE)
        .implements(&core(Code::FConvert)).pure().verify(verify_resize).format(CAST);

    /// Rounds a float to the nearest that an `f16` can hold.
    QuantizeToF16 = "spirv.QuantizeToF16"(operand: F32S) -> (result = operand)
        .implements(&core(Code::QuantizeToF16)).pure().format(super::UNARY);

    /// The same bits as another type.
    Bitcast = "spirv.Bitcast"(operand: SCALARS_OR_POINTER) -> (result: SCALARS_OR_POINTER)
        .implements(&core(Code::Bitcast)).pure().verify(verify_bitcast).format(CAST);

    /// The address in a physical pointer.
    ConvertPtrToU = "spirv.ConvertPtrToU"(operand: POINTER) -> (result: UNSIGNED)
        .implements(&core(Code::ConvertPtrToU)).pure().verify(verify_physical).format(CAST);

    /// The physical pointer to an address.
    ConvertUToPtr = "spirv.ConvertUToPtr"(operand: UNSIGNED) -> (result: POINTER)
        .implements(&core(Code::ConvertUToPtr)).pure().verify(verify_physical).format(CAST);

    /// Converts between a `Generic` pointer and one of a storage class that it stands for.
    family GenericCast(operand: POINTER) -> (result: POINTER)
        .pure().verify(verify_generic_cast).format(CAST)
    {
        /// To a generic pointer.
        PtrCastToGeneric = "spirv.PtrCastToGeneric".implements(&core(Code::PtrCastToGeneric));
        /// From a generic pointer.
        GenericCastToPtr = "spirv.GenericCastToPtr".implements(&core(Code::GenericCastToPtr));
        /// From a generic pointer, or to null if it points elsewhere.
        GenericCastToPtrExplicit = "spirv.GenericCastToPtrExplicit"
            .implements(&core(Code::GenericCastToPtrExplicit)
                .laid_out(&[Part::Operands(0), Part::ResultStorageClass]));
    }

    /// Rounds a float to `bf16`, and gives its bits.
    ConvertFToBF16 = "spirv.INTEL.ConvertFToBF16"(operand: F32S) -> (result: I16S)
        .implements(&core(Code::ConvertFToBF16INTEL)).pure().verify(same_shape).format(CAST);

    /// The float that the bits of a `bf16` stand for.
    ConvertBF16ToF = "spirv.INTEL.ConvertBF16ToF"(operand: I16S) -> (result: F32S)
        .implements(&core(Code::ConvertBF16ToFINTEL)).pure().verify(same_shape).format(CAST);

    /// Rounds a float to the precision of `tf32`.
    RoundFToTF32 = "spirv.INTEL.RoundFToTF32"(operand: F32S) -> (result = operand)
        .implements(&core(Code::RoundFToTF32INTEL)).pure().format(CAST);
}

fn types_of(ir: &Ir, cast: Op) -> [Type; 2] {
    [cast.operands(ir)[0].ty(ir), cast.result(ir).ty(ir)]
}

fn verify_resize(ir: &Ir, op: Op) -> Result {
    same_shape(ir, op)?;
    let [from, to] = types_of(ir, op).map(|ty| types::component(ir, ty).bit_width(ir));
    ensure!(ir, op, from != to, "must change the width");
    Ok(())
}

fn verify_bitcast(ir: &Ir, op: Op) -> Result {
    let [from, to] = types_of(ir, op);
    ensure!(ir, op, from != to, "must change the type");
    let bits = |ty: Type| Some(ty.scalar(ir).bit_width(ir)? * types::lanes(ir, ty));
    match (bits(from), bits(to)) {
        (Some(from), Some(to)) => ensure!(ir, op, from == to, "can't turn {from} bits into {to}"),
        (from, to) => ensure!(ir, op, from == to, "can cast a pointer only to or from a pointer"),
    }
    Ok(())
}

fn verify_physical(ir: &Ir, op: Op) -> Result {
    let class = types_of(ir, op).into_iter().find_map(|ty| types::storage_class(ir, ty));
    let is_physical = match op.enclosing::<super::Module>(ir).map(|m| m.addressing_model(ir)) {
        Some(AddressingModel::Logical) => false,
        Some(AddressingModel::PhysicalStorageBuffer64) => {
            class == Some(StorageClass::PhysicalStorageBuffer)
        }
        _ => true,
    };
    ensure!(ir, op, is_physical, "needs a pointer that the addressing model makes physical");
    Ok(())
}

fn verify_generic_cast(ir: &Ir, op: Op) -> Result {
    use StorageClass::{CrossWorkgroup, Function, Generic, Workgroup};
    let mut pointers = types_of(ir, op).map(|ty| *ty.get::<PointerType>(ir).expect("a pointer"));
    if op.is::<PtrCastToGeneric>(ir) {
        pointers.reverse();
    }
    let [generic, specific] = pointers;
    let classes = (generic.storage_class, specific.storage_class);
    ensure!(
        ir,
        op,
        matches!(classes, (Generic, Workgroup | CrossWorkgroup | Function)),
        "converts only between Generic and one of Workgroup, CrossWorkgroup and Function"
    );
    ensure!(ir, op, generic.pointee == specific.pointee, "can't change the type pointed to");
    Ok(())
}
