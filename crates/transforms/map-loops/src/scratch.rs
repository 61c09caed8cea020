//! Large temporaries, as slices of buffers that the host allocates: one for each type of element.

use std::collections::HashSet;

use gyre_arith::Select;
use gyre_ir_core::attrs::StridedLayout;
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Builder, InsertPoint, Ir, Op, OpKind, Type, Value};
use gyre_memref::layout::{memref_type, strides};
use gyre_memref::{Alloc, Cast, CollapseShape, Dealloc, ExpandShape, SubView, Transpose};
use gyre_shapes::Mixed::{self, Static};

use crate::grid::{Grid, Worker};
use crate::index::{self, ONE, ZERO};
use crate::kernel::{Kernel, dense};
use crate::loops;
use crate::obstacle::Obstacle;
use crate::temporaries::{Temporary, aliases};

/// About so much scratch memory is used. Fewer blocks then run more iterations each.
const BUDGET_BYTES: i64 = 32 << 20;

/// The ops whose result starts at the same element if their memref moves in its buffer.
const RELATIVE_VIEWS: &[OpKind] =
    &[SubView::KIND, Cast::KIND, Transpose::KIND, CollapseShape::KIND, ExpandShape::KIND];

/// How many blocks can have their slices at once.
pub(crate) fn most_blocks(b: &mut Builder, all: &[Temporary], kernel: &Kernel) -> Mixed {
    let mut bytes = ZERO;
    for temporary in all {
        let copies = if temporary.owner == Worker::Thread { kernel.threads() } else { 1 };
        bytes =
            index::mul_add(b, temporary.capacity, Static(copies * temporary.element_bytes), bytes);
    }
    index::ceil_div(b, Static(BUDGET_BYTES), bytes)
}

/// Gives each worker a slice for each temporary, for as long as a launch runs.
pub(crate) fn allocate(
    ir: &mut Ir,
    all: &[Temporary],
    kernel: &Kernel,
    grid: &Grid,
) -> Result<(), Obstacle> {
    let element_of = |ir: &Ir, it: &Temporary| memref_type(ir, it.op.memref(ir)).element;
    let mut elements = Vec::from_iter(all.iter().map(|it| element_of(ir, it)));
    let mut seen = HashSet::new();
    elements.retain(|&element| seen.insert(element));
    let groups = Vec::from_iter(elements.into_iter().map(|element| {
        (element, Vec::from_iter(all.iter().filter(|it| element_of(ir, it) == element)))
    }));
    forget_offsets(ir, all)?;

    for (element, members) in groups {
        let b = &mut ir.builder_before(*kernel.launch);
        let mut starts = Vec::new();
        let mut length = ZERO;
        for member in &members {
            let slices =
                if member.owner == Worker::Thread { grid.busy_threads } else { grid.blocks };
            starts.push(length);
            length = index::mul_add(b, slices, member.capacity, length);
        }
        let buffer = allocate_row(b, length, element);
        b.at = InsertPoint::after(b, *kernel.launch);
        Dealloc::create(b, buffer);

        for (member, start) in members.into_iter().zip(starts) {
            let b = &mut ir.builder_before(*member.op);
            let slice = match member.owner {
                Worker::Thread => kernel.global_number(b),
                Worker::Block => kernel.block_number(b),
            };
            let offset = index::mul_add(b, slice, member.capacity, start);
            let ty = member.op.memref(b).ty(b);
            let view = member.view_in(b, buffer, offset, ty);
            ir.replace_op(*member.op, &[view]);
        }
    }
    Ok(())
}

/// A buffer of the host with at least so many elements. Vulkan can't bind an empty one.
pub(crate) fn allocate_row(b: &mut Builder, length: Mixed, element: Type) -> Value {
    let length = index::max(b, length, ONE);
    let ty = b.ty(dense(&[length.extent()], element));
    Alloc::build(b, length.as_dynamic().as_slice(), &[], ty)
}

/// Gives the temporaries and their views the types of slices, which start anywhere in a buffer.
fn forget_offsets(ir: &mut Ir, all: &[Temporary]) -> Result<(), Obstacle> {
    let mut owners = Vec::new();
    for temporary in all {
        for alias in aliases(ir, temporary.op)? {
            let ty = memref_type(ir, alias).clone();
            let layout = strides(ir, &ty).ok_or(Obstacle::ReinterpretedTemporary)?;
            let layout = Some(ir.attr(StridedLayout { offset: Extent::Dynamic, ..layout }));
            ir.set_type(alias, ir.ty(MemRefType { layout, memory_space: None, ..ty }));
            owners.extend(loops::owner(ir, alias).filter(|&owner| owner != *temporary.op));
        }
    }
    let mut seen = HashSet::new();
    for owner in owners.into_iter().filter(|&owner| seen.insert(owner)) {
        if !takes_slices(ir, owner) {
            return Err(Obstacle::ReinterpretedTemporary);
        }
        if let Some(collapse) = owner.get::<CollapseShape>(ir) {
            restate_strides(ir, collapse);
        }
    }
    Ok(())
}

/// A slice can't be mixed with other memory, whose type it no longer has.
fn takes_slices(ir: &Ir, op: Op) -> bool {
    if let Some(flows) = op.region_flows(ir) {
        return flows.iter().all(|flow| flow.from.ty(ir) == flow.to.ty(ir));
    }
    match op.get::<Select>(ir) {
        Some(choice) => choice.true_value(ir).ty(ir) == choice.false_value(ir).ty(ir),
        None => RELATIVE_VIEWS.contains(&op.kind(ir)),
    }
}

/// With a layout, dimensions that end in a dynamic one collapse to a dynamic stride. A cast gives
/// the users the stride that they have had.
fn restate_strides(ir: &mut Ir, op: CollapseShape) {
    let (result, shape) = (op.result(ir), &memref_type(ir, op.input(ir)).shape);
    let ty = memref_type(ir, result).clone();
    let mut layout = strides(ir, &ty).expect("a slice has strides");
    for (stride, group) in layout.strides.iter_mut().zip(op.groups(ir)) {
        let mut inner = group[1..].iter().rev().map(|&dim| shape[dim as usize]);
        if inner.find(|&size| size != Extent::Static(1)) == Some(Extent::Dynamic) {
            *stride = Extent::Dynamic;
        }
    }
    let (known, stated) =
        (result.ty(ir), ir.ty(MemRefType { layout: Some(ir.attr(layout)), ..ty }));
    if stated != known {
        ir.set_type(result, stated);
        let (after, loc) = (InsertPoint::after(ir, *op), op.loc(ir));
        let cast = Cast::create(&mut ir.builder(after, loc), result, known);
        ir.replace_uses_if(result, cast.result(ir), |ir, operand| operand.user(ir) != *cast);
    }
}
