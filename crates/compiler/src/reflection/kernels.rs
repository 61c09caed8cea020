//! The interface of the kernels of a `gpu.module`.

use std::collections::HashMap;

use gyre_ir_core::{Context, Function, Ir, Name, Type, Value};
use gyre_legalize::AddedExtent;
use gyre_spirv_dialect::attrs::{ALIASED, EntryPointAbi, INTERFACE_VAR_ABI, InterfaceVarAbi};
use gyre_spirv_dialect::enums::{ClientApi, StorageClass};
use gyre_spirv_dialect::ops;
use gyre_spirv_dialect::types::{PointerType, StructType};
use gyre_spirv_passes::SPEC_ID;

use super::usage::{access_through, binding_kind, bytes, members};
use super::{
    Access, Argument, Binding, EntryPoint, Part, Passed, PushConstant, SpecConstant, Uniforms,
};
use crate::host::launched_grid;
use crate::interface::added_extent;
use crate::uniforms;

/// What the source says of each kernel, before its arguments are flattened and converted.
pub(crate) struct Signatures(HashMap<Name, EntryPoint>);

impl Signatures {
    pub(crate) fn of(ir: &Ir, module: gyre_gpu::Module, index_type: Type) -> Self {
        let argument = |arg: &Value| {
            let name = arg.loc(ir).argument_name(ir).map(|name| name.as_str(ir));
            Argument::new(ir, name, arg.ty(ir), index_type)
        };
        let signature = |kernel: gyre_gpu::Func| {
            let (grid, kernel) = (launched_grid(ir, kernel), kernel.as_function());
            let args = kernel.entry(ir)?.args(ir).iter().take(kernel.signature(ir).inputs.len());
            let arguments = args.map(argument).collect();
            Some((kernel.sym_name(ir), EntryPoint { arguments, grid, ..EntryPoint::default() }))
        };
        let functions = module.body_block(ir).ops(ir).filter_map(|op| op.get::<gyre_gpu::Func>(ir));
        let kernels = functions.filter(|function| function.kernel(ir));
        Self(kernels.filter_map(signature).collect())
    }

    /// The interfaces, from a lowered module whose kernels still have their arguments.
    pub(crate) fn place(mut self, ir: &Ir, module: ops::Module) -> Vec<EntryPoint> {
        let api = module.client_api(ir);
        let functions = module.body_block(ir).ops(ir).filter_map(|op| op.get::<Function>(ir));
        let entry_point = |function: Function| {
            Some(entry_point(ir, function, self.0.remove(&function.sym_name(ir))?, api))
        };
        functions.filter_map(entry_point).collect()
    }
}

fn entry_point(ir: &Ir, kernel: Function, stated: EntryPoint, api: ClientApi) -> EntryPoint {
    let abi = EntryPointAbi::find(ir, *kernel);
    let size = abi.and_then(|abi| abi.workgroup_size.as_deref());
    let mut entry = EntryPoint {
        name: kernel.sym_name(ir).as_str(ir).to_owned(),
        workgroup_size: size.and_then(|size| size.try_into().ok()),
        subgroup_size: abi.and_then(|abi| abi.subgroup_size),
        ..stated
    };
    let args = kernel.entry(ir).map_or(&[][..], |entry| entry.args(ir));
    let mut pushed = Vec::new();
    for (index, &arg) in args.iter().enumerate() {
        let attr = |name| kernel.arg_attr(ir, index, name);
        let is_added = index >= entry.arguments.len();
        let passed = match added_extent(ir, kernel, index).filter(|_| is_added) {
            Some(AddedExtent { argument, position }) => extent(&entry, argument, position),
            None => Passed { argument: index, part: Part::Value },
        };
        let abi = attr(INTERFACE_VAR_ABI).and_then(|abi| abi.get::<InterfaceVarAbi>(ir));
        let id = attr(SPEC_ID).and_then(|id| id.as_int(ir));
        match (abi.filter(|_| api != ClientApi::OpenCL), id) {
            (None, _) => entry.parameters.push(passed),
            (_, Some(id)) => {
                let (id, bytes) = (id.unsigned() as u32, bytes(ir, arg.ty(ir)));
                entry.spec_constants.push(SpecConstant { id, bytes, argument: Some(index) });
            }
            (Some(abi), _) if abi.storage_class == Some(StorageClass::PushConstant) => {
                pushed.push((passed, arg.ty(ir)));
            }
            (Some(&abi), _) => entry.bindings.push(binding(ir, kernel, index, arg, abi)),
        }
    }
    entry.push_constants = push_constants(ir, &pushed);

    let mut has_pushed = vec![false; entry.arguments.len()];
    pushed.iter().for_each(|(passed, _)| has_pushed[passed.argument] = true);
    for binding in &mut entry.bindings {
        let layout = entry.arguments[binding.argument].layout.as_ref();
        let is_dynamic = layout.is_some_and(|layout| layout.shape.contains(&None));
        binding.gives_size = is_dynamic && !has_pushed[binding.argument];
    }
    if api == ClientApi::WebGpu && !pushed.is_empty() {
        entry.uniforms = Some(Uniforms {
            set: uniforms::SET,
            binding: uniforms::free_binding(ir, kernel),
            bytes: entry.push_constant_bytes().next_multiple_of(uniforms::ALIGNMENT),
            members: std::mem::take(&mut entry.push_constants),
        });
    }
    entry
}

fn extent(entry: &EntryPoint, argument: usize, position: usize) -> Passed {
    let rank = entry.arguments[argument].layout.as_ref().map_or(0, |layout| layout.shape.len());
    let part = match position.checked_sub(rank) {
        None => Part::Size(position),
        Some(0) => Part::Offset,
        Some(beyond) => Part::Stride(beyond - 1),
    };
    Passed { argument, part }
}

fn binding(ir: &Ir, kernel: Function, index: usize, arg: Value, abi: InterfaceVarAbi) -> Binding {
    let given = arg.ty(ir).get::<PointerType>(ir).copied();
    let pointer = given.unwrap_or_else(|| PointerType {
        pointee: ir.ty(StructType::of([arg.ty(ir)])),
        storage_class: abi.storage_class.unwrap_or(StorageClass::StorageBuffer),
    });
    Binding {
        set: abi.descriptor_set,
        binding: abi.binding,
        argument: index,
        kind: binding_kind(ir, pointer),
        access: given.map_or(Access::Read, |_| access_through(ir, arg)),
        may_alias: kernel.arg_attr(ir, index, ALIASED).is_some(),
        min_bytes: bytes(ir, pointer.pointee),
        gives_size: false,
    }
}

fn push_constants(cx: &Context, pushed: &[(Passed, Type)]) -> Vec<PushConstant> {
    let block = cx.ty(StructType::of(pushed.iter().map(|&(_, ty)| ty)));
    let member =
        |((ty, offset), &(passed, _))| PushConstant { offset, bytes: bytes(cx, ty), passed };
    members(cx, block).zip(pushed).map(member).collect()
}
