//! Giving values of the host to all code of a device module.

use std::collections::HashSet;

use gyre_func::Call;
use gyre_gpu::Module;
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::{Function, Ir, Name, Type, Value};
use gyre_spirv_dialect::attrs::{INTERFACE_VAR_ABI, InterfaceVarAbi};
use gyre_spirv_dialect::enums::StorageClass;

/// Adds last parameters to each function of a module that has a body, and passes them on in calls.
/// Returns each such function with its new parameters.
pub(crate) fn add_parameters<const N: usize>(
    ir: &mut Ir,
    module: Module,
    types: [Type; N],
) -> Vec<(Function, [Value; N])> {
    let functions = module.body_block(ir).ops(ir).filter_map(|op| op.get::<Function>(ir));
    let functions = Vec::from_iter(functions.filter(|function| function.entry(ir).is_some()));
    let names = HashSet::<Name>::from_iter(functions.iter().map(|it| it.sym_name(ir)));
    let mut added = Vec::new();
    for function in functions {
        let parameters = types.map(|ty| append(ir, function, ty));
        let calls = function.walk(ir).filter_map(|op| op.get::<Call>(ir));
        for call in Vec::from_iter(calls.filter(|call| names.contains(&call.callee(ir)))) {
            let args = [call.args(ir), &parameters].concat();
            ir.set_operand_group(*call, 0, &args);
            call.set_arg_attrs(ir, None);
        }
        added.push((function, parameters));
    }
    added
}

/// The new parameter comes after the declared ones, and before the attributions.
fn append(ir: &mut Ir, function: Function, ty: Type) -> Value {
    let entry = function.entry(ir).expect("the function has a body");
    let mut signature = function.signature(ir).clone();
    let old_args = entry.args(ir).to_vec();
    let position = signature.inputs.len();

    let parameter = ir.add_arg(entry, ty, function.loc(ir));
    for &attribution in &old_args[position..] {
        let moved = ir.add_arg(entry, attribution.ty(ir), attribution.loc(ir));
        ir.replace_uses(attribution, moved);
    }
    ir.retain_args(entry, |index| !(position..old_args.len()).contains(&index));
    signature.inputs.push(ty);
    function.set_signature(ir, signature);
    let binding = free_binding(ir, function).filter(|_| ty.is::<MemRefType>(ir));
    let abi =
        InterfaceVarAbi { descriptor_set: 0, binding: binding.unwrap_or(0), storage_class: None };
    // In any case, this makes the list of attributes as long as that of the parameters.
    let abi = ir.attr(abi);
    function
        .add_arg_attr(ir, INTERFACE_VAR_ABI, abi, |index| binding.is_some() && index == position);
    parameter
}

/// If the arguments choose their bindings, the one after the highest.
fn free_binding(ir: &Ir, function: Function) -> Option<u32> {
    let binding = |index| {
        let abi = function.arg_attr(ir, index, INTERFACE_VAR_ABI)?.get::<InterfaceVarAbi>(ir)?;
        (abi.storage_class != Some(StorageClass::PushConstant)).then_some(abi.binding)
    };
    (0..function.signature(ir).inputs.len()).filter_map(binding).max()?.checked_add(1)
}
