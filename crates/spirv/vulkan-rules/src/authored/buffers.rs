//! What Vulkan asks of a variable that the host binds.

use gyre_ir_core::{Ir, Result, Type, ensure, recursive};
use gyre_spirv_dialect::enums::StorageClass::{
    PushConstant, StorageBuffer, Uniform, UniformConstant,
};
use gyre_spirv_dialect::ops::GlobalVariable;
use gyre_spirv_dialect::types::{self, ArrayType, PointerType, RuntimeArrayType, StructType};

pub(super) fn check(ir: &Ir, variable: GlobalVariable) -> Result {
    let PointerType { mut pointee, storage_class } = variable.pointer_type(ir);
    if matches!(storage_class, StorageBuffer | Uniform | UniformConstant) {
        let is_bound = variable.descriptor_set(ir).and(variable.binding(ir)).is_some();
        ensure!(ir, variable, is_bound, "needs a set and a binding, as in bind(0, 1)");
        pointee = array(ir, pointee).map_or(pointee, |(element, _)| element);
    }
    if matches!(storage_class, StorageBuffer | Uniform | PushConstant) {
        ensure!(ir, variable, pointee.is::<StructType>(ir), "is a buffer, so it must be a struct");
        if let Err(fault) = extent(ir, pointee) {
            return Err(variable.error(ir, format_args!("is a buffer with {fault}")));
        }
    }
    Ok(())
}

/// The element and the stride of an array of any length.
fn array(ir: &Ir, ty: Type) -> Option<(Type, Option<u32>)> {
    let fixed = ty.get::<ArrayType>(ir).map(|array| (array.element, array.stride));
    fixed.or(ty.get::<RuntimeArrayType>(ir).map(|array| (array.element, array.stride)))
}

/// The fewest bytes that a value takes, under the loosest layout that a device may offer.
struct Extent {
    size: u64,
    alignment: u64,
}

/// More than any offset or stride, so that nothing fits after a runtime array.
const ENDLESS: u64 = 1 << 32;

#[recursive]
fn extent(ir: &Ir, ty: Type) -> Result<Extent, &'static str> {
    let count = types::member_count(ir, ty).map_or(ENDLESS, u64::from);
    if let Some((element, stride)) = array(ir, ty) {
        let Extent { size, alignment } = extent(ir, element)?;
        let stride = u64::from(stride.ok_or("an array that has no stride")?);
        if stride < size || !stride.is_multiple_of(alignment) {
            return Err("a stride that doesn't suit its elements");
        }
        return Ok(Extent { size: ((count - 1) * stride + size).min(ENDLESS), alignment });
    }
    if let Some(structure) = ty.get::<StructType>(ir) {
        let mut members = Vec::from_iter(structure.members().iter().map(|it| (it.offset, it.ty)));
        members.sort_by_key(|member| member.0);
        let mut whole = Extent { size: 0, alignment: 1 };
        for (offset, ty) in members {
            let Extent { size, alignment } = extent(ir, ty)?;
            let offset = u64::from(offset.ok_or("a member that has no offset")?);
            if offset < whole.size || !offset.is_multiple_of(alignment) {
                return Err("a member that is misaligned, or overlaps another");
            }
            whole = Extent { size: offset + size, alignment: whole.alignment.max(alignment) };
        }
        return Ok(whole);
    }
    if let Some(part) = types::member_type(ir, ty, 0) {
        return extent(ir, part).map(|part| Extent { size: part.size * count, ..part });
    }
    let size = ty.bit_width(ir).map_or(8, |bits| u64::from(bits / 8));
    if size == 0 { Err("a boolean in it") } else { Ok(Extent { size, alignment: size }) }
}
