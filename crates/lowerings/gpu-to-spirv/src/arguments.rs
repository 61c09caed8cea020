//! Where the arguments of a kernel come from.

use gyre_ir_core::types::MemRefType;
use gyre_ir_core::{Function, Type};
use gyre_spirv_conversion::{Outcome, Rewriter, require};
use gyre_spirv_dialect::attrs::{INTERFACE_VAR_ABI, InterfaceVarAbi};
use gyre_spirv_dialect::enums::StorageClass;
use gyre_spirv_dialect::types;
use gyre_spirv_passes::SPEC_ID;

/// Binds argument `i` to binding `i` of set 0, unless the arguments say where they are. A scalar
/// that can't be passed as it is becomes a word in the signature of `lowered`.
pub(crate) fn bind(rewriter: &mut Rewriter, source: Function, lowered: Function) -> Outcome {
    let types = source.signature(rewriter).inputs.clone();
    let given = |index| -> Option<InterfaceVarAbi> {
        source.arg_attr(rewriter, index, INTERFACE_VAR_ABI)?.get(rewriter).copied()
    };
    let has_binding = |index| {
        source.arg_attr(rewriter, index, SPEC_ID).is_none()
            && given(index).is_none_or(|abi| abi.storage_class != Some(StorageClass::PushConstant))
    };
    let any_is_given = (0..types.len()).any(|index| has_binding(index) && given(index).is_some());
    let mut signature = lowered.signature(rewriter).clone();
    let mut dictionaries = Vec::new();
    for (index, ty) in types.into_iter().enumerate() {
        require!(
            !any_is_given || !has_binding(index) || given(index).is_some(),
            "has '{INTERFACE_VAR_ABI}' on some arguments, but not on argument {index}"
        );
        let default =
            InterfaceVarAbi { descriptor_set: 0, binding: index as u32, storage_class: None };
        let mut abi = given(index).unwrap_or(default);
        if !ty.is::<MemRefType>(rewriter) {
            let class = *abi.storage_class.get_or_insert(StorageClass::StorageBuffer);
            let buffer = has_binding(index).then_some(class);
            signature.inputs[index] = passed_type(rewriter, ty, buffer)?;
        }
        let others = source.dictionary(rewriter, Function::ARG_ATTRS, index).cloned();
        let abi = Some(rewriter.attr(abi));
        let all = others.unwrap_or_default().with(rewriter, INTERFACE_VAR_ABI, abi);
        dictionaries.push(Some(rewriter.attr(all)));
    }
    let dictionaries = Function::dictionaries(rewriter, dictionaries);
    rewriter.set_attr(*lowered, Function::ARG_ATTRS, dictionaries);
    lowered.set_signature(rewriter, signature);
    Ok(())
}

/// OpenCL passes arguments as they are, but has no boolean parameter.
pub(crate) fn pass_booleans_as_integers(rewriter: &mut Rewriter, kernel: Function) -> Outcome {
    let mut signature = kernel.signature(rewriter).clone();
    for ty in signature.inputs.iter_mut().filter(|ty| ty.scalar(rewriter) == Type::I1) {
        *ty = passed_type(rewriter, *ty, Some(StorageClass::CrossWorkgroup))?;
    }
    kernel.set_signature(rewriter, signature);
    Ok(())
}

/// The type in which the host passes a value. A narrow one is in the low bits of a word, unless it
/// has a buffer of its own that can hold it.
fn passed_type(rewriter: &Rewriter, ty: Type, buffer: Option<StorageClass>) -> Outcome<Type> {
    let converter = rewriter.converter();
    let converted = converter.native_type(rewriter, ty)?;
    let lane = ty.scalar(rewriter);
    let is_narrow = lane.bit_width(rewriter).is_some_and(|bits| bits < 32);
    let is_storable = |ty: Type| {
        buffer.is_some()
            && converter.check_native(rewriter, ty, None).is_ok()
            && converter.check_native(rewriter, ty, buffer).is_ok()
    };
    if !is_narrow || lane != Type::I1 && is_storable(lane) {
        return Ok(converted);
    }
    let is_widened_float = types::is_float(rewriter, converted) && converted != lane;
    require!(
        types::is_scalar(rewriter, converted) && !is_widened_float,
        "has an argument of type {}, which the target can't pass",
        ty.display(rewriter)
    );
    Ok(if lane == Type::I1 && is_storable(Type::I8) { Type::I8 } else { Type::I32 })
}
