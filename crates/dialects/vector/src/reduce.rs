//! Arithmetic that is particular to vectors.

use gyre_arith::{CombiningKind, FastMath};
use gyre_ir_core::attrs::{DenseArray, EnumDef, EnumStyle, Spelling};
use gyre_ir_core::types::VectorType;
use gyre_ir_core::types::constraints::{ANY, Constraint, VECTOR, element_of, is_float};
use gyre_ir_core::{Ir, Result, ensure, ops};

use crate::types::*;

/// `#vector.kind<add>`.
#[derive(Debug)]
pub struct Kind;

impl Spelling for Kind {
    type Enum = CombiningKind;
    const SPELLED: &'static EnumDef = {
        static DEF: EnumDef = CombiningKind::spelled("vector.kind", EnumStyle::Angled);
        &DEF
    };
}

const FLOATS: Constraint = Constraint::new("a vector of floats", |cx, ty| {
    ty.get::<VectorType>(cx).is_some_and(|vector| is_float(cx, vector.element))
});

ops! {
    /// `lhs * rhs + addend` in each lane, rounded once.
    Fma = "vector.fma"(lhs: FLOATS, rhs = lhs, addend = lhs) -> (result = lhs)
        .pure().elementwise().format("$lhs, $rhs, $addend attr-dict : type($lhs)");

    /// Combines all lanes of one row, and the accumulator if there is one.
    Reduction = "vector.reduction"(vector: VECTOR, accumulator? = result)
        -> (result = element_of(vector))
        attrs(combining as "kind": Kind, fastmath: FastMath = FastMath::NONE)
        .pure().verify(verify_reduction)
        .format(" <$combining>, $vector(, $accumulator)? (fastmath<$fastmath>)? attr-dict \
            : type($vector) into type($result)");

    /// Combines the lanes along some dimensions, and the accumulator.
    MultiReduction = "vector.multi_reduction"(vector: RANKED, accumulator = result)
        -> (result: ANY)
        attrs(combining as "kind": Kind, dims as "reduction_dims": DenseArray<i64>)
        .pure().verify(verify_multi_reduction)
        .format(" <$combining>, $vector, $accumulator attr-dict $dims \
            : type($vector) to type($result)");
}

fn verify_reduction(ir: &Ir, op: Reduction) -> Result {
    ensure!(ir, op, vector_type(ir, op.vector(ir)).dims.len() <= 1, "reduces only one dimension");
    op.combining(ir).verify(ir, *op)
}

fn verify_multi_reduction(ir: &Ir, op: MultiReduction) -> Result {
    let vector = vector_type(ir, op.vector(ir));
    let mut dims = Vec::from_iter(vector.dims.iter().copied().map(Some));
    for reduced in op.dims(ir) {
        let dim = usize::try_from(reduced).ok().and_then(|at| dims.get_mut(at)?.take());
        ensure!(ir, op, dim.is_some(), "has no dimension {reduced} left to reduce");
    }
    let kept = Vec::from_iter(dims.into_iter().flatten());
    verify_result(ir, *op, vector_or_scalar(ir, &kept, vector.element))?;
    op.combining(ir).verify(ir, *op)
}
