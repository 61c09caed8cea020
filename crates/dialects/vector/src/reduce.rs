//! Arithmetic that is particular to vectors.

use gyre_arith::{CombiningKind, FastMath};
use gyre_ir_core::attrs::{DenseArray, EnumDef, EnumStyle, Spelling};
use gyre_ir_core::types::constraints::{ANY, Constraint, VECTOR, element_of, is_float};
use gyre_ir_core::types::{VectorDim, VectorType};
use gyre_ir_core::{Ir, Op, Result, ensure, ops};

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

    /// The running totals along one dimension, and the last of them. An inclusive total ends with
    /// its own lane, and ignores `initial`. An exclusive one starts with `initial`, and leaves its
    /// own lane out.
    Scan = "vector.scan"(vector: RANKED, initial: VECTOR) -> (totals = vector, last = initial)
        attrs(combining as "kind": Kind, dim as "reduction_dim": i64, inclusive: bool)
        .pure().verify(verify_scan)
        .name_results(|_, _: Op, at: usize, out: &mut String| {
            *out += ["dest", "accumulated_value"][at];
        })
        .format(" <$combining>, $vector, $initial attr-dict : type($vector), type($initial)");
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

impl Scan {
    /// For each lane of `initial`, the row-major numbers of the vector's lanes that follow it.
    pub fn lines(self, ir: &Ir) -> impl Iterator<Item = Vec<usize>> + use<> {
        let count = |dims: &[VectorDim]| dims.iter().map(|dim| dim.size as usize).product();
        let (outer, rest) = vector_type(ir, self.vector(ir)).dims.split_at(self.dim(ir) as usize);
        let [outer, length, inner]: [usize; 3] = [outer, &rest[..1], &rest[1..]].map(count);
        (0..outer * inner).map(move |line| {
            let first = line / inner * length * inner + line % inner;
            (0..length).map(|step| first + step * inner).collect()
        })
    }
}

fn verify_scan(ir: &Ir, op: Scan) -> Result {
    let vector = vector_type(ir, op.vector(ir));
    let mut dims = vector.dims.to_vec();
    let Some(dim) = usize::try_from(op.dim(ir)).ok().filter(|&dim| dim < dims.len()) else {
        return Err(op.error(ir, format_args!("has no dimension {}", op.dim(ir))));
    };
    dims.remove(dim);
    let wanted = vector_of(ir, dims, vector.element);
    let fits = op.initial(ir).ty(ir) == wanted;
    ensure!(ir, op, fits, "needs an initial value of {}", wanted.display(ir));
    op.combining(ir).verify(ir, *op)
}
