//! The arguments of an entry point that have no binding: push and specialization constants.

use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::{Attr, Builder, Function, InsertPoint, Name, Result, Type, Value, ensure};
use gyre_spirv_dialect::attrs::SPEC_ID;
use gyre_spirv_dialect::enums::StorageClass;
use gyre_spirv_dialect::ops::{
    AccessChain, AddressOf, Constant, GlobalVariable, Load, ReferenceOf, SpecConstant,
};
use gyre_spirv_dialect::types::{self, StructType};

use crate::layout::Layouts;

fn unused_name(b: &Builder, symbols: &mut SymbolTable, function: Function, suffix: &str) -> Name {
    symbols.unused_name(b, &format!("{}_{suffix}", function.sym_name(b).as_str(b)))
}

/// Reads some arguments from one block of push constants, since an entry point can't have two.
pub(crate) fn push_constants(
    b: &mut Builder,
    (symbols, layouts): (&mut SymbolTable, &mut Layouts),
    function: Function,
    args: &[Value],
) -> Result {
    if !args.iter().any(|arg| arg.is_used(b)) {
        return Ok(());
    }
    let block = b.ty(StructType::of(args.iter().map(|arg| arg.ty(b))));
    let ty = layouts.pointer(b, *function, types::pointer(b, block, StorageClass::PushConstant))?;
    let name = unused_name(b, symbols, function, "push_constants");
    let before = InsertPoint::Before(*function);
    symbols.insert(name, *b.with_point(before, |at| GlobalVariable::create(at, name, ty)));
    let block = AddressOf::build(b, name, ty);
    for (member, &arg) in (0..).zip(args) {
        if arg.is_used(b) {
            let member = Constant::integer(b, Type::I32, member);
            let pointer = AccessChain::to(b, block, &[member]);
            let value = Load::build(b, pointer);
            b.replace_uses(arg, value);
        }
    }
    Ok(())
}

/// Replaces an argument by a specialization constant, which is zero unless the host sets it.
pub(crate) fn specialize(
    b: &mut Builder,
    symbols: &mut SymbolTable,
    function: Function,
    arg: Value,
    id: Attr,
) -> Result {
    let ty = arg.ty(b);
    let zero = Attr::from_bits(b, ty, [0]).filter(|_| types::is_scalar(b, ty));
    let zero = zero.ok_or_else(|| function.error(b, "can specialize only scalar arguments"))?;
    ensure!(b, function, id.as_int_of(b, Type::I32).is_some(), "needs an i32 for '{SPEC_ID}'");
    let name = unused_name(b, symbols, function, "constant");
    let before = InsertPoint::Before(*function);
    let constant = *b.with_point(before, |at| SpecConstant::create(at, name, zero));
    b.set_attr_named(constant, SpecConstant::SPEC_ID, Some(id));
    symbols.insert(name, constant);
    let value = ReferenceOf::build(b, name, ty);
    b.replace_uses(arg, value);
    Ok(())
}
