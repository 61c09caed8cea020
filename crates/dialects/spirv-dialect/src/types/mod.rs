//! The types of SPIR-V. Scalars and vectors are the builtin ones.

mod classify;
pub mod constraints;
mod parse;
mod print;
mod structs;

use gyre_ir_core::types::Shape;
use gyre_ir_core::{Context, Type};

pub use self::classify::*;
pub(crate) use self::parse::PARSERS;
pub use self::structs::{Decorated, Member, StructBody, StructType};
use crate::enums::{
    CooperativeMatrixUse, Dim, ImageArrayed, ImageDepth, ImageFormat, ImageSamplerUse,
    ImageSampling, Scope, StorageClass,
};

/// `!spirv.ptr<f32, Function>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PointerType {
    /// What it points to.
    pub pointee: Type,
    /// The memory that it points into.
    pub storage_class: StorageClass,
}

/// `!spirv.array<4 x f32, stride=4>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArrayType {
    /// The type of an element.
    pub element: Type,
    /// The number of elements, at least one.
    pub len: u32,
    /// The bytes from one element to the next, if the layout is explicit.
    pub stride: Option<u32>,
}

/// `!spirv.rtarray<f32, stride=4>`: an array whose length is known only at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuntimeArrayType {
    /// The type of an element.
    pub element: Type,
    /// The bytes from one element to the next, if the layout is explicit.
    pub stride: Option<u32>,
}

/// `!spirv.matrix<3 x vector<4xf32>>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatrixType {
    /// The type of a column, a vector of floats.
    pub column: Type,
    /// The number of columns, from two to four.
    pub columns: u32,
}

/// `!spirv.coopmatrix<8x16xf16, Subgroup, MatrixA>`: a matrix that invocations hold together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CooperativeMatrixType {
    /// The type of an element.
    pub element: Type,
    /// The number of rows.
    pub rows: u32,
    /// The number of columns.
    pub columns: u32,
    /// The invocations that share it.
    pub scope: Scope,
    /// Its place in a multiply-add.
    pub usage: CooperativeMatrixUse,
}

/// `!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rgba8>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageType {
    /// The type of a texel's components, or `none`.
    pub element: Type,
    /// The dimensions.
    pub dim: Dim,
    /// Whether it holds depths.
    pub depth: ImageDepth,
    /// Whether it has layers.
    pub arrayed: ImageArrayed,
    /// Whether it has several samples per texel.
    pub sampling: ImageSampling,
    /// Whether it is read through a sampler.
    pub sampler_use: ImageSamplerUse,
    /// How texels are stored.
    pub format: ImageFormat,
}

/// `!spirv.sampled_image<!spirv.image<...>>`: an image with a sampler, by the image's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SampledImageType(pub Type);

/// `!spirv.arm.tensor<2x3xi8>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TensorArmType {
    /// The sizes, unless the rank is unknown.
    pub shape: Option<Shape>,
    /// The type of an element.
    pub element: Type,
}

/// The type of a pointer.
pub fn pointer(cx: &Context, pointee: Type, storage_class: StorageClass) -> Type {
    cx.ty(PointerType { pointee, storage_class })
}

/// What a pointer type points to.
#[inline]
pub fn pointee(cx: &Context, ty: Type) -> Option<Type> {
    ty.get::<PointerType>(cx).map(|pointer| pointer.pointee)
}

/// The storage class of a pointer type.
#[inline]
pub fn storage_class(cx: &Context, ty: Type) -> Option<StorageClass> {
    ty.get::<PointerType>(cx).map(|pointer| pointer.storage_class)
}
