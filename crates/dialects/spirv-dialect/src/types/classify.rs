//! Which types are SPIR-V's, and what composites consist of.

use std::any::Any;

use gyre_ir_core::types::{TypeKind, VectorType, element_count};
use gyre_ir_core::{Context, FloatFormat, Type};

use super::*;

/// A type as SPIR-V sees it, for matching.
#[derive(Clone, Copy, Debug)]
pub enum SpirvType<'a> {
    /// `i1`.
    Bool,
    /// An integer of 8, 16, 32 or 64 bits.
    Integer(gyre_ir_core::types::IntegerType),
    /// `f16`, `bf16`, `f32` or `f64`.
    Float(FloatFormat),
    /// A vector of 2, 3, 4, 8 or 16 scalars.
    Vector {
        /// The type of a lane.
        element: Type,
        /// The number of lanes.
        lanes: u32,
    },
    /// A pointer.
    Pointer(&'a PointerType),
    /// An array.
    Array(&'a ArrayType),
    /// An array of unknown length.
    RuntimeArray(&'a RuntimeArrayType),
    /// A struct.
    Struct(&'a StructType),
    /// A matrix.
    Matrix(&'a MatrixType),
    /// A cooperative matrix.
    CooperativeMatrix(&'a CooperativeMatrixType),
    /// An image.
    Image(&'a ImageType),
    /// An image with a sampler.
    SampledImage(&'a SampledImageType),
    /// A tensor.
    Tensor(&'a TensorArmType),
}

impl<'a> SpirvType<'a> {
    /// What a type is, if SPIR-V has it.
    #[inline]
    pub fn of(cx: &'a Context, ty: Type) -> Option<Self> {
        use FloatFormat::{BF16, F16, F32, F64};
        match ty.kind(cx) {
            _ if ty == Type::I1 => Some(Self::Bool),
            &TypeKind::Integer(integer) => {
                matches!(integer.width, 8 | 16 | 32 | 64).then_some(Self::Integer(integer))
            }
            &TypeKind::Float(format @ (F16 | BF16 | F32 | F64)) => Some(Self::Float(format)),
            TypeKind::Vector(vector) => Self::of_vector(cx, vector),
            TypeKind::Dialect(data) => Self::of_dialect(&**data),
            _ => None,
        }
    }

    fn of_vector(cx: &Context, vector: &VectorType) -> Option<Self> {
        let lanes = vector.flat_len().filter(|lanes| matches!(lanes, 2 | 3 | 4 | 8 | 16))? as u32;
        is_scalar(cx, vector.element).then_some(Self::Vector { element: vector.element, lanes })
    }

    fn of_dialect(data: &'a dyn Any) -> Option<Self> {
        (data.downcast_ref().map(Self::Pointer))
            .or_else(|| data.downcast_ref().map(Self::Struct))
            .or_else(|| data.downcast_ref().map(Self::Array))
            .or_else(|| data.downcast_ref().map(Self::RuntimeArray))
            .or_else(|| data.downcast_ref().map(Self::Matrix))
            .or_else(|| data.downcast_ref().map(Self::CooperativeMatrix))
            .or_else(|| data.downcast_ref().map(Self::Image))
            .or_else(|| data.downcast_ref().map(Self::SampledImage))
            .or_else(|| data.downcast_ref().map(Self::Tensor))
    }
}

/// Whether SPIR-V has the type.
#[inline]
pub fn is_spirv(cx: &Context, ty: Type) -> bool {
    ty == Type::I32 || ty == Type::F32 || SpirvType::of(cx, ty).is_some()
}

/// Whether a type is an integer of 8, 16, 32 or 64 bits.
#[inline]
pub fn is_integer(cx: &Context, ty: Type) -> bool {
    ty == Type::I32
        || matches!(ty.kind(cx), TypeKind::Integer(int) if matches!(int.width, 8 | 16 | 32 | 64))
}

/// Whether a type is `f16`, `bf16`, `f32` or `f64`.
#[inline]
pub fn is_float(_: &Context, ty: Type) -> bool {
    [Type::F32, Type::F16, Type::F64, Type::BF16].contains(&ty)
}

/// Whether a type is a boolean, an integer or a float of SPIR-V.
#[inline]
pub fn is_scalar(cx: &Context, ty: Type) -> bool {
    ty == Type::I1 || is_float(cx, ty) || is_integer(cx, ty)
}

/// Whether a type is a vector of 2, 3, 4, 8 or 16 scalars.
#[inline]
pub fn is_vector(cx: &Context, ty: Type) -> bool {
    matches!(SpirvType::of(cx, ty), Some(SpirvType::Vector { .. }))
}

/// The number of lanes of a vector of SPIR-V, and one for any other type.
#[inline]
pub fn lanes(cx: &Context, ty: Type) -> u32 {
    if let Some(SpirvType::Vector { lanes, .. }) = SpirvType::of(cx, ty) { lanes } else { 1 }
}

/// The scalar that a vector, a matrix or a cooperative matrix is made of; any other type itself.
pub fn component(cx: &Context, ty: Type) -> Type {
    match SpirvType::of(cx, ty) {
        Some(SpirvType::Vector { element, .. }) => element,
        Some(SpirvType::Matrix(matrix)) => matrix.column.scalar(cx),
        Some(SpirvType::CooperativeMatrix(matrix)) => matrix.element,
        _ => ty,
    }
}

/// Whether a type has members that can be indexed.
pub fn is_composite(cx: &Context, ty: Type) -> bool {
    ty.is::<StructType>(cx) || member_type(cx, ty, 0).is_some()
}

/// The number of members of a composite, if it is known when compiling.
#[inline]
pub fn member_count(cx: &Context, ty: Type) -> Option<u32> {
    match SpirvType::of(cx, ty)? {
        SpirvType::Vector { lanes, .. } => Some(lanes),
        SpirvType::Array(array) => Some(array.len),
        SpirvType::Struct(structure) => Some(structure.members().len() as u32),
        SpirvType::Matrix(matrix) => Some(matrix.columns),
        SpirvType::Tensor(tensor) => element_count(tensor.shape.as_ref()?)?.try_into().ok(),
        _ => None,
    }
}

/// The type of a composite's member. Only for a struct does the index matter and have a limit.
#[inline]
pub fn member_type(cx: &Context, ty: Type, index: u32) -> Option<Type> {
    match SpirvType::of(cx, ty)? {
        SpirvType::Vector { element, .. } => Some(element),
        SpirvType::Array(array) => Some(array.element),
        SpirvType::RuntimeArray(array) => Some(array.element),
        SpirvType::Struct(structure) => Some(structure.members().get(index as usize)?.ty),
        SpirvType::Matrix(matrix) => Some(matrix.column),
        SpirvType::CooperativeMatrix(matrix) => Some(matrix.element),
        SpirvType::Tensor(tensor) => Some(tensor.element),
        _ => None,
    }
}

/// The type that a path of indices leads to in a composite, if each is within bounds.
pub fn nested_member_type(cx: &Context, ty: Type, indices: &[i32]) -> Option<Type> {
    indices.iter().try_fold(ty, |ty, &index| {
        let is_inside = |index: &u32| member_count(cx, ty).is_none_or(|count| *index < count);
        member_type(cx, ty, index.try_into().ok().filter(is_inside)?)
    })
}
