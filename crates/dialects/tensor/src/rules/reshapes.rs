//! Chains of reshapes, and reshapes of what is known.

use std::ops::Range;

use gyre_ir_core::attrs::ElementsAttr;
use gyre_ir_core::types::element_count;
use gyre_ir_core::{Attr, Builder, DeclaredOp, Ir, Op, Registry, Value};
use gyre_rewrite_driver::Rules;
use gyre_shapes::{Mixed, dynamic_count, is_as_known, may_all_agree, merged_size, shape_of};

use crate::*;

pub(super) fn register(r: &mut Registry) {
    any_reshape::<CollapseShape>(r);
    any_reshape::<ExpandShape>(r);
    any_reshape::<Reshape>(r);
    r.fold(|ir, op: CollapseShape| same_rank(ir, *op))
        .fold(|ir, op: ExpandShape| same_rank(ir, *op));
    r.fold(collapse_expansion).fold(expand_collapsed);
    r.canonicalize(collapse_twice).canonicalize(expand_twice).canonicalize(reshape_twice);
    r.canonicalize(collapse_uncast).canonicalize(sharpen_expansion);
}

fn any_reshape<V: DeclaredOp>(r: &mut Registry) {
    r.fold(|ir, op: V| reshaped_constant(ir, op.op())).fold(|ir, op: V| round_trip(ir, op.op()));
    r.canonicalize(|b, op: V| reshaped_scalars(b, op.op()));
}

fn is_reshape(ir: &Ir, op: Op) -> bool {
    op.is::<CollapseShape>(ir) || op.is::<ExpandShape>(ir) || op.is::<Reshape>(ir)
}

fn has_static_shape(ir: &Ir, tensor: Value) -> bool {
    tensor.ty(ir).shape(ir).is_some_and(|shape| element_count(&shape).is_some())
}

fn has_type_of(ir: &Ir, op: Op, tensor: Value) -> bool {
    tensor.ty(ir) == op.result(ir).ty(ir)
}

/// Each group is one dimension.
fn same_rank(ir: &Ir, op: Op) -> Option<Value> {
    Some(op.operands(ir)[0]).filter(|&input| has_type_of(ir, op, input))
}

fn reshaped_constant(ir: &Ir, op: Op) -> Option<Attr> {
    let elements = op.operands(ir)[0].constant(ir)?.get::<ElementsAttr>(ir)?;
    Some(ir.attr(elements.with_type(ir, op.result(ir).ty(ir))?))
}

/// One reshape or two that end in the static shape that they began with change nothing.
fn round_trip(ir: &Ir, op: Op) -> Option<Value> {
    let input = op.operands(ir)[0];
    let inner = input.defining_op(ir).filter(|&inner| is_reshape(ir, inner));
    let mut origins = [input].into_iter().chain(inner.map(|inner| inner.operands(ir)[0]));
    origins.find(|&origin| has_type_of(ir, op, origin) && has_static_shape(ir, origin))
}

/// A splat or a list of elements can be made in any static shape.
fn reshaped_scalars(b: &mut Builder, op: Op) -> Option<Value> {
    let (input, result) = (op.operands(b)[0], op.result(b));
    let source = input.defining_op(b).filter(|_| has_static_shape(b, result))?;
    let ty = result.ty(b);
    if let Some(splat) = source.get::<Splat>(b) {
        let value = splat.value(b);
        return Some(Splat::build(b, value, &[], ty));
    }
    let elements = source.get::<FromElements>(b)?.elements(b).to_vec();
    Some(FromElements::build(b, &elements, ty))
}

/// collapse(expand(x)) = x, by the same groups
fn collapse_expansion(ir: &Ir, op: CollapseShape) -> Option<Value> {
    let inner = op.input(ir).defined_by::<ExpandShape>(ir)?;
    let is_inverse = inner.groups(ir) == op.groups(ir);
    Some(inner.input(ir)).filter(|&input| is_inverse && has_type_of(ir, *op, input))
}

