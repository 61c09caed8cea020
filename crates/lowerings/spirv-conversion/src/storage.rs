//! From the memory spaces of memrefs to SPIR-V's storage classes.

use gyre_gpu::AddressSpace;
use gyre_ir_core::attrs::{AttrCodec, DictionaryAttr};
use gyre_ir_core::{Attr, Context};
use gyre_spirv_dialect::enums::{Enum, Scope, StorageClass};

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

const IN_WORDS: &str = "spirv.in_words";

/// A memory space of a class, in which elements of any type are kept as fields of integer words.
/// Compare-exchange works only on those.
pub fn space_in_words(cx: &Context, class: StorageClass) -> Attr {
    cx.attr(DictionaryAttr::default().with(cx, IN_WORDS, Some(class.attr(cx))))
}

/// The class that a memory space from [`space_in_words`] was made for.
pub(crate) fn class_in_words(cx: &Context, space: Attr) -> Option<StorageClass> {
    StorageClass::from_attr(cx, space.get::<DictionaryAttr>(cx)?.get(cx, IN_WORDS)?)
}

/// Whether the host sees memory of a class, so that its layout must be spelled out.
pub(crate) fn has_explicit_layout(class: StorageClass) -> bool {
    use StorageClass::*;
    matches!(class, StorageBuffer | Uniform | PushConstant | PhysicalStorageBuffer)
}

/// The invocations that share memory of a class. There are none if it is one invocation's own.
pub fn atomic_scope(class: StorageClass) -> Option<Scope> {
    match class {
        StorageClass::Function | StorageClass::Private => None,
        StorageClass::Workgroup => Some(Scope::Workgroup),
        _ => Some(Scope::Device),
    }
}
