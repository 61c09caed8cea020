//! Makes each access name its buffer directly, and an element in it by one index.
//!
//! A GPU has no value that stands for a buffer, so a memref can't be computed or passed around.
//! Its numbers can. Each memref gets a *view* of values of type `index`, which flow where the
//! memref did. The buffers themselves are *roots*: arguments, allocations and globals.
//!
//! Ops of any dialect take part as a [view](gyre_ir_core::Op::view), or as a
//! [`RegionBranch`](gyre_ir_core::interfaces::RegionBranch) that passes memrefs on.

mod access;
mod bounds;
mod bytes;
mod candidates;
mod choice;
mod expand;
mod function;
mod geometry;
mod globals;
mod hoist;
mod kinds;
mod roots;
mod state;
mod target;
mod view;

use gyre_gpu::{AddressSpace, Module};
use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::{Function, Ir, OpKind, Result};
use gyre_memref::{Alloc, Alloca, AllocaScope, CopyElements, Global, layout};
use gyre_passes::Census;
use gyre_rewrite_driver::MAX_GROWTH;

use self::geometry::Geometry;
use self::globals::Globals;
pub use self::hoist::{HOIST_ALLOCATIONS, hoist_allocations};
use self::kinds::{is_query, may_choose};
use self::state::Flattener;
pub use self::target::{AddedExtent, TargetMemory};

/// Removes the views in a module, and every memref that is chosen or carried by control flow.
/// Control flow must be structured, vectors must be unrolled, and only kernels may have buffers as
/// arguments.
///
/// - Attributions become allocations, and those move to the start of their function.
/// - An argument with one dynamic size and no layout has it from `memref.dim`, where that works.
///   For every other dynamic size, offset and stride, the kernel gets one more `index` argument.
/// - `memref.copy` becomes loops.
/// - Bytes with a `memref.view` become the narrowest elements that they are used as.
///
/// # Errors
/// If an allocation has no bound or outlives an iteration, or an op needs a view as a value.
pub fn flatten_buffers(ir: &mut Ir, module: Module, memory: &TargetMemory) -> Result {
    let members = Vec::from_iter(module.body_block(ir).ops(ir));
    let mut globals = Globals::place(ir, &members, memory);
    let mut budget = MAX_GROWTH;
    for function in Vec::from_iter(members.iter().filter_map(|op| op.get::<Function>(ir))) {
        expand::attributions(ir, function, memory);
        expand::copies_and_scopes(ir, function)?;
        Flattener::new(function, memory, &mut globals).run(ir, &mut budget)?;
    }
    globals.mark_copyable(ir);
    Ok(())
}

/// Whether an op of a kind gives [`flatten_buffers`] something to do.
pub fn needs_flattening(kind: OpKind) -> bool {
    let others = [Alloc::KIND, Alloca::KIND, AllocaScope::KIND, CopyElements::KIND, Global::KIND];
    kind.is_view() || is_query(kind) || others.contains(&kind)
}

/// Whether the census of a `gpu.module` shows something for [`flatten_buffers`] to do.
pub fn has_buffers_to_flatten(ir: &Ir, census: &Census) -> bool {
    let members = census.root().regions(ir).iter().flat_map(|region| region.ops(ir));
    census.has_kind(needs_flattening)
        || census.has_kind_with_memref(|kind| may_choose(ir, kind))
        || members.filter_map(|op| op.get(ir)).any(|kernel| has_unplaced_buffers(ir, kernel))
}

/// Whether a kernel has a buffer with dynamic numbers, or an attribution that must be allocated.
fn has_unplaced_buffers(ir: &Ir, kernel: gyre_gpu::Func) -> bool {
    let is_unplaced = |&buffer| {
        let space = layout::memref_type(ir, buffer).memory_space;
        space.and_then(|space| AddressSpace::decode(ir, space)).is_none()
    };
    let inputs = kernel.as_function().signature(ir).inputs.iter();
    inputs.filter_map(|ty| ty.get(ir)).any(|ty| Geometry::dynamic_count(ir, ty) > 0)
        || kernel.workgroup_attributions(ir).iter().any(is_unplaced)
        || !kernel.private_attributions(ir).is_empty()
}
