//! The folds and canonicalization patterns of `memref`.

use gyre_arith::same_type;
use gyre_ir_core::attrs::StridedLayout;
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Builder, DeclaredOp, Ir, Op, Registry, Value};
use gyre_rewrite_driver::{Folded, Rules};
use gyre_shapes::{Mixed, known_rank, size_of};

use crate::layout::{memref_type, strides};
use crate::*;

pub(crate) fn register(r: &mut Registry) {
    r.fold(same_type::<Cast>).fold(same_type::<MemorySpaceCast>);
    r.fold(same_type::<CollapseShape>).fold(whole_subview);
    r.fold(same_type::<ExpandShape>).fold(collapse_expansion).fold(align_again);
    r.fold(known_size).fold(|ir, op: Rank| known_rank(ir, op.memref(ir)));

    r.canonicalize(uncast::<Load>).canonicalize(uncast::<Store>).canonicalize(uncast::<AtomicRmw>);
    r.canonicalize(uncast::<Dealloc>).canonicalize(uncast::<Dim>);
    r.canonicalize(cast_twice).canonicalize(reinterpret_origin).canonicalize(copy_nothing);
    r.canonicalize(never_read).canonicalize(constant_sizes).canonicalize(constant_bounds);
}

/// A subview of everything is the input.
fn whole_subview(ir: &Ir, op: SubView) -> Option<Value> {
    let input = same_type(ir, op)?;
    let all = |list: &[Extent], number| list.iter().all(|&each| each == Extent::Static(number));
    let is_whole =
        op.sizes(ir).is_empty() && all(&op.static_offsets(ir), 0) && all(&op.static_strides(ir), 1);
    is_whole.then_some(input)
}

/// collapse(expand(x)) = x, by the same groups
fn collapse_expansion(ir: &Ir, op: CollapseShape) -> Option<Value> {
    let inner = op.input(ir).defined_by::<ExpandShape>(ir)?;
    let is_inverse = inner.groups(ir) == op.groups(ir);
    Some(inner.input(ir)).filter(|x| is_inverse && x.ty(ir) == op.result(ir).ty(ir))
}

/// An alignment is known once it has been assumed.
fn align_again(ir: &Ir, op: AssumeAlignment) -> Option<Value> {
    let inner = op.memref(ir).defined_by::<AssumeAlignment>(ir)?;
    (inner.alignment(ir) >= op.alignment(ir)).then(|| op.memref(ir))
}

fn known_size(ir: &Ir, op: Dim) -> Option<Folded> {
    size_of(ir, op.memref(ir), op.index(ir), |shape| {
        let source = op.memref(ir).defining_op(ir)?;
        if let Some(allocation) = source.get::<Allocation>(ir) {
            Some(Mixed::join(shape, allocation.dynamic_sizes(ir)))
        } else if let Some(view) = source.get::<View>(ir) {
            Some(Mixed::join(shape, view.sizes(ir)))
        } else if let Some(view) = source.get::<SubView>(ir) {
            let sizes = view.bounds(ir).sizes;
            Some(view.kept_dims(ir).into_iter().map(|dim| sizes[dim]).collect())
        } else {
            Some(source.get::<ReinterpretCast>(ir)?.bounds(ir).sizes)
        }
    })
}

/// An op that takes a ranked memref with any sizes and strides doesn't need a cast before it.
fn uncast<V: DeclaredOp>(b: &mut Builder, op: V) -> Option<()> {
    // The value that a store writes comes first, and may be a memref too.
    let position = usize::from(op.op().is::<Store>(b) || op.op().is::<AtomicRmw>(b));
    let cast = op.op().operands(b)[position].defined_by::<Cast>(b)?;
    let (input, rank) = (cast.input(b), |value: Value| Some(value.ty(b).shape(b)?.len()));
    if rank(input)? == 0 && rank(cast.result(b)).is_none() {
        return None;
    }
    b.set_operand(op.op(), position, input);
    Some(())
}

/// cast(cast(x)) = cast(x)
fn cast_twice(b: &mut Builder, op: Cast) -> Option<()> {
    let x = op.input(b).defined_by::<Cast>(b)?.input(b);
    Cast::is_allowed(b, x.ty(b), op.result(b).ty(b)).then(|| b.set_operand(*op, 0, x))
}

/// A reinterpretation looks only at the buffer, which casts and slices keep.
fn reinterpret_origin(b: &mut Builder, op: ReinterpretCast) -> Option<()> {
    let inner = op.input(b).defining_op(b).filter(|op| op.is::<Cast>(b) || op.is::<Slice>(b))?;
    let origin = inner.operands(b)[0];
    b.set_operand(**op, 0, origin);
    Some(())
}

fn copy_nothing(b: &mut Builder, op: CopyElements) -> Option<()> {
    let is_empty = op.source(b).ty(b).shape(b).is_some_and(|all| all.contains(&Extent::Static(0)));
    (is_empty || op.source(b) == op.target(b)).then(|| b.erase_op(*op))
}

/// A buffer that is only written and released is not needed.
fn never_read(b: &mut Builder, op: Allocation) -> Option<()> {
    let buffer = op.memref(b);
    let is_blind = |user: Op| {
        user.is::<Dealloc>(b) || user.get::<Store>(b).is_some_and(|store| store.value(b) != buffer)
    };
    let users = buffer.users(b).map(|user| is_blind(user).then_some(user));
    for unneeded in users.collect::<Option<Vec<_>>>()?.into_iter().chain([*op]) {
        b.erase_op(unneeded);
    }
    Some(())
}

/// Constant sizes belong in the type.
fn constant_sizes(b: &mut Builder, op: Allocation) -> Option<Value> {
    op.dynamic_sizes(b).iter().find_map(|size| size.constant(b))?;
    let old = memref_type(b, op.memref(b)).clone();
    let (shape, sizes) =
        Mixed::split(&Mixed::all_simplified(b, &Mixed::join(&old.shape, op.dynamic_sizes(b))));
    let shape = Some(shape).filter(|shape| *shape != old.shape)?;
    let (ty, symbols) = (b.ty(MemRefType { shape, ..old }), op.symbols(b).to_vec());
    let (new, alignment) =
        (Allocation::create_as(b, op.kind(b), &sizes, &symbols, ty), op.alignment(b));
    new.set_alignment(b, alignment);
    Some(Cast::build(b, new.memref(b), op.memref(b).ty(b)))
}

/// So do the constant bounds of a subview.
fn constant_bounds(b: &mut Builder, op: SubView) -> Option<Value> {
    op.operands(b).iter().find_map(|number| number.constant(b))?;
    let (old, input) = (op.bounds(b), memref_type(b, op.input(b)));
    let bounds =
        Some(old.simplified(b)).filter(|new| *new != old && new.overrun(&input.shape).is_none())?;

    let (whole, kept) = (subview_type(b, input, &bounds)?, op.kept_dims(b));
    let (layout, keep) =
        (strides(b, &whole)?, |all: &[Extent]| kept.iter().map(|&at| all[at]).collect());
    let layout = Some(b.attr(StridedLayout { strides: keep(&layout.strides), ..layout }));
    let ty = b.ty(MemRefType { shape: keep(&whole.shape), layout, ..whole });
    let new = Slice::with_bounds(b, SubView::KIND, op.input(b), &bounds, ty);
    Some(Cast::build(b, new.result(b), op.result(b).ty(b)))
}
