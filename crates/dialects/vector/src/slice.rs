//! Boxes of lanes.

use gyre_ir_core::attrs::ArrayOf;
use gyre_ir_core::types::VectorDim;
use gyre_ir_core::{Ir, Op, Result, ensure, ops};

use crate::types::*;

ops! {
    /// A box of a vector. It has all of each dimension that the lists don't reach.
    ExtractStridedSlice = "vector.extract_strided_slice"(vector: RANKED) -> (result: RANKED)
        attrs(offsets: ArrayOf<i64>, sizes: ArrayOf<i64>, strides: ArrayOf<i64>)
        .pure().format("$vector attr-dict : type($vector) to type($result)").verify(verify_extract);

    /// A copy with a box replaced by a vector, which lies along the last dimensions.
    InsertStridedSlice = "vector.insert_strided_slice"(value: RANKED, vector: RANKED)
        -> (result = vector)
        attrs(offsets: ArrayOf<i64>, strides: ArrayOf<i64>)
        .pure().format("$value, $vector attr-dict : type($value) into type($vector)")
        .verify(verify_insert);
}

fn verify_strides(ir: &Ir, op: Op, strides: &[i64], count: usize) -> Result {
    let fits = strides.len() == count && strides.iter().all(|&stride| stride == 1);
    ensure!(ir, op, fits, "needs {count} strides, each of one");
    Ok(())
}

/// Checks that a run of lanes is within a dimension. A scalable one can only be taken whole.
fn verify_run(ir: &Ir, op: Op, offset: i64, size: i64, dim: VectorDim) -> Result {
    let limit = dim.size as i64;
    let is_inside = (0..limit).contains(&offset) && (1..=limit - offset).contains(&size);
    ensure!(ir, op, is_inside, "has {size} lanes from {offset} on, in a dimension of {limit}");
    ensure!(ir, op, !dim.scalable || size == limit, "needs all of a scalable dimension");
    Ok(())
}

fn verify_extract(ir: &Ir, op: ExtractStridedSlice) -> Result {
    let (whole, offsets, sizes) = (vector_type(ir, op.vector(ir)), op.offsets(ir), op.sizes(ir));
    let rank = whole.dims.len();
    let fits = offsets.len() == sizes.len() && sizes.len() <= rank;
    ensure!(ir, op, fits, "needs as many offsets as sizes, and at most {rank}");
    verify_strides(ir, *op, &op.strides(ir), sizes.len())?;
    let mut part = whole.clone();
    for ((offset, size), dim) in offsets.into_iter().zip(sizes).zip(&mut part.dims) {
        verify_run(ir, *op, offset, size, *dim)?;
        dim.size = size as u64;
    }
    verify_result(ir, *op, ir.ty(part))
}

fn verify_insert(ir: &Ir, op: InsertStridedSlice) -> Result {
    let (part, whole) = (&vector_type(ir, op.value(ir)).dims, &vector_type(ir, op.vector(ir)).dims);
    let offsets = op.offsets(ir);
    ensure!(ir, op, offsets.len() == whole.len(), "needs {} offsets", whole.len());
    ensure!(ir, op, part.len() <= whole.len(), "can't insert a vector of a higher rank");
    verify_strides(ir, *op, &op.strides(ir), part.len())?;
    let mut runs = part.iter().rev();
    for (offset, &dim) in offsets.into_iter().zip(whole).rev() {
        match runs.next() {
            Some(run) => {
                ensure!(
                    ir,
                    op,
                    run.scalable == dim.scalable,
                    "mixes fixed and scalable dimensions"
                );
                verify_run(ir, *op, offset, run.size as i64, dim)?;
            }
            None => verify_run(ir, *op, offset, 1, fixed(dim.size))?,
        }
    }
    verify_same_element(ir, *op)
}
