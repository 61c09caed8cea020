//! A memory space can name any storage class, but Vulkan binds only two as buffers.

use gyre_ir_core::{Diagnostic, Effects, Ir, Op, Result, Type};
use gyre_spirv_dialect::enums::StorageClass::{StorageBuffer, Uniform};
use gyre_spirv_dialect::ops::{GlobalVariable, Load, Module};
use gyre_spirv_dialect::types::{self, ArrayType, RuntimeArrayType};

/// The bytes that the elements of an array in a uniform buffer are aligned to.
const UNIFORM_ALIGNMENT: u32 = 16;

/// Checks that a host can bind the variables that the arguments of kernels have become.
///
/// # Errors
/// If one is in memory that is no buffer, or is a uniform buffer that is written or has a layout
/// that those can't have.
pub fn check_bindings(ir: &Ir, module: Module) -> Result {
    let mut has_uniform = false;
    for variable in module.body_block(ir).ops(ir).filter_map(|op| op.get::<GlobalVariable>(ir)) {
        let Some(binding) = variable.binding(ir) else { continue };
        let pointer = variable.pointer_type(ir);
        let class = pointer.storage_class;
        has_uniform |= class == Uniform;
        let rule = match class {
            StorageBuffer => continue,
            Uniform if fits_uniform(ir, pointer.pointee) => continue,
            Uniform => "which needs a static shape and elements of 16 bytes or more",
            _ => "which a host can't bind as a buffer",
        };
        let message = format_args!("the argument at binding {binding} is {class:?} memory, {rule}");
        return Err(Diagnostic::new(ir, variable.loc(ir), message));
    }
    let write = has_uniform.then(|| module.walk(ir).find(|&op| writes_uniform(ir, op))).flatten();
    write.map_or(Ok(()), |op| Err(Diagnostic::new(ir, op.loc(ir), "Uniform memory is read-only")))
}

fn fits_uniform(ir: &Ir, block: Type) -> bool {
    let Some(content) = types::member_type(ir, block, 0) else { return false };
    let stride = content.get::<ArrayType>(ir).and_then(|array| array.stride);
    !content.is::<RuntimeArrayType>(ir) && stride.is_none_or(|it| it % UNIFORM_ALIGNMENT == 0)
}

fn writes_uniform(ir: &Ir, op: Op) -> bool {
    let class = op.operand_types(ir).next().and_then(|ty| types::storage_class(ir, ty));
    // A volatile load counts as a write.
    class == Some(Uniform) && op.own_effects(ir) == Effects::Writes && !op.is::<Load>(ir)
}
