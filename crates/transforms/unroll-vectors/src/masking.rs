//! `vector.mask`. An access takes the mask as its own, and an accumulation selects by it.

use gyre_arith::{AndI, Select};
use gyre_dialect_conversion::{Outcome, require};
use gyre_ir_core::types::VectorType;
use gyre_ir_core::{Builder, Cloner, Op, OpView, Type, Value};
use gyre_vector::*;

use crate::pieces::Rewriter;
use crate::reduce::accumulate;

pub(crate) fn mask(rewriter: &mut Rewriter, op: Op) -> Outcome {
    let op = Mask::assume(op);
    let mut results = op.yielded(rewriter).to_vec();
    if let Some(masked) = op.masked_op(rewriter) {
        if Accumulation::of(rewriter, masked).is_some() {
            let pieces = accumulate(rewriter, masked)?;
            rewriter.replace_op_with_many(*op, [pieces]);
            return Ok(());
        }
        let mask = op.mask(rewriter);
        results = access_with_mask(rewriter, masked, mask)?.results(rewriter).collect();
    }
    if let Some(fallback) = op.fallback(rewriter) {
        let condition = along_result(rewriter, op);
        results = vec![Select::build(rewriter, condition, results[0], fallback)];
    }
    rewriter.replace_on_commit(*op, &results);
    Ok(())
}

/// A copy of a transfer or a gather that touches only what a further mask allows.
fn access_with_mask(b: &mut Builder, op: Op, mask: Value) -> Outcome<Op> {
    // A transfer has its mask as its last group of operands, and a gather has it in the same place.
    const GROUP: usize = 3;
    let is_of_scalars = |&ty: &Type| ty.element(b).is_none_or(|it| !it.is::<VectorType>(b));
    require!(op.operand_types(b).all(|ty| is_of_scalars(&ty)), "masks elements that are vectors");
    let own = op.operand_group(b, GROUP).first().copied();
    let mask = own.map_or(mask, |own| AndI::build(b, own, mask));
    let at = b.at;
    let copy = Cloner::within().clone_op(b, op, at);
    b.set_operand_group(copy, GROUP, &[mask]);
    Ok(copy)
}

/// The mask in the shape of the result, which may repeat it and have its dimensions in any order.
fn along_result(b: &mut Builder, op: Mask) -> Value {
    let dims = vector_type(b, op.result(b)).dims.clone();
    let own = op.result_dims(b);
    let mut order = Vec::from_iter((0..dims.len()).filter(|dim| !own.contains(dim)));
    order.extend(own);
    let repeated =
        VectorType { dims: order.iter().map(|&dim| dims[dim]).collect(), element: Type::I1 };
    let [repeated, wanted] = [repeated, VectorType { dims, element: Type::I1 }].map(|it| b.ty(it));
    let mask = op.mask(b);
    let mask = Broadcast::build(b, mask, repeated);
    let mut permutation = vec![0; order.len()];
    for (from, to) in (0..).zip(order) {
        permutation[to] = from;
    }
    Transpose::build(b, mask, permutation, wanted)
}
