//! Sets of types, and functions from one type to another, for declaring ops.

use super::{IntegerType, MemRefType, Signedness, TensorType, Type, TypeKind, VectorType};
use crate::context::Context;

/// A set of types.
#[derive(Clone, Copy, Debug)]
pub struct Constraint {
    /// The set in words, to follow "must be".
    pub description: &'static str,
    /// Whether a type is in the set.
    pub accepts: fn(&Context, Type) -> bool,
}

impl Constraint {
    /// The set of the types that `accepts` accepts.
    pub const fn new(description: &'static str, accepts: fn(&Context, Type) -> bool) -> Self {
        Self { description, accepts }
    }
}

/// Whether a type is an integer without a signedness.
#[inline]
pub fn is_signless(cx: &Context, ty: Type) -> bool {
    ty.get::<IntegerType>(cx).is_some_and(|integer| integer.signedness == Signedness::Signless)
}

/// Whether a type is `index` or an integer without a signedness.
#[inline]
pub fn is_signless_or_index(cx: &Context, ty: Type) -> bool {
    ty == Type::I32 || ty == Type::INDEX || is_signless(cx, ty)
}

/// Whether a type is a floating-point type.
#[inline]
pub fn is_float(cx: &Context, ty: Type) -> bool {
    ty == Type::F32 || matches!(ty.kind(cx), TypeKind::Float(_))
}

/// Whether a type is a memref of known or unknown rank.
#[inline]
pub fn is_memref(cx: &Context, ty: Type) -> bool {
    matches!(ty.kind(cx), TypeKind::MemRef(_) | TypeKind::UnrankedMemRef(_))
}

/// Every type.
pub const ANY: Constraint = Constraint::new("any type", |_, _| true);
/// A floating-point scalar.
pub const FLOAT: Constraint = Constraint::new("a float", is_float);
/// A signless integer scalar.
pub const SIGNLESS: Constraint = Constraint::new("a signless integer", is_signless);
/// A signless integer scalar or `index`.
pub const SIGNLESS_OR_INDEX: Constraint =
    Constraint::new("a signless integer or index", is_signless_or_index);
/// `i1`, or a vector or tensor of it.
pub const BOOL_LIKE: Constraint =
    Constraint::new("i1, or a vector or tensor of i1", |cx, ty| ty.scalar(cx) == Type::I1);
/// A float, or a vector or tensor of floats.
pub const FLOAT_LIKE: Constraint =
    Constraint::new("a float, or a vector or tensor of floats", |cx, ty| {
        is_float(cx, ty) || is_float(cx, ty.scalar(cx))
    });
/// A signless integer, or a vector or tensor of them.
pub const SIGNLESS_LIKE: Constraint =
    Constraint::new("a signless integer, or a vector or tensor of them", |cx, ty| {
        is_signless(cx, ty) || is_signless(cx, ty.scalar(cx))
    });
/// A signless integer or `index`, or a vector or tensor of them.
pub const SIGNLESS_OR_INDEX_LIKE: Constraint =
    Constraint::new("a signless integer or index, or a vector or tensor of them", |cx, ty| {
        is_signless_or_index(cx, ty) || is_signless_or_index(cx, ty.scalar(cx))
    });
/// A vector of any rank.
pub const VECTOR: Constraint = Constraint::new("a vector", |cx, ty| ty.is::<VectorType>(cx));
/// A memref of known rank.
pub const MEMREF: Constraint = Constraint::new("a ranked memref", |cx, ty| ty.is::<MemRefType>(cx));
/// A memref of known or unknown rank.
pub const ANY_MEMREF: Constraint = Constraint::new("a memref", is_memref);
/// A tensor of known rank.
pub const TENSOR: Constraint = Constraint::new("a ranked tensor", |cx, ty| ty.is::<TensorType>(cx));

/// The element type of a vector, a tensor or a memref.
pub fn element_of(cx: &Context, ty: Type) -> Option<Type> {
    ty.element(cx)
}

/// `i1` in the shape of a type: the result of comparing two of its values.
pub fn bool_like(cx: &Context, ty: Type) -> Option<Type> {
    Some(ty.with_scalar(cx, Type::I1))
}
