//! The sets of types that the dialect's ops accept.

use gyre_ir_core::types::constraints::Constraint;
use gyre_ir_core::types::{IntegerType, Signedness};
use gyre_ir_core::{Context, Type};

use super::*;

type Test = fn(&Context, Type) -> bool;

fn is_bool(_: &Context, ty: Type) -> bool {
    ty == Type::I1
}

fn is_number(cx: &Context, ty: Type) -> bool {
    is_float(cx, ty) || is_integer(cx, ty)
}

/// SPIR-V has no arithmetic on `bf16`.
fn is_ieee(cx: &Context, ty: Type) -> bool {
    is_float(cx, ty) && ty != Type::BF16
}

fn is_unsigned(cx: &Context, ty: Type) -> bool {
    is_integer(cx, ty) && !is_signed(cx, ty)
}

pub(crate) fn is_signed(cx: &Context, ty: Type) -> bool {
    ty.get::<IntegerType>(cx).is_some_and(|integer| integer.signedness == Signedness::Signed)
}

fn is_word(cx: &Context, ty: Type) -> bool {
    is_integer(cx, ty) && ty.bit_width(cx) == Some(32)
}

#[inline]
fn vector_of(cx: &Context, ty: Type, lane: Test) -> bool {
    matches!(SpirvType::of(cx, ty), Some(SpirvType::Vector { element, .. }) if lane(cx, element))
}

fn vector_with(cx: &Context, ty: Type, count: u32, lane: Test) -> bool {
    lanes(cx, ty) == count && vector_of(cx, ty, lane)
}

#[inline]
fn one_or_vector(cx: &Context, ty: Type, lane: Test) -> bool {
    lane(cx, ty) || vector_of(cx, ty, lane)
}

fn cooperative_of(cx: &Context, ty: Type, element: Test) -> bool {
    ty.get::<CooperativeMatrixType>(cx).is_some_and(|matrix| element(cx, matrix.element))
}

#[inline]
fn any_shape(cx: &Context, ty: Type, element: Test) -> bool {
    one_or_vector(cx, ty, element) || cooperative_of(cx, ty, element)
}

macro_rules! constraints {
    ($($name:ident = $description:literal, $accepts:expr;)*) => {$(
        #[doc = concat!("Accepts ", $description, ".")]
        pub const $name: Constraint = Constraint::new($description, $accepts);
    )*};
}

constraints! {
    VALUE = "a type of SPIR-V", |cx, ty| is_spirv(cx, ty) || ty == Type::NONE;
    SCALAR = "a boolean, an integer or a float", is_scalar;
    NUMBER = "an integer or a float", is_number;
    INTEGER = "an integer of 8, 16, 32 or 64 bits", is_integer;
    UNSIGNED = "a signless or unsigned integer", is_unsigned;
    UNSIGNED_WORD = "i32 or ui32", |cx, ty| is_word(cx, ty) && !is_signed(cx, ty);
    FLOAT = "f16, f32 or f64", is_ieee;

    BOOLS = "a boolean or a vector of them", |cx, ty| one_or_vector(cx, ty, is_bool);
    SCALARS = "a scalar or a vector", |cx, ty| one_or_vector(cx, ty, is_scalar);
    NUMBERS = "a number or a vector of them", |cx, ty| one_or_vector(cx, ty, is_number);
    INTEGERS = "an integer of 8, 16, 32 or 64 bits, or a vector of them",
        |cx, ty| one_or_vector(cx, ty, is_integer);
    I16S = "i16 or a vector of them", |cx, ty| one_or_vector(cx, ty, |_, ty| ty == Type::I16);
    I32S = "i32 or a vector of them", |cx, ty| one_or_vector(cx, ty, |_, ty| ty == Type::I32);
    FLOATS = "f16, f32 or f64, or a vector of them", |cx, ty| one_or_vector(cx, ty, is_ieee);
    NARROW_FLOATS = "f16 or f32, or a vector of them",
        |cx, ty| one_or_vector(cx, ty, |_, ty| ty == Type::F32 || ty == Type::F16);
    F32S = "f32 or a vector of them", |cx, ty| one_or_vector(cx, ty, |_, ty| ty == Type::F32);

    INTEGER_SHAPE = "an integer of 8, 16, 32 or 64 bits, or a vector or cooperative matrix of them",
        |cx, ty| any_shape(cx, ty, is_integer);
    FLOAT_SHAPE = "f16, f32 or f64, or a vector or cooperative matrix of them",
        |cx, ty| any_shape(cx, ty, is_ieee);
    ANY_FLOAT_SHAPE = "a float, or a vector or cooperative matrix of them",
        |cx, ty| any_shape(cx, ty, is_float);

    VECTOR = "a vector of 2, 3, 4, 8 or 16 scalars", is_vector;
    BOOL_VECTOR = "a vector of booleans", |cx, ty| vector_of(cx, ty, is_bool);
    FLOAT_VECTOR = "a vector of f16, f32 or f64", |cx, ty| vector_of(cx, ty, is_ieee);
    ANY_FLOAT_VECTOR = "a vector of floats", |cx, ty| vector_of(cx, ty, is_float);
    SHORT_FLOAT_VECTOR = "a vector of two to four floats",
        |cx, ty| lanes(cx, ty) <= 4 && vector_of(cx, ty, is_ieee);
    TWO_F32 = "a vector of two f32", |cx, ty| vector_with(cx, ty, 2, |_, ty| ty == Type::F32);
    FOUR_F32 = "a vector of four f32", |cx, ty| vector_with(cx, ty, 4, |_, ty| ty == Type::F32);
    TWO_WORDS = "a vector of two 32-bit integers", |cx, ty| vector_with(cx, ty, 2, is_word);
    FOUR_WORDS = "a vector of four 32-bit integers", |cx, ty| vector_with(cx, ty, 4, is_word);
    FOUR_NUMBERS = "a vector of four numbers", |cx, ty| vector_with(cx, ty, 4, is_number);
    BALLOT = "a vector of four signless or unsigned integers",
        |cx, ty| vector_with(cx, ty, 4, is_unsigned);
    WORD_BALLOT = "a vector of four i32 or ui32",
        |cx, ty| vector_with(cx, ty, 4, UNSIGNED_WORD.accepts);

    POINTER = "a pointer", |cx, ty| ty.is::<PointerType>(cx);
    SCALARS_OR_POINTER = "a scalar, a vector or a pointer",
        |cx, ty| one_or_vector(cx, ty, is_scalar) || ty.is::<PointerType>(cx);
    COMPOSITE = "a composite", is_composite;
    STRUCT = "a struct", |cx, ty| ty.is::<StructType>(cx);
    MATRIX = "a matrix", |cx, ty| ty.is::<MatrixType>(cx);
    COOPERATIVE_MATRIX = "a cooperative matrix", |cx, ty| ty.is::<CooperativeMatrixType>(cx);
    ANY_MATRIX = "a matrix, or a cooperative matrix of numbers",
        |cx, ty| ty.is::<MatrixType>(cx) || cooperative_of(cx, ty, is_number);
    IMAGE = "an image", |cx, ty| ty.is::<ImageType>(cx);
    SAMPLED_IMAGE = "a sampled image", |cx, ty| ty.is::<SampledImageType>(cx);
    TENSOR = "a tensor of SPIR-V", |cx, ty| ty.is::<TensorArmType>(cx);
}
