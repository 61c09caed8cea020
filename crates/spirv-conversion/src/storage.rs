//! From the memory spaces of memrefs to SPIR-V's storage classes.

use gyre_gpu::AddressSpace;
use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::{Attr, Context};
use gyre_spirv_dialect::enums::{Enum, StorageClass};

/// The interface through which a module is run, as far as lowerings must know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// Shaders, with logical addressing and GLSL's extended instructions.
    Vulkan,
    /// Kernels, with physical addressing and OpenCL's extended instructions.
    OpenCl,
}

/// The storage class of a memory space, by the numbers that MLIR gives to each API's.
pub fn storage_class_for(cx: &Context, space: Option<Attr>, api: Api) -> Option<StorageClass> {
    use StorageClass::*;
    let number = match space {
        None => 0,
        Some(space) if let Some(class) = StorageClass::from_attr(cx, space) => return Some(class),
        Some(space) => match AddressSpace::decode(cx, space) {
            Some(AddressSpace::Global) => 0,
            Some(AddressSpace::Workgroup) => 3,
            Some(AddressSpace::Private) => 5,
            None => space.as_int(cx)?.signed(),
        },
    };
    Some(match (number, api) {
        (0, Api::Vulkan) => StorageBuffer,
        (0, Api::OpenCl) => CrossWorkgroup,
        (1, _) => Generic,
        (3, _) => Workgroup,
        (4, Api::Vulkan) => Uniform,
        (5, _) => Private,
        (6, _) => Function,
        (7, Api::Vulkan) => PushConstant,
        (8, Api::Vulkan) | (4, Api::OpenCl) => UniformConstant,
        (9, Api::Vulkan) => Input,
        (10, Api::Vulkan) => Output,
        (11, Api::Vulkan) => PhysicalStorageBuffer,
        (12, Api::Vulkan) | (7, Api::OpenCl) => Image,
        _ => return None,
    })
}

/// Whether the host sees memory of a class, so that its layout must be spelled out.
pub(crate) fn has_explicit_layout(class: StorageClass) -> bool {
    use StorageClass::*;
    matches!(class, StorageBuffer | Uniform | PushConstant | PhysicalStorageBuffer)
}
