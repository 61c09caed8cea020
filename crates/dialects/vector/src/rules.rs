//! The folds and canonicalization patterns of `vector`.

use gyre_arith::same_type;
use gyre_ir_core::types::{Extent, Shape, VectorType};
use gyre_ir_core::{Attr, Builder, Ir, OpView, Registry, Value};
use gyre_rewrite_driver::{Folded, Rules, lanes};
use gyre_shapes::Mixed;
use gyre_ub::{Poison, PoisonAttr};

use crate::types::lane_count;
use crate::*;

pub(crate) fn register(r: &mut Registry) {
    r.fold(same_type::<Broadcast>).fold(same_type::<Cast>).fold(same_type::<ExtractStridedSlice>);
    r.fold(same_type::<InsertStridedSlice>);
    r.fold(|ir, op: Extract| same_type(ir, op).filter(|_| op.static_position(ir).is_empty()));
    r.fold(same_type::<Insert>);
    r.fold(|ir, op: Transpose| same_type(ir, op).filter(|_| op.permutation(ir).is_sorted()));
    r.fold(|ir, op: Extract| at_poison_index(ir, &op.static_position(ir)));
    r.fold(|ir, op: Insert| at_poison_index(ir, &op.static_position(ir)));
    r.fold(extract_uniform).fold(extract_inserted).fold(extract_listed);
    r.fold(repeat::<Broadcast>).fold(repeat::<ShapeCast>).fold(repeat::<Transpose>);
    r.fold(cast_back).fold(shuffle_nothing).fold(elements_again).fold(vector_again);
    r.fold(constant_elements);

    r.canonicalize(static_extract).canonicalize(static_insert).canonicalize(same_elements);
}

fn at_poison_index(ir: &Ir, position: &[Extent]) -> Option<Attr> {
    position.contains(&Extent::Static(POISON_INDEX)).then(|| ir.attr(PoisonAttr))
}

/// The lanes of a uniform constant, or of poison, are the same in any shape.
fn repeat<V: OpView>(ir: &Ir, op: V) -> Option<Attr> {
    let input = op.op().operands(ir)[0];
    match input.defined_by::<Poison>(ir) {
        Some(_) => input.constant(ir),
        None => lanes::splat(ir, op.op().result(ir).ty(ir), lanes::uniform::<u64>(ir, input)?),
    }
}

/// Where all lanes are the same, the position doesn't matter.
fn extract_uniform(ir: &Ir, op: Extract) -> Option<Folded> {
    let scalar = op.vector(ir).defined_by::<Broadcast>(ir).map(|broadcast| broadcast.input(ir));
    match scalar.filter(|x| x.ty(ir) == op.result(ir).ty(ir) && !x.ty(ir).is::<VectorType>(ir)) {
        Some(scalar) => Some(scalar.into()),
        None => repeat(ir, op).map(Folded::from),
    }
}

/// extract(insert(x, _, p), p) = x
fn extract_inserted(ir: &Ir, op: Extract) -> Option<Value> {
    let insert = op.vector(ir).defined_by::<Insert>(ir)?;
    let is_same_place = insert.position(ir) == op.position(ir);
    Some(insert.value(ir)).filter(|x| is_same_place && x.ty(ir) == op.result(ir).ty(ir))
}

/// A lane at a static position of a constant, or of listed elements.
fn extract_listed(ir: &Ir, op: Extract) -> Option<Folded> {
    let (vector, ty) = (op.vector(ir), op.result(ir).ty(ir));
    let lane = || {
        let VectorType { dims, element } = vector_type(ir, vector);
        let position =
            Some(op.static_position(ir)).filter(|all| all.len() == dims.len() && *element == ty)?;
        let mut steps = position.iter().zip(dims);
        steps.try_fold(0, |lane, (at, dim)| {
            Some(lane * dim.size + u64::try_from(at.as_static()?).ok()?)
        })
    };
    match vector.defined_by::<FromElements>(ir) {
        Some(listed) => Some(listed.elements(ir)[lane()? as usize].into()),
        None => {
            let all = vector.constant(ir).filter(|_| lane_count(ir, vector.ty(ir)).is_some())?;
            lanes::splat(ir, ty, lanes::lane::<u64>(ir, all, lane()?)?).map(Folded::from)
        }
    }
}

