//! `gpu.func`.

use gyre_dialect_conversion::ArgConversion;
use gyre_gpu::{Func, FuncOperands};
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::{Function, InsertPoint, Type};
use gyre_spirv_conversion::{Api, Outcome, Rewriter, require};
use gyre_spirv_dialect::attrs::{
    ENTRY_POINT_ABI, EntryPointAbi, INTERFACE_VAR_ABI, InterfaceVarAbi,
};
use gyre_spirv_dialect::enums::StorageClass;
use smallvec::smallvec;

/// A function's attributions become memory of its own, and a kernel gets an interface.
pub(crate) fn function(rewriter: &mut Rewriter, op: Func, _: FuncOperands) -> Outcome {
    let source = op.as_function();
    let entry = source.entry(rewriter).ok_or("has no body")?;
    let (args, declared) = (entry.args(rewriter).to_vec(), source.signature(rewriter).inputs.len());
    let lowered = gyre_func_to_spirv::lower_function(rewriter, source)?.as_function();
    if op.kernel(rewriter) {
        crate::barrier::note_writes(rewriter, lowered);
        set_entry_point_abi(rewriter, op, lowered)?;
        if rewriter.converter().api() == Api::Vulkan {
            bind_arguments(rewriter, source, lowered)?;
        }
    }

    rewriter.at = InsertPoint::start(rewriter, entry);
    let mut conversions = Vec::new();
    for (index, arg) in args.into_iter().enumerate() {
        conversions.push(match index < declared {
            true => ArgConversion::Types(smallvec![rewriter.converted_type_of(arg)?]),
            false => {
                ArgConversion::Replaced(smallvec![gyre_memref_to_spirv::allocate(rewriter, arg)?])
            }
        });
    }
    rewriter.apply_signature(entry, &conversions, &[]);
    let body = lowered.body(rewriter);
    rewriter.convert_region(body)
}

fn set_entry_point_abi(rewriter: &mut Rewriter, op: Func, lowered: Function) -> Outcome {
    let given = EntryPointAbi::find(rewriter, *op).cloned();
    let known = op.known_block_size(rewriter).map(Vec::from);
    let mut abi = given.clone().unwrap_or(EntryPointAbi {
        workgroup_size: None,
        subgroup_size: None,
        target_width: None,
    });
    if let (Some(size), Some(known)) = (&abi.workgroup_size, &known) {
        require!(
            size == known,
            "has the workgroup size {size:?}, but the known block size {known:?}"
        );
    }
    abi.workgroup_size = abi.workgroup_size.or(known);
    let may_be_open = given.is_some() && rewriter.converter().api() == Api::OpenCl;
    require!(
        abi.workgroup_size.is_some() || may_be_open,
        "has no workgroup size: give it '{ENTRY_POINT_ABI}' or 'known_block_size'"
    );
    let abi = rewriter.attr(abi);
    rewriter.set_attr_named(*lowered, ENTRY_POINT_ABI, Some(abi));
    Ok(())
}

/// Binds argument `i` to binding `i` of set 0, unless the arguments say where they are.
fn bind_arguments(rewriter: &mut Rewriter, source: Function, lowered: Function) -> Outcome {
    let types = source.signature(rewriter).inputs.clone();
    let given = |index| {
        source
            .arg_attr(rewriter, index, INTERFACE_VAR_ABI)?
            .get::<InterfaceVarAbi>(rewriter)
            .copied()
    };
    let is_given = (0..types.len()).any(|index| given(index).is_some());
    let mut dictionaries = Vec::new();
    for (index, ty) in types.into_iter().enumerate() {
        require!(
            !is_given || given(index).is_some(),
            "has '{INTERFACE_VAR_ABI}' on some arguments, but not on argument {index}"
        );
        let mut abi = given(index).unwrap_or(InterfaceVarAbi {
            descriptor_set: 0,
            binding: index as u32,
            storage_class: None,
        });
        if !ty.is::<MemRefType>(rewriter) {
            check_scalar(
                rewriter,
                ty,
                *abi.storage_class.get_or_insert(StorageClass::StorageBuffer),
            )?;
        }
        let others =
            source.dictionary(rewriter, Function::ARG_ATTRS, index).cloned().unwrap_or_default();
        dictionaries.push(Some(rewriter.attr(others.with(
            rewriter,
            INTERFACE_VAR_ABI,
            Some(rewriter.attr(abi)),
        ))));
    }
    let dictionaries = Function::dictionaries(rewriter, dictionaries);
    rewriter.set_attr(*lowered, Function::ARG_ATTRS, dictionaries);
    Ok(())
}

/// A scalar argument is read from a buffer, so the target must be able to store it as it is.
fn check_scalar(rewriter: &Rewriter, ty: Type, class: StorageClass) -> Outcome {
    if ty == Type::INDEX {
        return Ok(());
    }
    require!(
        ty.bit_width(rewriter) > Some(1),
        "has an argument of type {}, which no buffer holds",
        ty.display(rewriter)
    );
    rewriter.converter().check_native(rewriter, ty, None)?;
    rewriter.converter().check_native(rewriter, ty, Some(class))
}
