//! Slices at coordinates that another tensor lists.

use gyre_ir_core::attrs::{DenseArray, Flag};
use gyre_ir_core::def::mnemonic_as_name;
use gyre_ir_core::types::Extent;
use gyre_ir_core::types::constraints::{Constraint, TENSOR, is_signless_or_index};
use gyre_ir_core::{Ir, Op, Result, Value, ensure, ops};
use gyre_shapes::{distinct_dims, shape_of};

use crate::verify_same_element;

const COORDINATES: Constraint = Constraint::new("a ranked tensor of integers", |cx, ty| {
    (TENSOR.accepts)(cx, ty) && is_signless_or_index(cx, ty.scalar(cx))
});

ops! {
    /// For each row of `indices`, the slice of the input at those coordinates along `dims`. The
    /// result has the leading dimensions of `indices`, then those of a slice. It either keeps all
    /// of `dims`, with size one, or drops them all.
    Gather = "tensor.gather"(input: TENSOR, indices: COORDINATES) -> (result: TENSOR)
        attrs(dims as "gather_dims": DenseArray<i64>, unique: Flag)
        .pure().name_results(mnemonic_as_name).verify(verify_gather)
        .format("$input[$indices] gather_dims($dims) (unique $unique)? attr-dict \
            : signature(operands, results)");

    /// A copy of `dest` in which the slices that a [`Gather`] would read are those of `input`.
    Scatter = "tensor.scatter"(input: TENSOR, dest: TENSOR, indices: COORDINATES) -> (result = dest)
        attrs(dims as "scatter_dims": DenseArray<i64>, unique: Flag)
        .destination("dest")
        .pure().name_results(mnemonic_as_name).verify(verify_scatter)
        .format("$input into $dest[$indices] scatter_dims($dims) (unique $unique)? attr-dict \
            : signature(operands, results)");
}

fn verify_gather(ir: &Ir, op: Gather) -> Result {
    verify_slices(ir, *op, op.input(ir), op.indices(ir), &op.dims(ir), op.result(ir))
}

fn verify_scatter(ir: &Ir, op: Scatter) -> Result {
    ensure!(ir, op, op.unique(ir), "needs coordinates that are 'unique'");
    verify_slices(ir, *op, op.dest(ir), op.indices(ir), &op.dims(ir), op.input(ir))
}

fn verify_slices(
    ir: &Ir,
    op: Op,
    whole: Value,
    indices: Value,
    dims: &[i64],
    slices: Value,
) -> Result {
    let shape = shape_of(ir, whole);
    let listed = distinct_dims(dims, shape.len());
    let Some(dims) = listed.filter(|dims| !dims.is_empty() && dims.is_sorted()) else {
        return Err(op.error(ir, format_args!("needs increasing dimensions below {}", shape.len())));
    };
    let mut keeping = shape_of(ir, indices);
    let has_rows = keeping.pop() == Some(Extent::Static(dims.len() as i64));
    ensure!(ir, op, has_rows, "needs indices with rows of {} coordinates", dims.len());
    let mut dropping = keeping.clone();
    for (dim, &size) in shape.iter().enumerate() {
        if dims.contains(&dim) {
            keeping.push(Extent::Static(1));
        } else {
            keeping.push(size);
            dropping.push(size);
        }
    }
    let fits = [keeping, dropping].contains(&shape_of(ir, slices));
    ensure!(ir, op, fits, "needs a slice for each row of its indices");
    verify_same_element(ir, op, whole, slices)
}
