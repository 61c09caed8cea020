//! Sets of vector types, and checks that many ops share.

use gyre_ir_core::parse::OpParser;
use gyre_ir_core::types::constraints::Constraint;
use gyre_ir_core::types::{VectorDim, VectorType};
use gyre_ir_core::{Context, Ir, Op, Result, Type, Value, ensure};

/// The type of a value that its op declares to be a vector.
///
/// # Panics
/// If it is of another type.
#[inline]
pub fn vector_type(ir: &Ir, value: Value) -> &VectorType {
    value.ty(ir).get(ir).expect("the value is a vector")
}

pub(crate) const RANKED: Constraint = Constraint::new("a vector with a dimension", |cx, ty| {
    ty.get::<VectorType>(cx).is_some_and(|vector| !vector.dims.is_empty())
});

pub(crate) const FIXED: Constraint =
    Constraint::new("a vector of fixed length", |cx, ty| lane_count(cx, ty).is_some());

pub(crate) const MASK: Constraint = Constraint::new("a vector of i1", |cx, ty| {
    ty.get::<VectorType>(cx).is_some_and(|vector| vector.element == Type::I1)
});

pub(crate) const fn fixed(size: u64) -> VectorDim {
    VectorDim { size, scalable: false }
}

/// The number of lanes in a vector of fixed length.
pub(crate) fn lane_count(cx: &Context, ty: Type) -> Option<u64> {
    let mut dims = ty.get::<VectorType>(cx)?.dims.iter();
    dims.try_fold(1u64, |count, dim| count.checked_mul(dim.size).filter(|_| !dim.scalable))
}

/// The dimensions of a vector. Any other type has none.
pub(crate) fn dims_of(cx: &Context, ty: Type) -> &[VectorDim] {
    ty.get::<VectorType>(cx).map_or(&[], |vector| &vector.dims)
}

pub(crate) fn vector_of(
    cx: &Context,
    dims: impl IntoIterator<Item = VectorDim>,
    element: Type,
) -> Type {
    cx.ty(VectorType { dims: dims.into_iter().collect(), element })
}

/// The vector with some dimensions, or without any the scalar.
pub(crate) fn vector_or_scalar(cx: &Context, dims: &[VectorDim], element: Type) -> Type {
    if dims.is_empty() { element } else { vector_of(cx, dims.iter().copied(), element) }
}

/// The bits in one innermost row of a vector, or in a scalar.
pub(crate) fn row_width(cx: &Context, ty: Type) -> Option<u64> {
    let lanes = dims_of(cx, ty).last().map_or(1, |dim| dim.size);
    lanes.checked_mul(ty.scalar(cx).constant_width(cx)?.into())
}

/// Takes a vector type.
pub(crate) fn parse_vector<'s>(parser: &mut OpParser<'s>) -> Result<(Type, &'s VectorType)> {
    let (start, ty) = (parser.offset(), parser.ty()?);
    let vector = ty.get(parser.context());
    Ok((ty, vector.ok_or_else(|| parser.error_at(start, "expected a vector type"))?))
}

/// Checks that an op's first result has the type that follows from the rest of the op.
pub(crate) fn verify_result(ir: &Ir, op: Op, wanted: Type) -> Result {
    let found = op.result(ir).ty(ir);
    ensure!(ir, op, found == wanted, "gives {}, not {}", wanted.display(ir), found.display(ir));
    Ok(())
}

/// Checks that an op's first operand and its result have lanes of one type.
pub(crate) fn verify_same_element(ir: &Ir, op: Op) -> Result {
    let [from, to] = [op.operands(ir)[0], op.result(ir)].map(|value| value.ty(ir).scalar(ir));
    ensure!(ir, op, from == to, "can't change the element type");
    Ok(())
}
