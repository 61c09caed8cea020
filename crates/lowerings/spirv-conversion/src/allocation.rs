//! The variables that hold a kernel's own buffers.

use gyre_ir_core::Value;
use gyre_ir_core::types::element_count;
use gyre_memref::layout::memref_type;
use gyre_spirv_dialect::enums::{Enum, StorageClass};
use gyre_spirv_dialect::ops::{GlobalVariable, Variable};

use crate::{Buffer, Outcome, Rewriter, add_global, address_of, decline, require};

/// Creates the memory for a memref of a workgroup or of an invocation, and returns the pointer.
///
/// # Errors
/// If the memref has a dynamic size, has no [`Buffer`], or is in memory of the host's.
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
///
/// # Errors
/// If only the host can allocate its kind of memory, or the rewriter is in no module.
pub fn add_variable(rewriter: &mut Rewriter, buffer: &Buffer) -> Outcome<GlobalVariable> {
    let stem = match buffer.storage_class {
        StorageClass::Workgroup => "__workgroup_mem__",
        StorageClass::Private => "__private_mem__",
        other => decline!("asks for {} memory, which only the host can allocate", other.keyword()),
    };
    add_global(rewriter, stem, buffer.pointer_type)
}
