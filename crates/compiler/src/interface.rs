//! Marks the arguments of kernels with how the host passes them. `docs/abi.md` has the rules.

use gyre_gpu::{Func, Module};
use gyre_ir_core::attrs::DictionaryAttr;
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::{Attr, Context, Function, Ir, Result, Type, ensure};
use gyre_legalize::Placement;
use gyre_spirv_conversion::{Api, Converter, storage_class_for};
use gyre_spirv_dialect::attrs::{DECORATION, INTERFACE_VAR_ABI, InterfaceVarAbi};
use gyre_spirv_dialect::enums::{Decoration, Enum, StorageClass};
use gyre_spirv_passes::SPEC_ID;

use crate::reflection::describe_extent;
use crate::{CompileOptions, Scalars};

fn push_constant(cx: &Context) -> Attr {
    let storage_class = Some(StorageClass::PushConstant);
    cx.attr(InterfaceVarAbi { descriptor_set: 0, binding: 0, storage_class })
}

/// Writes a user's choices on the arguments of each kernel. What an argument says itself stays.
pub(crate) fn mark_arguments(
    ir: &mut Ir,
    module: Module,
    options: &CompileOptions,
    api: Api,
) -> Result {
    let functions = module.body_block(ir).ops(ir).filter_map(|op| op.get::<Func>(ir));
    for kernel in Vec::from_iter(functions.filter(|function| function.kernel(ir))) {
        let kernel = kernel.as_function();
        let is_buffer = |ir: &Ir, index: usize| {
            kernel.signature(ir).inputs.get(index).map(|ty| ty.is::<MemRefType>(ir))
        };
        for &index in &options.spec_constants {
            let is_scalar = is_buffer(ir, index) == Some(false);
            ensure!(ir, kernel, is_scalar, "has no scalar argument {index} to specialize");
            ensure!(ir, kernel, api == Api::Vulkan, "can be specialized only for Vulkan");
            let id = Attr::integer(ir, Type::I32, index as i64);
            mark(ir, kernel, SPEC_ID, id, |_, other| other == index);
        }
        if options.scalars == Scalars::PushConstants && api == Api::Vulkan {
            let abi = push_constant(ir);
            mark(ir, kernel, INTERFACE_VAR_ABI, abi, |ir, index| {
                is_buffer(ir, index) == Some(false)
            });
        }
        if options.may_alias {
            mark_aliased(ir, kernel, |_| true);
        }
    }
    Ok(())
}

/// Says of some of a kernel's buffers that they may overlap.
pub(crate) fn mark_aliased(ir: &mut Ir, kernel: Function, is_chosen: impl Fn(usize) -> bool) {
    let aliased = Decoration::Aliased.attr(ir);
    mark(ir, kernel, DECORATION, aliased, |ir, index| {
        is_chosen(index) && kernel.signature(ir).inputs[index].is::<MemRefType>(ir)
    });
}

/// Gives an attribute to the chosen arguments that lack it.
fn mark(
    ir: &mut Ir,
    kernel: Function,
    name: &str,
    value: Attr,
    chosen: impl Fn(&Ir, usize) -> bool,
) {
    let marked = (0..kernel.signature(ir).inputs.len()).map(|index| {
        let old = kernel.dictionary(ir, Function::ARG_ATTRS, index).cloned().unwrap_or_default();
        let new = old.get(ir, name).or(chosen(ir, index).then_some(value));
        Some(ir.attr(old.with(ir, name, new)))
    });
    let dictionaries = Function::dictionaries(ir, Vec::from_iter(marked));
    ir.set_attr(*kernel, Function::ARG_ATTRS, dictionaries);
}

/// Flattens a module's buffers. Vulkan gets their dynamic shapes as push constants.
pub(crate) fn flatten_buffers(ir: &mut Ir, module: Module, converter: &Converter) -> Result {
    let api = converter.api();
    let abi = (api == Api::Vulkan).then(|| push_constant(ir));
    let pushed = DictionaryAttr::default().with(ir, INTERFACE_VAR_ABI, abi);
    let placement = Placement {
        local_space: StorageClass::Function.attr(ir),
        is_shared: &|cx, space| {
            storage_class_for(cx, Some(space), api) == Some(StorageClass::Workgroup)
        },
        is_private: &|cx, space| {
            let class = storage_class_for(cx, Some(space), api);
            matches!(class, Some(StorageClass::Private | StorageClass::Function))
        },
        has_length: &|ir, ty| converter.buffer(ir, ty).is_ok_and(|it| it.has_exact_length()),
        extent_attrs: &|cx, extent| {
            let (name, description) = describe_extent(cx, extent);
            Some(cx.attr(pushed.with(cx, name, Some(description))))
        },
    };
    gyre_legalize::flatten_buffers(ir, module, &placement)
}
