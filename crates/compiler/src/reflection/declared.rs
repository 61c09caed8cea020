//! The interface of a `spirv.module` that its author wrote, from its variables.

use std::collections::{BTreeMap, HashMap};

use gyre_ir_core::analysis::{Mention, Reach, SymbolTable};
use gyre_ir_core::{Context, Ir, Op, Type};
use gyre_spirv_dialect::enums::StorageClass;
use gyre_spirv_dialect::ops::{self, AddressOf, FunctionCall, GlobalVariable};
use gyre_spirv_dialect::types::{ArrayType, RuntimeArrayType, StructType};

use super::usage::{access_through, binding_kind, bytes, members};
use super::{
    Access, Argument, Binding, Element, EntryPoint, Layout, Part, Passed, PushConstant,
    SpecConstant,
};

pub(crate) fn declared_entry_points(ir: &Ir, module: ops::Module) -> Vec<EntryPoint> {
    let (symbols, body) = (SymbolTable::new(ir, *module), module.body_block(ir));
    let mut variables = Reach::default();
    let modes = body.ops(ir).filter_map(|op| op.get::<ops::ExecutionMode>(ir));
    let sizes: HashMap<_, _> = modes.filter_map(|mode| mode.workgroup_size(ir)).collect();
    let constants = body.ops(ir).filter_map(|op| spec_constant(ir, op.get(ir)?));
    let spec_constants = Vec::from_iter(constants);

    let entry_point = |op: ops::EntryPoint| {
        let name = op.function(ir);
        let mut entry = EntryPoint {
            name: name.as_str(ir).to_owned(),
            workgroup_size: sizes.get(&name).copied(),
            spec_constants: spec_constants.clone(),
            ..EntryPoint::default()
        };
        let reached = variables.items(name, |name| {
            let body = symbols.get(name).into_iter().flat_map(|function| function.walk(ir));
            body.filter_map(|op| mention(ir, &symbols, op)).collect()
        });
        let reached = reached.into_iter().filter_map(|(op, access)| Some((op.get(ir)?, access)));
        add_variables(ir, &mut entry, &Vec::from_iter(reached));
        entry
    };
    body.ops(ir).filter_map(|op| op.get(ir)).map(entry_point).collect()
}

/// The function that an op calls, or the variable that it gives access to.
fn mention(ir: &Ir, symbols: &SymbolTable, op: Op) -> Option<Mention<(Op, Access)>> {
    if let Some(call) = op.get::<FunctionCall>(ir) {
        return Some(Mention::Call(call.callee(ir)));
    }
    let address = op.get::<AddressOf>(ir)?;
    let variable = symbols.get(address.variable(ir))?;
    Some(Mention::Item((variable, access_through(ir, address.pointer(ir)))))
}

fn spec_constant(ir: &Ir, constant: ops::SpecConstant) -> Option<SpecConstant> {
    let id = constant.spec_id(ir)?;
    let ty = ops::SpecConstant::type_of(ir, *constant)?;
    // Vulkan passes a boolean as a word.
    let bytes = bytes(ir, if ty == Type::I1 { Type::I32 } else { ty });
    Some(SpecConstant { id, bytes, argument: None, workgroup_axis: None })
}

fn add_variables(ir: &Ir, entry: &mut EntryPoint, variables: &[(GlobalVariable, Access)]) {
    // Several variables may be views of one binding. The first one used gives it its type.
    let mut bound = BTreeMap::new();
    for &(variable, access) in variables {
        if let Some(place) = variable.descriptor_set(ir).zip(variable.binding(ir)) {
            let known = bound.entry(place).or_insert((variable, access));
            known.1 = known.1.max(access);
        }
    }
    for ((set, binding), (variable, access)) in bound {
        let pointer = variable.pointer_type(ir);
        entry.bindings.push(Binding {
            set: set.cast_unsigned(),
            binding: binding.cast_unsigned(),
            argument: entry.arguments.len(),
            kind: binding_kind(ir, pointer),
            access,
            may_alias: variable.attr_named(ir, "aliased").is_some(),
            min_bytes: bytes(ir, pointer.pointee),
            gives_size: false,
        });
        let name = Some(variable.sym_name(ir).as_str(ir).to_owned());
        let (element, layout) = contents(ir, pointer.pointee).unzip();
        entry.arguments.push(Argument {
            name,
            element,
            layout: layout.flatten(),
            is_tensor: false,
        });
    }

    let mut pointers = variables.iter().map(|(variable, _)| variable.pointer_type(ir));
    let block = pointers.find(|pointer| pointer.storage_class == StorageClass::PushConstant);
    for (ty, offset) in block.into_iter().flat_map(|block| members(ir, block.pointee)) {
        let passed = Passed { argument: entry.arguments.len(), part: Part::Value };
        entry.push_constants.push(PushConstant { offset, bytes: bytes(ir, ty), passed });
        entry.arguments.push(Argument::new(ir, None, ty, Type::I32));
    }
}

/// What a block holds, if that is one number or vector, or one array of them without gaps.
fn contents(cx: &Context, block: Type) -> Option<(Element, Option<Layout>)> {
    let [member] = block.get::<StructType>(cx)?.members() else { return None };
    let (element, len, stride) = match (member.ty.get(cx), member.ty.get(cx)) {
        _ if member.offset.is_some_and(|offset| offset != 0) => return None,
        (Some(&ArrayType { element, len, stride }), _) => (element, Some(len.into()), stride),
        (_, Some(&RuntimeArrayType { element, stride })) => (element, None, stride),
        _ => return Some((Element::new(cx, member.ty, Type::I32)?, None)),
    };
    let is_dense = stride.is_none_or(|stride| stride == bytes(cx, element).next_power_of_two());
    let layout = Layout { shape: vec![len], offset: Some(0), strides: None };
    Some((Element::new(cx, element, Type::I32).filter(|_| is_dense)?, Some(layout)))
}
