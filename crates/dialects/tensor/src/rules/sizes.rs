//! Sizes: asking for them, casting them, and moving constant ones into types.

use gyre_arith::same_type;
use gyre_ir_core::types::Shape;
use gyre_ir_core::{Builder, DeclaredOp, Ir, Op, Registry, Value};
use gyre_rewrite_driver::{Folded, Rules};
use gyre_shapes::{Mixed, is_as_known, known_rank, may_all_agree, most_known, shape_of, size_of};

use super::with_shape;
use crate::*;

pub(super) fn register(r: &mut Registry) {
    r.fold(known_size).fold(|ir, op: Rank| known_rank(ir, op.tensor(ir)));
    r.fold(same_type::<Cast>).fold(same_type::<Bitcast>).fold(no_padding);
    r.canonicalize(size_of_origin).canonicalize(cast_twice).canonicalize(bitcast_twice);
    r.canonicalize(extract_uncast).canonicalize(cast_empty).canonicalize(constant_padding);
    r.canonicalize(constant_sizes::<Empty>).canonicalize(constant_sizes::<Generate>);
    r.canonicalize(constant_sizes::<Splat>);
}

/// The operands of an [`Empty`], a [`Generate`] or a [`Splat`] that are its dynamic sizes.
fn dynamic_sizes(ir: &Ir, op: Op) -> Option<&[Value]> {
    match op.get::<Splat>(ir) {
        Some(splat) => Some(splat.sizes(ir)),
        None => (op.is::<Empty>(ir) || op.is::<Generate>(ir)).then(|| op.operands(ir)),
    }
}

fn known_size(ir: &Ir, op: Dim) -> Option<Folded> {
    size_of(ir, op.tensor(ir), op.index(ir), |shape| {
        let source = op.tensor(ir).defining_op(ir)?;
        if let Some(expand) = source.get::<ExpandShape>(ir) {
            Some(expand.output_shape(ir))
        } else if let Some(extract) = source.get::<ExtractSlice>(ir) {
            let sizes = extract.slice().bounds(ir).sizes;
            Some(extract.slice().kept_dims(ir).into_iter().map(|dim| sizes[dim]).collect())
        } else {
            Some(Mixed::join(shape, dynamic_sizes(ir, source)?))
        }
    })
}

/// A cast has the sizes of its input, and a changed copy those of its destination.
fn size_of_origin(b: &mut Builder, op: Dim) -> Option<()> {
    let tensor = op.tensor(b);
    let source = tensor.defining_op(b)?;
    let origin = match source.get::<Cast>(b) {
        Some(cast) => cast.input(b),
        None => source.tied_results(b).find(|&(_, result)| result == tensor)?.0,
    };
    if origin.ty(b).shape(b).is_some_and(|shape| shape.is_empty()) {
        return None;
    }
    b.set_operand(*op, 0, origin);
    Some(())
}

/// cast(cast(x)) = cast(x), unless only the middle type states some size
fn cast_twice(b: &mut Builder, op: Cast) -> Option<Value> {
    let (middle, ty) = (op.input(b), op.result(b).ty(b));
    let input = middle.defined_by::<Cast>(b)?.input(b);
    let known: Option<Shape> = match (input.ty(b).shape(b), ty.shape(b)) {
        (Some(first), Some(last)) if !may_all_agree(&first, &last) => return None,
        (Some(first), Some(last)) => {
            Some(first.iter().zip(last).map(|(&first, last)| most_known(first, last)).collect())
        }
        (first, last) => first.or(last),
    };
    let stated = middle.ty(b).shape(b);
    let adds_nothing = stated.is_none_or(|it| known.is_some_and(|known| is_as_known(&known, &it)));
    adds_nothing.then(|| Cast::if_needed(b, input, ty))
}

/// bitcast(bitcast(x)) = bitcast(x)
fn bitcast_twice(b: &mut Builder, op: Bitcast) -> Option<()> {
    let input = op.input(b).defined_by::<Bitcast>(b)?.input(b);
    let keeps_shape = input.ty(b).shape(b) == op.input(b).ty(b).shape(b);
    keeps_shape.then(|| b.set_operand(*op, 0, input))
}

