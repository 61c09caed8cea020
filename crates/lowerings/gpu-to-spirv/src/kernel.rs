//! `gpu.func`.

use gyre_gpu::{Func, FuncOperands};
use gyre_ir_core::{Block, Function, InsertPoint, Type, Value};
use gyre_spirv_conversion::{Api, Outcome, Rewriter, integers, require, words};
use gyre_spirv_dialect::attrs::{ENTRY_POINT_ABI, EntryPointAbi};

/// A function's attributions become memory of its own, and a kernel gets an interface.
pub(crate) fn function(rewriter: &mut Rewriter, op: Func, _: FuncOperands) -> Outcome {
    let source = op.as_function();
    let entry = source.entry(rewriter).ok_or("has no body")?;
    let args = entry.args(rewriter).to_vec();
    let lowered = gyre_spirv_conversion::functions::lower_function(rewriter, source)?.as_function();
    if op.kernel(rewriter) {
        crate::barrier::note_writes(rewriter, lowered);
        crate::shared_words::note_overlaps(rewriter, lowered, &args);
        set_entry_point_abi(rewriter, op, lowered)?;
        match rewriter.converter().api() {
            Api::Vulkan => crate::arguments::bind(rewriter, source, lowered)?,
            Api::OpenCl => crate::arguments::pass_booleans_as_integers(rewriter, lowered)?,
        }
    }

    rewriter.at = InsertPoint::start(rewriter, entry);
    let passed = lowered.signature(rewriter).inputs.clone();
    rewriter.retain_args(entry, |_| false);
    for (index, arg) in args.into_iter().enumerate() {
        let value = match passed.get(index) {
            Some(&passed) => receive(rewriter, entry, arg, passed)?,
            None => gyre_spirv_conversion::allocate(rewriter, arg)?,
        };
        rewriter.replace_value(arg, &[value]);
    }
    // The entry block keeps the types that the caller passes, which may be narrow.
    for block in Vec::from_iter(lowered.body(rewriter).blocks(rewriter).skip(1)) {
        rewriter.convert_block(block)?;
    }
    Ok(())
}

/// Adds an argument of the type that the caller passes, and returns what stands for `arg`.
fn receive(rewriter: &mut Rewriter, entry: Block, arg: Value, passed: Type) -> Outcome<Value> {
    let ty = rewriter.converted_type_of(arg)?;
    let loc = arg.loc(rewriter);
    let received = rewriter.add_arg(entry, passed, loc);
    if passed == rewriter.converter().native_type(rewriter, arg.ty(rewriter))? {
        return Ok(integers::with_type(rewriter, received, ty));
    }
    words::from_word(rewriter, received, ty)
}

fn set_entry_point_abi(rewriter: &mut Rewriter, op: Func, lowered: Function) -> Outcome {
    let given = EntryPointAbi::find(rewriter, *op).cloned();
    let known = op.stated_block_size(rewriter).map(Vec::from);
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
    let may_be_open = crate::has_open_size(rewriter, *op)
        || given.is_some() && rewriter.converter().api() == Api::OpenCl;
    require!(
        abi.workgroup_size.is_some() || may_be_open,
        "has no workgroup size: give it '{ENTRY_POINT_ABI}' or 'known_block_size'"
    );
    let abi = rewriter.attr(abi);
    rewriter.set_attr_named(*lowered, ENTRY_POINT_ABI, Some(abi));
    Ok(())
}