/// cast(cast(x)) = x, if that has the right type
fn cast_back(ir: &Ir, op: Cast) -> Option<Value> {
    let inner =
        op.input(ir).defined_by::<Cast>(ir).filter(|inner| inner.kind(ir) == op.kind(ir))?;
    Some(inner.input(ir)).filter(|x| x.ty(ir) == op.result(ir).ty(ir))
}

/// A shuffle that takes one operand as it is.
fn shuffle_nothing(ir: &Ir, op: Shuffle) -> Option<Value> {
    let (mask, second) = (op.mask(ir), vector_type(ir, op.lhs(ir)).dims.first()?.size as i64);
    [(op.lhs(ir), 0), (op.rhs(ir), second)].into_iter().find_map(|(operand, first)| {
        let is_in_order = mask.iter().zip(0..).all(|(&index, row)| index - row == first);
        (is_in_order && operand.ty(ir) == op.result(ir).ty(ir)).then_some(operand)
    })
}

/// to_elements(from_elements(xs)) = xs
fn elements_again(ir: &Ir, op: ToElements) -> Option<Folded> {
    let elements = op.vector(ir).defined_by::<FromElements>(ir)?.elements(ir);
    Some(Folded::Each(elements.iter().copied().map(Folded::from).collect()))
}

/// from_elements(to_elements(v)) = v
fn vector_again(ir: &Ir, op: FromElements) -> Option<Value> {
    let inner = op.elements(ir).first()?.defined_by::<ToElements>(ir)?;
    let is_whole = inner.elements(ir).eq(op.elements(ir).iter().copied());
    Some(inner.vector(ir)).filter(|vector| is_whole && vector.ty(ir) == op.result(ir).ty(ir))
}

fn constant_elements(ir: &Ir, op: FromElements) -> Option<Attr> {
    let bits = op.elements(ir).iter().map(|&element| lanes::uniform::<u64>(ir, element));
    Attr::from_bits(ir, op.result(ir).ty(ir), bits.collect::<Option<Vec<_>>>()?)
}

/// from_elements(x, x, ...) = broadcast(x)
fn same_elements(b: &mut Builder, op: FromElements) -> Option<Value> {
    let (&first, others) = op.elements(b).split_first()?;
    let is_uniform = others.iter().all(|&other| other == first);
    is_uniform.then(|| Broadcast::build(b, first, op.result(b).ty(b)))
}

/// A position with its constant indices made static, if that changes it and they are in bounds.
fn more_static(ir: &Ir, vector: Value, position: &[Mixed]) -> Option<(Shape, Vec<Value>)> {
    let dims = &vector_type(ir, vector).dims;
    let simplify = |(&index, size): (&Mixed, u64)| match index.simplified(ir) {
        Mixed::Static(number) if number < size as i64 => Mixed::Static(number),
        _ => index,
    };
    let simpler =
        Vec::from_iter(position.iter().zip(dims.iter().map(|dim| dim.size)).map(simplify));
    (simpler != position).then(|| Mixed::split(&simpler))
}

fn static_extract(b: &mut Builder, op: Extract) -> Option<Value> {
    op.indices(b).first()?;
    let (position, indices) = more_static(b, op.vector(b), &op.position(b))?;
    Some(Extract::build(b, op.vector(b), &indices, position, op.result(b).ty(b)))
}

fn static_insert(b: &mut Builder, op: Insert) -> Option<Value> {
    op.indices(b).first()?;
    let (position, indices) = more_static(b, op.vector(b), &op.position(b))?;
    Some(Insert::build(b, op.value(b), op.vector(b), &indices, position))
}
