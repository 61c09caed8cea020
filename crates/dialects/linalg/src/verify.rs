//! The checks that all structured ops share.

use gyre_ir_core::types::constraints::{Constraint, is_memref};
use gyre_ir_core::types::{MemRefType, TensorType, UnrankedMemRefType, UnrankedTensorType};
use gyre_ir_core::verify::same_types;
use gyre_ir_core::{Ir, Op, Result, Type, Value, ensure};

use crate::syntax::implied_body;
use crate::{Fill, Structured, element_type, loop_sizes};

pub(crate) const ARRAY: Constraint = Constraint::new("a ranked tensor or memref", |cx, ty| {
    ty.is::<TensorType>(cx) || ty.is::<MemRefType>(cx)
});

pub(crate) fn verify_one_kind_of_array(ir: &Ir, op: Op) -> Result {
    let has_tensor = op.operand_types(ir).any(|ty| ty.is::<TensorType>(ir));
    let has_memref = op.operand_types(ir).any(|ty| is_memref(ir, ty));
    ensure!(ir, op, !(has_tensor && has_memref), "can't mix tensors and memrefs");
    op.verify_tied_results(ir)
}

/// Checks the operands against the maps, and the body's arguments against the operands.
pub(crate) fn verify_structure(ir: &Ir, op: Structured) -> Result {
    let is_unranked = |ty: Type| ty.is::<UnrankedTensorType>(ir) || ty.is::<UnrankedMemRefType>(ir);
    ensure!(ir, op, !op.operand_types(ir).any(is_unranked), "needs operands of known rank");
    verify_one_kind_of_array(ir, *op)?;

    let (maps, shapes, loops) = (op.indexing_maps(ir), op.operand_shapes(ir), op.loop_count(ir));
    let (found, wanted) = (maps.len(), shapes.len());
    ensure!(ir, op, found == wanted, "needs {wanted} maps, one for each operand, not {found}");
    for (operand, (map, shape)) in maps.iter().zip(&shapes).enumerate() {
        let fits = map.dims as usize == loops && map.symbols == 0;
        ensure!(ir, op, fits, "needs map {operand} to take {loops} loops and no symbols");
        let (found, wanted) = (shape.len(), map.results.len());
        ensure!(ir, op, found == wanted, "needs operand {operand} of rank {wanted}, not {found}");
    }
    ensure!(ir, op, loops == 0 || !maps.is_empty(), "has no operand to give the size of a loop");
    loop_sizes(&maps, &shapes).map_err(|cause| op.error(ir, cause))?;

    let body = op.regions(ir)[0].entry(ir).ok_or_else(|| op.error(ir, "needs a body"))?;
    let elements = op.operand_types(ir).map(|ty| element_type(ir, ty));
    same_types(ir, *op, ("its body's arguments", body.arg_types(ir)), ("its elements", elements))
}

pub(crate) fn verify_named(ir: &Ir, op: Structured) -> Result {
    let (inputs, inits) = (op.inputs(ir), op.inits(ir));
    if let Some(body) = implied_body(ir, op.kind(ir), |slot| op.attr(ir, slot)) {
        body.check_counts(inputs.len(), inits.len()).map_err(|cause| op.error(ir, cause))?;
    }
    if op.is::<Fill>(ir) {
        let element = element_type(ir, inits[0].ty(ir));
        ensure!(ir, op, inputs[0].ty(ir) == element, "needs a scalar of {}", element.display(ir));
    }
    verify_structure(ir, op)
}

pub(crate) fn verify_body(ir: &Ir, op: Structured) -> Result {
    let yielded = op.yielded(ir).iter().map(|value| value.ty(ir));
    let element = |init: &Value| element_type(ir, init.ty(ir));
    let elements = op.inits(ir).iter().map(element);
    same_types(ir, *op, ("what it yields", yielded), ("the elements of its 'outs'", elements))
}
