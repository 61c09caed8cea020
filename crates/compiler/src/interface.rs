//! Marks the arguments of kernels with how the host passes them.
//!
//! `docs/reference/abi.md` has the rules.

use gyre_gpu::{Func, Module};
use gyre_gpu_to_spirv::{has_open_size, stated_workgroup_size};
use gyre_ir_core::attrs::{AttrCodec, DenseArray, DictionaryAttr};
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::{Attr, Context, Function, Ir, Result, Type, ensure};
use gyre_legalize::{AddedExtent, TargetMemory};
use gyre_spirv_conversion::{Api, Converter, storage_class_for};
use gyre_spirv_dialect::attrs::{INTERFACE_VAR_ABI, InterfaceVarAbi};
use gyre_spirv_dialect::enums::{ClientApi, Enum, StorageClass};
use gyre_spirv_passes::SPEC_ID;

use crate::aliasing::mark_aliased;
use crate::{CompileOptions, Scalars};

/// Says which number of which memref an added argument holds.
const EXTENT: &str = "gyre.extent";

/// What an argument of a kernel holds, if flattening has added it.
pub(crate) fn added_extent(ir: &Ir, kernel: Function, index: usize) -> Option<AddedExtent> {
    let numbers = DenseArray::<i64>::decode(ir, kernel.arg_attr(ir, index, EXTENT)?)?;
    let [argument, position] = numbers.try_into().ok()?;
    Some(AddedExtent { argument: argument.try_into().ok()?, position: position.try_into().ok()? })
}

fn push_constant(cx: &Context) -> Attr {
    let storage_class = Some(StorageClass::PushConstant);
    cx.attr(InterfaceVarAbi { descriptor_set: 0, binding: 0, storage_class })
}

/// Writes a user's choices on the arguments of each kernel. What an argument says itself stays.
pub(crate) fn mark_arguments(
    ir: &mut Ir,
    module: Module,
    options: &CompileOptions,
    converter: &Converter,
) -> Result {
    let api = converter.api();
    // WebGPU forbids hosts to overlap a writable binding, and OpenCL's pointers always may.
    let needs_aliased =
        api == Api::Vulkan && converter.target().attr().client_api != ClientApi::WebGpu;
    let functions = module.body_block(ir).ops(ir).filter_map(|op| op.get::<Func>(ir));
    let kernels = Vec::from_iter(functions.filter(|function| function.kernel(ir)));
    ensure!(ir, module, !kernels.is_empty(), "has no kernel");
    for kernel in kernels {
        if stated_workgroup_size(ir, *kernel).is_none() && !has_open_size(ir, *kernel) {
            kernel.set_known_block_size(ir, options.workgroup_size);
        }
        let kernel = kernel.as_function();
        let inputs = kernel.signature(ir).inputs.iter();
        let is_scalar = Vec::from_iter(inputs.map(|ty| !ty.is::<MemRefType>(ir)));
        for &index in &options.spec_constants {
            let exists = is_scalar.get(index) == Some(&true);
            ensure!(ir, kernel, exists, "has no scalar argument {index} to specialize");
            ensure!(ir, kernel, api == Api::Vulkan, "can be specialized only for Vulkan");
            let id = Attr::integer(ir, Type::I32, index as i64);
            kernel.add_arg_attr(ir, SPEC_ID, id, |other| other == index);
        }
        if options.scalars == Scalars::PushConstants && api == Api::Vulkan {
            let abi = push_constant(ir);
            kernel.add_arg_attr(ir, INTERFACE_VAR_ABI, abi, |index| is_scalar[index]);
        }
        if needs_aliased {
            mark_aliased(ir, kernel, options.aliasing);
        }
    }
    Ok(())
}

/// Flattens a module's buffers. Vulkan gets their dynamic shapes as push constants.
pub(crate) fn flatten_buffers(ir: &mut Ir, module: Module, converter: &Converter) -> Result {
    let api = converter.api();
    let abi = (api == Api::Vulkan).then(|| push_constant(ir));
    let pushed = DictionaryAttr::default().with(ir, INTERFACE_VAR_ABI, abi);
    let memory = TargetMemory {
        local_space: StorageClass::Function.attr(ir),
        is_shared: &|cx, space| {
            storage_class_for(cx, Some(space), api) == Some(StorageClass::Workgroup)
        },
        is_private: &|cx, space| {
            let class = storage_class_for(cx, Some(space), api);
            matches!(class, Some(StorageClass::Private | StorageClass::Function))
        },
        has_length: &|ir, ty| converter.buffer(ir, ty).is_ok_and(|it| it.has_exact_length()),
        extent_attrs: &|cx, AddedExtent { argument, position }| {
            let numbers = DenseArray::<i64>::encode(cx, vec![argument as i64, position as i64]);
            Some(cx.attr(pushed.with(cx, EXTENT, Some(numbers))))
        },
    };
    gyre_legalize::flatten_buffers(ir, module, &memory)
}
