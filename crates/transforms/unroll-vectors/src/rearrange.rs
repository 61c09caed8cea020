//! Making vectors, and moving their lanes.

use gyre_arith::{AddI, AndI, CmpI, Constant, IntPredicate, MulI, Select};
use gyre_dialect_conversion::Outcome;
use gyre_ir_core::{Attr, Builder, Op, Value};
use gyre_rewrite_driver::lanes::lane;
use gyre_shapes::Mixed;
use gyre_vector::*;

use crate::origins::origins;
use crate::pieces::{Lane, Rewriter, assemble, lane_count, lanes, piece_types, positions, shape};

pub(crate) fn rearrange(rewriter: &mut Rewriter, op: Op) -> Outcome {
    let origins = origins(rewriter, op)?;
    let mut given = Vec::new();
    for operand in op.operands(rewriter).to_vec() {
        let pieces = rewriter.converted_values(operand)?;
        given.extend(lanes(rewriter, &pieces));
    }
    let moved = Vec::from_iter(origins.into_iter().map(|origin| given[origin]));
    let per_result = moved.chunks(moved.len() / op.results(rewriter).len());
    let ty = op.result(rewriter).ty(rewriter);
    let results = Vec::from_iter(per_result.map(|own| assemble(rewriter, own, ty)));
    rewriter.replace_op_with_many(op, results);
    Ok(())
}

/// For each part of a vector that a position could name, whether it does.
fn is_named(b: &mut Builder, vector: Value, position: &[Mixed]) -> Vec<Value> {
    let sizes = &shape(b, vector.ty(b))[..position.len()];
    let mut number = Constant::index(b, 0);
    for (&index, &size) in position.iter().zip(sizes) {
        let index = match index {
            Mixed::Static(index) => Constant::index(b, index),
            Mixed::Dynamic(index) => index,
        };
        let size = Constant::index(b, size as i64);
        let scaled = MulI::build(b, number, size);
        number = AddI::build(b, scaled, index);
    }
    let is_part = |part: usize| {
        let part = Constant::index(b, part as i64);
        CmpI::build(b, number, part, IntPredicate::Eq)
    };
    (0..sizes.iter().product()).map(is_part).collect()
}

fn select(b: &mut Builder, condition: Value, yes: &[Value], no: &[Value]) -> Vec<Value> {
    yes.iter().zip(no).map(|(&yes, &no)| Select::build(b, condition, yes, no)).collect()
}

pub(crate) fn extract_dynamic(
    b: &mut Builder,
    op: Extract,
    new: ExtractOperands<&[Value]>,
) -> Outcome<Vec<Value>> {
    let ty = op.result(b).ty(b);
    let all = lanes(b, new.vector);
    let mut parts = all.chunks(lane_count(b, ty)).zip(is_named(b, op.vector(b), &op.position(b)));
    let first = assemble(b, parts.next().ok_or("has no lanes")?.0, ty);
    Ok(parts.fold(first, |earlier, (part, is_named)| {
        let part = assemble(b, part, ty);
        select(b, is_named, &part, &earlier)
    }))
}

pub(crate) fn insert_dynamic(
    b: &mut Builder,
    op: Insert,
    new: InsertOperands<&[Value]>,
) -> Outcome<Vec<Value>> {
    let ty = op.value(b).ty(b);
    let all = lanes(b, new.vector);
    let mut updated = Vec::new();
    let is_named = is_named(b, op.vector(b), &op.position(b));
    for (part, is_named) in all.chunks(lane_count(b, ty)).zip(is_named) {
        let part = assemble(b, part, ty);
        let chosen = select(b, is_named, new.value, &part);
        updated.extend(lanes(b, &chosen));
    }
    Ok(assemble(b, &updated, op.result(b).ty(b)))
}

/// The pieces of an op's result, whose lanes have some bits.
fn constants(b: &mut Builder, op: Op, bits: &[u64]) -> Outcome<Vec<Value>> {
    let types = piece_types(b, op.result(b).ty(b));
    let mut bits = bits.iter().copied();
    let piece = |ty| {
        let value = Attr::from_bits(b, ty, bits.by_ref().take(lane_count(b, ty)));
        Ok(Constant::build(b, value.ok_or("has lanes that are no numbers")?))
    };
    types.into_iter().map(piece).collect()
}

pub(crate) fn constant(
    b: &mut Builder,
    op: Constant,
    _: gyre_arith::ConstantOperands<&[Value]>,
) -> Outcome<Vec<Value>> {
    let value = op.value(b);
    let count = lane_count(b, op.result(b).ty(b)) as u64;
    let bits: Option<Vec<u64>> = (0..count).map(|index| lane(b, value, index)).collect();
    constants(b, *op, &bits.ok_or("is no dense list of numbers of up to 64 bits")?)
}

pub(crate) fn step(b: &mut Builder, op: Step, _: StepOperands<&[Value]>) -> Outcome<Vec<Value>> {
    constants(b, *op, &Vec::from_iter(0..lane_count(b, op.result(b).ty(b)) as u64))
}

/// A mask without dimensions has a size all the same.
fn mask_shape(b: &Builder, op: Op) -> Vec<usize> {
    Some(shape(b, op.result(b).ty(b))).filter(|shape| !shape.is_empty()).unwrap_or(vec![1])
}

pub(crate) fn constant_mask(
    b: &mut Builder,
    op: ConstantMask,
    _: ConstantMaskOperands<&[Value]>,
) -> Outcome<Vec<Value>> {
    let sizes = op.sizes(b);
    let shape = mask_shape(b, *op);
    let is_inside = |at: Vec<usize>| at.iter().zip(&sizes).all(|(&at, &size)| (at as i64) < size);
    constants(b, *op, &Vec::from_iter(positions(&shape).map(is_inside).map(u64::from)))
}

pub(crate) fn create_mask(
    b: &mut Builder,
    op: CreateMask,
    _: CreateMaskOperands<&[Value]>,
) -> Outcome<Vec<Value>> {
    let mut mask = vec![Constant::bool(b, true)];
    for (count, size) in mask_shape(b, *op).into_iter().zip(op.sizes(b).to_vec()) {
        let along = Vec::from_iter((0..count).map(|index| {
            let index = Constant::index(b, index as i64);
            CmpI::build(b, index, size, IntPredicate::Slt)
        }));
        let pairs = mask.iter().flat_map(|&outer| along.iter().map(move |&inner| (outer, inner)));
        mask = pairs.map(|(outer, inner)| AndI::build(b, inner, outer)).collect();
    }
    Ok(assemble(b, &Vec::from_iter(mask.into_iter().map(Lane::Scalar)), op.result(b).ty(b)))
}