/// cast(t)[i] = t[i]
fn extract_uncast(b: &mut Builder, op: Extract) -> Option<()> {
    let input = op.tensor(b).defined_by::<Cast>(b)?.input(b);
    input.ty(b).shape(b)?;
    b.set_operand(*op, 0, input);
    Some(())
}

/// An empty tensor can have the sizes that a cast states from the start.
fn cast_empty(b: &mut Builder, op: Cast) -> Option<Value> {
    let (empty, ty) = (op.input(b).defined_by::<Empty>(b)?, op.result(b).ty(b));
    let (from, to) = (shape_of(b, op.input(b)), ty.shape(b)?);
    if !is_as_known(&to, &from) {
        return None;
    }
    let sizes = Mixed::join(&from, empty.sizes(b)).into_iter().zip(to);
    let left = sizes.filter(|(_, stated)| stated.as_static().is_none());
    let left = Vec::from_iter(left.filter_map(|(size, _)| size.as_dynamic()));
    Some(Empty::build(b, &left, ty))
}

/// Constant sizes belong in the type.
fn constant_sizes<V: DeclaredOp>(b: &mut Builder, op: V) -> Option<Value> {
    let (op, result) = (op.op(), op.op().result(b));
    let (old_shape, old_sizes) = (shape_of(b, result), dynamic_sizes(b, op)?);
    let (shape, sizes) =
        Mixed::split(&Mixed::all_simplified(b, &Mixed::join(&old_shape, old_sizes)));
    if shape == old_shape {
        return None;
    }
    let others = &op.operands(b)[..op.operands(b).len() - old_sizes.len()];
    let (operands, ty) = ([others, &sizes].concat(), with_shape(b, result, shape)?);
    let new = b.rebuild_with(op, &operands, &[ty]).result(b);
    Some(Cast::if_needed(b, new, result.ty(b)))
}

/// pad(x, 0, 0) = x
fn no_padding(ir: &Ir, op: Pad) -> Option<Value> {
    let mut amounts = op.low_padding(ir).into_iter().chain(op.high_padding(ir));
    let adds_nothing = amounts.all(|amount| amount == Mixed::Static(0)) && !op.nofold(ir);
    Some(op.input(ir)).filter(|input| adds_nothing && input.ty(ir) == op.padded(ir).ty(ir))
}

/// Constant amounts, and the sizes that a cast hides, belong in the type.
fn constant_padding(b: &mut Builder, op: Pad) -> Option<Value> {
    let input = Cast::sharper_input(b, op.input(b)).unwrap_or(op.input(b));
    let (static_low, low) = Mixed::split(&Mixed::all_simplified(b, &op.low_padding(b)));
    let (static_high, high) = Mixed::split(&Mixed::all_simplified(b, &op.high_padding(b)));
    let is_unchanged = input == op.input(b) && low == op.low(b) && high == op.high(b);
    let (result, stated) = (op.padded(b), shape_of(b, op.padded(b)));
    let found = padded_shape(&shape_of(b, input), &static_low, &static_high);
    let is_negative = found.iter().any(|size| size.as_static().is_some_and(i64::is_negative));
    if is_unchanged || is_negative || !may_all_agree(&found, &stated) {
        return None;
    }
    let shape =
        found.iter().zip(stated).map(|(&found, stated)| most_known(found, stated)).collect();
    let ty = with_shape(b, result, shape)?;
    let new: Pad = b.rebuild(*op, &[ty]).get(b)?;
    b.set_operand(*new, 0, input);
    b.set_operand_group(*new, 1, &low);
    b.set_operand_group(*new, 2, &high);
    new.set_static_low(b, static_low);
    new.set_static_high(b, static_high);
    Some(Cast::if_needed(b, new.padded(b), result.ty(b)))
}
