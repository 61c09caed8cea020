//! Reading and writing several elements of a buffer at once.

use gyre_ir_core::types::constraints::TENSOR;
use gyre_ir_core::types::constraints::{ANY, Constraint, MEMREF, VECTOR, bool_like};
use gyre_ir_core::types::{IntegerType, VectorType};
use gyre_ir_core::{Ir, Op, Result, Type, Value, ensure, ops};
use gyre_memref::Alignment;
use gyre_memref::layout::{has_unit_last_stride, memref_type};
use gyre_shapes::verify_indices;

use crate::types::*;

const OFFSETS: Constraint = Constraint::new("a vector of integers or of index", |cx, ty| {
    let is_integer = |lane: Type| lane == Type::INDEX || lane.is::<IntegerType>(cx);
    !dims_of(cx, ty).is_empty() && is_integer(ty.scalar(cx))
});

ops! {
    /// Reads a box of elements, or one element that is a vector.
    Load = "vector.load"(memref: MEMREF, indices = [Type::INDEX]) -> (result: VECTOR)
        attrs(nontemporal: Option<bool>, alignment: Option<Alignment>)
        .reads_from("memref")
        .reads().format("$memref[$indices] attr-dict : type($memref), type($result)")
        .verify(|ir, op: Load| verify_box(ir, *op, op.memref(ir), op.indices(ir), op.result(ir)));

    /// Writes a box of elements, or one element that is a vector.
    Store = "vector.store"(value: VECTOR, memref: MEMREF, indices = [Type::INDEX])
        attrs(nontemporal: Option<bool>, alignment: Option<Alignment>)
        .writes_to("memref")
        .format("$value, $memref[$indices] attr-dict : type($memref), type($value)")
        .verify(|ir, op: Store| verify_box(ir, *op, op.memref(ir), op.indices(ir), op.value(ir)));

    /// Reads the lanes in which `mask` is true, and takes the others from `fallback`.
    family PartialLoad(
        memref: MEMREF, indices = [Type::INDEX], mask = bool_like(result), fallback = result
    ) -> (result: RANKED)
        attrs(alignment: Option<Alignment>)
        .reads_from("memref")
        .reads().format("$memref[$indices], $mask, $fallback attr-dict \
            : type($memref), type($mask), type($fallback) into type($result)")
        .verify(|ir, op: PartialLoad| {
            verify_lanes(ir, *op, op.memref(ir), op.indices(ir), op.result(ir))
        })
    {
        /// Each lane has its own element.
        MaskedLoad = "vector.maskedload";
        /// The chosen lanes take consecutive elements.
        ExpandLoad = "vector.expandload";
    }

    /// Writes the lanes in which `mask` is true.
    family PartialStore(
        memref: MEMREF, indices = [Type::INDEX], mask = bool_like(value), value: RANKED
    )
        attrs(alignment: Option<Alignment>)
        .writes_to("memref")
        .format("$memref[$indices], $mask, $value attr-dict \
            : type($memref), type($mask), type($value)")
        .verify(|ir, op: PartialStore| {
            verify_lanes(ir, *op, op.memref(ir), op.indices(ir), op.value(ir))
        })
    {
        /// Each lane has its own element.
        MaskedStore = "vector.maskedstore";
        /// The chosen lanes go to consecutive elements.
        CompressStore = "vector.compressstore";
    }

    /// Reads each lane in which `mask` is true at its own offset from `indices`, and takes the
    /// others from `fallback`.
    Gather = "vector.gather"(
        base: ANY, indices = [Type::INDEX],
        offsets: OFFSETS, mask = bool_like(offsets), fallback = result,
    ) -> (result: RANKED)
        attrs(alignment: Option<Alignment>)
        .reads_from("base")
        .reads().verify(verify_gather)
        .format("$base[$indices] [$offsets], $mask, $fallback attr-dict \
            : type($base), type($offsets), type($mask), type($fallback) into type($result)");

    /// Writes each lane in which `mask` is true at its own offset from `indices`. For a tensor,
    /// it gives the changed copy.
    Scatter = "vector.scatter"(
        base: ANY, indices = [Type::INDEX],
        offsets: OFFSETS, mask = bool_like(offsets), value: RANKED,
    ) -> (updated?: TENSOR)
        attrs(alignment: Option<Alignment>)
        .destination("base").writes_to("base")
        .verify(verify_scatter)
        .format("$base[$indices] [$offsets], $mask, $value attr-dict \
            : type($base), type($offsets), type($mask), type($value) (-> type($updated))?");
}

/// Checks an access in which each lane of a vector is one element.
fn verify_lanes(ir: &Ir, op: Op, base: Value, indices: &[Value], vector: Value) -> Result {
    verify_indices(ir, op, base, indices)?;
    let fits = base.ty(ir).element(ir) == vector.ty(ir).element(ir);
    ensure!(ir, op, fits, "needs a vector with the element type of what it accesses");
    Ok(())
}

fn verify_box(ir: &Ir, op: Op, memref: Value, indices: &[Value], vector: Value) -> Result {
    let (buffer, ty) = (memref_type(ir, memref), vector.ty(ir));
    let is_contiguous = lane_count(ir, ty) == Some(1) || has_unit_last_stride(ir, buffer);
    ensure!(ir, op, is_contiguous, "needs a memref whose last stride is one");
    let fits = buffer.shape.len() >= dims_of(ir, ty).len();
    ensure!(ir, op, fits, "needs a memref with at least the rank of its vector");
    if buffer.element.is::<VectorType>(ir) {
        ensure!(ir, op, buffer.element == ty, "needs the vector type that the memref holds");
        return verify_indices(ir, op, memref, indices);
    }
    verify_lanes(ir, op, memref, indices, vector)
}

fn verify_offsets(ir: &Ir, op: Op, offsets: Value, vector: Value) -> Result {
    let fits = vector_type(ir, offsets).dims == vector_type(ir, vector).dims;
    ensure!(ir, op, fits, "needs one offset for each lane");
    Ok(())
}

fn verify_gather(ir: &Ir, op: Gather) -> Result {
    verify_offsets(ir, *op, op.offsets(ir), op.result(ir))?;
    verify_lanes(ir, *op, op.base(ir), op.indices(ir), op.result(ir))
}

fn verify_scatter(ir: &Ir, op: Scatter) -> Result {
    verify_offsets(ir, *op, op.offsets(ir), op.value(ir))?;
    op.verify_tied_results(ir)?;
    verify_lanes(ir, *op, op.base(ir), op.indices(ir), op.value(ir))
}
