//! Memory that a kernel makes for itself. Its size must be known when compiling.

use gyre_ir_core::types::element_count;
use gyre_ir_core::{Ir, Op, Value};
use gyre_memref::layout::memref_type;
use gyre_memref::{Alloc, Alloca, AllocationOperands, Dealloc, DeallocOperands, GetGlobal};
use gyre_spirv_conversion::{Buffer, Outcome, Rewriter, add_global, address_of, decline, require};
use gyre_spirv_dialect::enums::{Enum, StorageClass};
use gyre_spirv_dialect::ops::{GlobalVariable, Variable};

/// Whether lowering an op adds a variable to the module around it.
pub fn adds_global(ir: &Ir, op: Op) -> bool {
    op.is::<Alloc>(ir) || op.is::<GetGlobal>(ir)
}

/// Creates the memory for a memref of a workgroup or of an invocation, and returns the pointer.
pub fn allocate(rewriter: &mut Rewriter, memref: Value) -> Outcome<Value> {
    require!(element_count(&memref_type(rewriter, memref).shape).is_some(), "has a dynamic size");
    let buffer = Buffer::of(rewriter, memref)?;
    if buffer.storage_class == StorageClass::Function {
        return Ok(Variable::build(rewriter, None, StorageClass::Function, buffer.pointer_type));
    }
    let variable = add_variable(rewriter, &buffer)?;
    Ok(address_of(rewriter, variable))
}

/// Adds the variable for a buffer to the module.
pub(crate) fn add_variable(rewriter: &mut Rewriter, buffer: &Buffer) -> Outcome<GlobalVariable> {
    let stem = match buffer.storage_class {
        StorageClass::Workgroup => "__workgroup_mem__",
        StorageClass::Private => "__private_mem__",
        other => decline!("asks for {} memory, which only the host can allocate", other.keyword()),
    };
    add_global(rewriter, stem, buffer.pointer_type)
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
