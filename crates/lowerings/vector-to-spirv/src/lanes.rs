//! Making vectors, and moving their lanes. A vector of one lane is a scalar by now.

use gyre_ir_core::{Op, Type, Value};
use gyre_spirv_conversion::{Outcome, Rewriter, constants, require};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types::lanes;
use gyre_unroll_vectors::origins;
use gyre_vector::{
    Extract, ExtractOperands, Insert, InsertOperands, InsertStridedSlice, Step, StepOperands,
};

fn lane_count(rewriter: &Rewriter, value: Value) -> usize {
    lanes(rewriter, value.ty(rewriter)) as usize
}

pub(crate) fn rearrange(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome {
    let origins = origins(rewriter, op)?;
    let ty = rewriter.converted_type_of(op.result(rewriter))?;
    if op.is::<Insert>(rewriter) || op.is::<InsertStridedSlice>(rewriter) {
        let updated = insert(rewriter, new[0], new[1], &origins);
        rewriter.replace_on_commit(op, &[updated]);
        return Ok(());
    }
    let sources = if op.is::<Extract>(rewriter) { &new[..1] } else { new };
    let results = op.results(rewriter).zip(origins.chunks(lanes(rewriter, ty) as usize));
    let is_alone = results.len() == 1;
    let picked = Vec::from_iter(results.map(|(result, own)| {
        (is_alone || result.is_used(rewriter)).then(|| pick(rewriter, sources, own, ty))
    }));
    rewriter.replace_op_with_many(op, picked.iter().map(Option::as_slice));
    Ok(())
}

fn insert(rewriter: &mut Rewriter, part: Value, whole: Value, origins: &[usize]) -> Value {
    let inserted = lane_count(rewriter, part);
    let all = lane_count(rewriter, whole);
    if inserted == all {
        return part;
    } else if inserted == 1 {
        let place = origins.iter().position(|&origin| origin == 0).expect("the lane is somewhere");
        return CompositeInsert::build(rewriter, part, whole, [place as i32][..].into());
    }
    let swapped = Vec::from_iter(origins.iter().map(|origin| (origin + all) % (all + inserted)));
    pick(rewriter, &[whole, part], &swapped, whole.ty(rewriter))
}

/// The value of a type that has some of the lanes of `sources`, numbered through all of them.
fn pick(rewriter: &mut Rewriter, sources: &[Value], wanted: &[usize], ty: Type) -> Value {
    let first = sources[0];
    let last = sources[sources.len() - 1];
    if first.ty(rewriter) == ty && wanted.iter().copied().eq(0..wanted.len()) {
        return first;
    }
    if wanted.len() > 1 && sources.iter().all(|&source| lane_count(rewriter, source) > 1) {
        let components = wanted.iter().map(|&lane| lane as i32).collect();
        return VectorShuffle::build(rewriter, first, last, components, ty);
    }
    match &Vec::from_iter(wanted.iter().map(|&number| lane(rewriter, sources, number)))[..] {
        &[only] => only,
        several => CompositeConstruct::build(rewriter, several, ty),
    }
}

fn lane(rewriter: &mut Rewriter, sources: &[Value], mut number: usize) -> Value {
    for &source in sources {
        match lane_count(rewriter, source) {
            count if number >= count => number -= count,
            1 => return source,
            _ => return CompositeExtract::at(rewriter, source, &[number as i32]),
        }
    }
    unreachable!("each origin is a lane of an operand")
}

/// An index out of bounds only gives poison in the source, but is undefined behaviour in SPIR-V.
fn in_bounds(rewriter: &mut Rewriter, vector: Value, indices: &[Value]) -> Option<Value> {
    let count = Some(lane_count(rewriter, vector)).filter(|&count| count > 1)?;
    let index = *indices.first()?;
    let ty = rewriter.converter().index_type();
    let last = constants::integer(rewriter, ty, count as i64 - 1);
    if count.is_power_of_two() {
        return Some(BitwiseAnd::build(rewriter, index, last));
    }
    let is_inside = ULessThan::build(rewriter, index, last);
    Some(Select::build(rewriter, is_inside, index, last))
}

pub(crate) fn extract_dynamic(
    rewriter: &mut Rewriter,
    _: Extract,
    new: ExtractOperands,
) -> Outcome<Value> {
    require!(!new.indices.is_empty(), "has a static position");
    let index = in_bounds(rewriter, new.vector, new.indices);
    Ok(index.map_or(new.vector, |index| VectorExtractDynamic::build(rewriter, new.vector, index)))
}

pub(crate) fn insert_dynamic(
    rewriter: &mut Rewriter,
    _: Insert,
    new: InsertOperands,
) -> Outcome<Value> {
    require!(!new.indices.is_empty(), "has a static position");
    Ok(match in_bounds(rewriter, new.vector, new.indices) {
        Some(index) => VectorInsertDynamic::build(rewriter, new.vector, new.value, index),
        None => new.value,
    })
}

pub(crate) fn step(rewriter: &mut Rewriter, op: Step, _: StepOperands) -> Outcome<Value> {
    let ty = rewriter.converted_type_of(op.result(rewriter))?;
    let numbers = Vec::from_iter(0..lanes(rewriter, ty) as usize);
    let element = ty.scalar(rewriter);
    let each = numbers.iter().map(|&number| constants::integer(rewriter, element, number as i64));
    let constants = Vec::from_iter(each);
    Ok(pick(rewriter, &constants, &numbers, ty))
}
