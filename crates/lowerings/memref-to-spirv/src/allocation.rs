//! Memory that a kernel makes for itself. Its size must be known when compiling.

use gyre_ir_core::{Ir, Op, Value};
use gyre_memref::{Alloc, Alloca, AllocationOperands, Dealloc, DeallocOperands, GetGlobal};
use gyre_spirv_conversion::{Buffer, Outcome, Rewriter, allocate, require};
use gyre_spirv_dialect::enums::{Enum, StorageClass};

/// Whether lowering an op adds a variable to the module around it.
pub fn adds_global(ir: &Ir, op: Op) -> bool {
    op.is::<Alloc>(ir) || op.is::<GetGlobal>(ir)
}

fn require_class(rewriter: &Rewriter, memref: Value, class: StorageClass) -> Outcome {
    let found = Buffer::of(rewriter, memref)?.storage_class;
    require!(found == class, "works on {} memory, not on {}", class.keyword(), found.keyword());
    Ok(())
}

pub(crate) fn alloc(rewriter: &mut Rewriter, op: Alloc, _: AllocationOperands) -> Outcome<Value> {
    require_class(rewriter, op.memref(rewriter), StorageClass::Workgroup)?;
    allocate(rewriter, op.memref(rewriter))
}

pub(crate) fn alloca(rewriter: &mut Rewriter, op: Alloca, _: AllocationOperands) -> Outcome<Value> {
    require_class(rewriter, op.memref(rewriter), StorageClass::Function)?;
    allocate(rewriter, op.memref(rewriter))
}

/// Workgroup memory lives as long as the workgroup.
pub(crate) fn dealloc(
    rewriter: &mut Rewriter,
    op: Dealloc,
    _: DeallocOperands,
) -> Outcome<[Value; 0]> {
    require_class(rewriter, op.memref(rewriter), StorageClass::Workgroup).map(|()| [])
}
