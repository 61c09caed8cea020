//! The interface of the kernels of a `gpu.module`.

use std::collections::HashMap;

use gyre_ir_core::{Context, Function, Ir, Name, Type, Value};
use gyre_legalize::AddedExtent;
use gyre_spirv_dialect::attrs::{ALIASED, EntryPointAbi, INTERFACE_VAR_ABI, InterfaceVarAbi};
use gyre_spirv_dialect::enums::{AddressingModel, ClientApi, StorageClass};
use gyre_spirv_dialect::ops;
use gyre_spirv_dialect::types::{PointerType, StructType};
use gyre_spirv_passes::SPEC_ID;

use super::usage::{access_through, binding_kind, bytes, members};
use super::{
    Access, Argument, Binding, EntryPoint, Part, Passed, PushConstant, SpecConstant, Uniforms,
};
use crate::host::launched_grid;
use crate::interface::added_extent;
use crate::{uniforms, workgroup_size};

/// What the source says of each kernel, before its arguments are flattened and converted.
pub(crate) struct Signatures(HashMap<Name, Signature>);

struct Signature {
    /// The name and the type of each argument.
    arguments: Vec<(Option<Name>, Type)>,
    grid: Option<[Option<u32>; 3]>,
}

impl Signatures {
    pub(crate) fn of(ir: &Ir, module: gyre_gpu::Module) -> Self {
        let mut signatures = HashMap::new();
        for op in module.body_block(ir).ops(ir).filter_map(|op| op.get::<gyre_gpu::Func>(ir)) {
            let function = op.as_function();
            let Some(entry) = function.entry(ir).filter(|_| op.kernel(ir)) else { continue };
            let args = entry.args(ir).iter().take(function.signature(ir).inputs.len());
            let arguments = args.map(|arg| (arg.loc(ir).argument_name(ir), arg.ty(ir))).collect();
            let grid = launched_grid(ir, op);
            signatures.insert(function.sym_name(ir), Signature { arguments, grid });
        }
        Self(signatures)
    }

    /// The interfaces, from a lowered module whose kernels still have their arguments.
    pub(crate) fn place(self, ir: &Ir, module: ops::Module) -> Vec<EntryPoint> {
        let index_type = match module.addressing_model(ir) {
            AddressingModel::Physical64 => Type::I64,
            _ => Type::I32,
        };
        let argument = |&(name, ty): &(Option<Name>, Type)| {
            Argument::new(ir, name.map(|name| name.as_str(ir)), ty, index_type)
        };
        let api = module.client_api(ir);
        let size_ids = workgroup_size::constant_ids(ir, module);
        let mut entry_points = Vec::new();
        for function in module.body_block(ir).ops(ir).filter_map(|op| op.get::<Function>(ir)) {
            let Some(signature) = self.0.get(&function.sym_name(ir)) else { continue };
            let arguments = signature.arguments.iter().map(argument).collect();
            let stated = EntryPoint { arguments, grid: signature.grid, ..EntryPoint::default() };
            let mut entry = entry_point(ir, function, stated, api);
            for (axis, id) in size_ids.into_iter().flatten().enumerate() {
                let workgroup_axis = Some(axis);
                let constant = SpecConstant { id, bytes: 4, argument: None, workgroup_axis };
                entry.spec_constants.push(constant);
            }
            entry_points.push(entry);
        }
        entry_points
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
                let argument = Some(index);
                entry.spec_constants.push(SpecConstant {
                    id,
                    bytes,
                    argument,
                    workgroup_axis: None,
                });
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
    if uniforms::are_used(ir, kernel, api) && !pushed.is_empty() {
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