/// expand(collapse(x)) = x, by the same groups, if each can be split in only one way
fn expand_collapsed(ir: &Ir, op: ExpandShape) -> Option<Value> {
    let inner = op.input(ir).defined_by::<CollapseShape>(ir)?;
    let shape = shape_of(ir, op.expanded(ir));
    let has_zero = shape.iter().any(|size| size.as_static() == Some(0));
    let is_unique = |group: &Range<usize>| dynamic_count(&shape[group.clone()]) <= 1;
    let is_inverse =
        inner.groups(ir) == op.groups(ir) && !has_zero && op.ranges(ir).iter().all(is_unique);
    Some(inner.input(ir)).filter(|&input| is_inverse && has_type_of(ir, *op, input))
}

/// The groups of the finest dimensions, from the groups of a coarser reshape and of a finer one.
fn compose(coarse: &[Range<usize>], fine: &[Range<usize>]) -> Vec<Range<usize>> {
    coarse.iter().map(|group| fine[group.start].start..fine[group.end - 1].end).collect()
}

/// collapse(collapse(x)) = collapse(x)
fn collapse_twice(b: &mut Builder, op: CollapseShape) -> Option<Value> {
    let inner = op.input(b).defined_by::<CollapseShape>(b)?;
    let (input, groups) = (inner.input(b), compose(&op.ranges(b), &inner.ranges(b)));
    let collapsed = CollapseShape::with_groups(b, input, &groups);
    Some(Cast::if_needed(b, collapsed, op.result(b).ty(b)))
}

/// expand(expand(x)) = expand(x)
fn expand_twice(b: &mut Builder, op: ExpandShape) -> Option<Value> {
    let inner = op.input(b).defined_by::<ExpandShape>(b)?;
    let (input, groups) = (inner.input(b), compose(&inner.ranges(b), &op.ranges(b)));
    let (sizes, static_sizes, ty) = (op.sizes(b).to_vec(), op.static_sizes(b), op.result(b).ty(b));
    Some(ExpandShape::build(b, input, &sizes, listed(&groups), static_sizes, ty))
}

/// reshape(reshape(x), shape) = reshape(x, shape)
fn reshape_twice(b: &mut Builder, op: Reshape) -> Option<()> {
    let input = op.input(b).defined_by::<Reshape>(b)?.input(b);
    // Two static shapes could turn out to disagree.
    let is_safe = has_static_shape(b, op.input(b))
        || !(has_static_shape(b, input) && has_static_shape(b, op.result(b)));
    is_safe.then(|| b.set_operand(*op, 0, input))
}

/// collapse(cast(x)) = cast(collapse(x))
fn collapse_uncast(b: &mut Builder, op: CollapseShape) -> Option<Value> {
    let (input, groups) = (Cast::sharper_input(b, op.input(b))?, op.ranges(b));
    let collapsed = CollapseShape::with_groups(b, input, &groups);
    Some(Cast::if_needed(b, collapsed, op.result(b).ty(b)))
}

/// Constant sizes belong in the types.
fn sharpen_expansion(b: &mut Builder, op: ExpandShape) -> Option<Value> {
    let (groups, sizes) = (op.ranges(b), Mixed::all_simplified(b, &op.output_shape(b)));
    let ((shape, _), old_shape) = (Mixed::split(&sizes), shape_of(b, op.expanded(b)));
    let merged = groups.iter().map(|group| merged_size(&shape[group.clone()])).collect();
    let ty = super::with_shape(b, op.input(b), merged)?;
    let fits = may_all_agree(&ty.shape(b)?, &shape_of(b, op.input(b)));
    if shape == old_shape || !is_as_known(&shape, &old_shape) || !fits {
        return None;
    }
    let input = Cast::if_needed(b, op.input(b), ty);
    let expanded = ExpandShape::with_sizes(b, input, &groups, &sizes);
    Some(Cast::if_needed(b, expanded, op.result(b).ty(b)))
}
