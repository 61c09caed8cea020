//! The memory that a loop allocates for itself.
//!
//! A kernel can't allocate, so each allocation gets room for its greatest size before the launch.
//! All iterations that one worker runs use the same room.

use std::collections::HashSet;

use gyre_ir_core::interfaces::OperandEffects;
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Builder, Ir, Op, Traits, Type, Value};
use gyre_memref::layout::memref_type;
use gyre_memref::{Alloca, Allocation, Dealloc, MemorySpaceCast, ReinterpretCast, Slice};
use gyre_shapes::Mixed;

use crate::bounds::{Bounds, Counters};
use crate::grid::Worker;
use crate::index::{self, ONE, ZERO, as_static};
use crate::kernel::{Kernel, byte_size, dense};
use crate::loops;
use crate::obstacle::Obstacle;

/// The most private memory of a thread.
const PRIVATE_BYTES: i64 = 4096;

#[derive(Debug)]
pub(crate) struct Temporary {
    pub op: Allocation,
    /// The most elements that it has. The host knows that number.
    pub capacity: Mixed,
    pub element_bytes: i64,
    /// Who has one of its own.
    pub owner: Worker,
}

impl Temporary {
    /// The allocations in a loop. Their `dealloc`s are erased.
    pub(crate) fn find(ir: &mut Ir, scope: Op) -> Result<Vec<Self>, Obstacle> {
        let ops = loops::nested(ir, scope);
        let mut bounds = Bounds::new(scope, Counters::Range);
        let mut found = Vec::new();
        let mut own = HashSet::new();
        for &op in &ops {
            let Some(op) = op.get::<Allocation>(ir) else { continue };
            own.extend(aliases(ir, op)?);
            let ty = memref_type(ir, op.memref(ir));
            let element_bytes = byte_size(ir, ty.element).filter(|_| ty.layout.is_none());
            let element_bytes =
                element_bytes.ok_or_else(|| Obstacle::of_type(ir, op.memref(ir).ty(ir)))?;
            let mut capacity = ONE;
            for size in sizes(ir, op) {
                let most = bounds.of(ir, size).ok_or(Obstacle::UnboundedTemporary)?;
                let b = &mut ir.builder_before(scope);
                let most = index::max(b, most, ONE);
                capacity = index::mul(b, capacity, most);
            }
            found.push(Self { op, capacity, element_bytes, owner: Worker::Thread });
        }
        for op in ops {
            match op.get::<Dealloc>(ir) {
                Some(dealloc) if own.contains(&dealloc.memref(ir)) => ir.erase_op(op),
                Some(_) => return Err(Obstacle::FreesOuterBuffer),
                None => {}
            }
        }
        Ok(found)
    }

    /// Moves those that are small enough into private and workgroup memory, and returns the others.
    pub(crate) fn place_small(ir: &mut Ir, kernel: &mut Kernel, all: Vec<Self>) -> Vec<Self> {
        let mut private_bytes = PRIVATE_BYTES;
        let mut large = Vec::new();
        for temporary in all {
            let capacity = as_static(temporary.capacity).unwrap_or(i64::MAX);
            let bytes = capacity.saturating_mul(temporary.element_bytes);
            let ty = memref_type(ir, temporary.op.memref(ir)).clone();
            let is_static = temporary.op.dynamic_sizes(ir).is_empty();
            let shape = if is_static { &ty.shape[..] } else { &[Extent::Static(capacity)] };
            let room = match temporary.owner {
                Worker::Block if bytes <= kernel.free_bytes => kernel.share(ir, shape, ty.element),
                Worker::Thread if bytes <= private_bytes => {
                    private_bytes -= bytes;
                    let private = ir.ty(dense(shape, ty.element));
                    let (start, loc) = (kernel.start(ir), temporary.op.loc(ir));
                    Alloca::build(&mut ir.builder(start, loc), &[], &[], private)
                }
                _ => {
                    large.push(temporary);
                    continue;
                }
            };
            temporary.move_into(ir, room, &ty);
        }
        large
    }

    fn move_into(&self, ir: &mut Ir, mut room: Value, ty: &MemRefType) {
        let b = &mut ir.builder_before(*self.op);
        let memory_space = memref_type(b, room).memory_space;
        if !self.op.dynamic_sizes(b).is_empty() {
            let shaped = b.ty(MemRefType { memory_space, ..ty.clone() });
            room = self.view_in(b, room, ZERO, shaped);
        }
        if memory_space != ty.memory_space {
            let wanted = b.ty(ty.clone());
            room = MemorySpaceCast::build(b, room, wanted);
        }
        ir.replace_op(*self.op, &[room]);
    }

    /// A dense view of its sizes, at an offset in some buffer.
    pub(crate) fn view_in(&self, b: &mut Builder, buffer: Value, offset: Mixed, ty: Type) -> Value {
        let sizes = sizes(b, self.op);
        let mut strides = vec![ONE; sizes.len()];
        for dim in (1..sizes.len()).rev() {
            strides[dim - 1] = index::mul(b, strides[dim], sizes[dim]);
        }
        let bounds = gyre_memref::Bounds { offsets: vec![offset], sizes, strides };
        Slice::with_bounds(b, ReinterpretCast::KIND, buffer, &bounds, ty).result(b)
    }
}

fn sizes(ir: &Ir, op: Allocation) -> Vec<Mixed> {
    Mixed::join(&memref_type(ir, op.memref(ir)).shape, op.dynamic_sizes(ir))
}

/// An allocation and all values that may refer to it, unless one outlives an iteration of a loop
/// around it.
pub(crate) fn aliases(ir: &Ir, allocation: Allocation) -> Result<Vec<Value>, Obstacle> {
    let mut found = vec![allocation.memref(ir)];
    let mut seen = HashSet::<Value>::from_iter(found.clone());
    let mut visited = 0;
    while let Some(&alias) = found.get(visited) {
        visited += 1;
        for operand in alias.uses(ir).filter(|it| it.effects(ir).contains(OperandEffects::CAPTURE))
        {
            let passed_to = receivers(ir, allocation, operand.user(ir), alias);
            let passed_to = passed_to.ok_or(Obstacle::EscapingTemporary)?;
            found.extend(passed_to.into_iter().filter(|&value| seen.insert(value)));
        }
    }
    Ok(found)
}

/// The values that an op makes of an alias.
fn receivers(ir: &Ir, allocation: Allocation, user: Op, alias: Value) -> Option<Vec<Value>> {
    let is_terminator = user.has(ir, Traits::TERMINATOR);
    if !is_terminator && user.regions(ir).is_empty() {
        return Some(user.results(ir).filter(|result| is_memref(ir, result.ty(ir))).collect());
    }
    let branch = if is_terminator { user.parent(ir)? } else { user };
    let repeats_it =
        loops::is_loop(ir, branch) && loops::is_inside(ir, allocation.memref(ir), branch);
    if repeats_it || !user.edges(ir).is_empty() {
        return None;
    }
    let flows = branch.region_flows(ir)?.into_iter();
    Some(flows.filter(|flow| flow.from == alias).map(|flow| flow.to).collect())
}
