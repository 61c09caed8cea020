//! Pointers whose variable is not evident, which logical addressing allows only with a capability.

use gyre_ir_core::{Ir, Op, OpKind, Result, Type, Value};
use gyre_spirv_dialect::enums::{Capability, Extension, StorageClass, Version};
use gyre_spirv_dialect::{Needs, Requirements, ops, types};
use hashbrown::HashSet;

const fn needing(capabilities: &'static [Capability]) -> Needs {
    let extensions = &[Extension::KHR_variable_pointers];
    Needs { version: Some(Version::V1_3), capabilities, extensions }
}

static INTO_BUFFERS: Needs = needing(&[Capability::VariablePointersStorageBuffer]);
static INTO_WORKGROUP: Needs = needing(&[Capability::VariablePointers]);

/// Whether [`needs`] can find anything in an op of a kind.
///
/// A load or a store of a pointer is not among them: it needs a variable that holds pointers.
pub(crate) fn may_arise_in(kind: OpKind) -> bool {
    use ops::*;
    [Select::KIND, PtrAccessChain::KIND, FunctionCall::KIND, ReturnValue::KIND, Variable::KIND]
        .into_iter()
        .chain([GlobalVariable::KIND, Branch::KIND, BranchConditional::KIND, Switch::KIND])
        .any(|known| known == kind)
}

/// What an op needs for the pointers that it chooses, moves, returns, holds or passes on.
pub(crate) fn needs(ir: &Ir, op: Op) -> Result<Requirements> {
    let mut requirements = Requirements::default();
    let mut add = |ty| {
        match types::storage_class(ir, ty) {
            None | Some(StorageClass::PhysicalStorageBuffer) => {}
            Some(StorageClass::StorageBuffer) => requirements.add(&INTO_BUFFERS),
            Some(StorageClass::Workgroup) => requirements.add(&INTO_WORKGROUP),
            Some(class) => {
                let message = format_args!(
                    "has a variable pointer into {class:?} memory; \
                    with logical addressing, only StorageBuffer and Workgroup allow that"
                );
                return Err(op.error(ir, message));
            }
        }
        Ok(())
    };
    let variable = (op.get::<ops::GlobalVariable>(ir).map(|global| global.ty(ir)))
        .or_else(|| Some(op.get::<ops::Variable>(ir)?.pointer(ir).ty(ir)));
    if let Some(pointee) = variable.and_then(|ty| types::pointee(ir, ty)) {
        held_types(ir, pointee).try_for_each(add)?;
    } else {
        let is_call = op.is::<ops::FunctionCall>(ir);
        let operands = op.operands(ir).iter().filter(|&&it| !is_call || !is_plain_argument(ir, it));
        operands.map(|operand| operand.ty(ir)).try_for_each(&mut add)?;
    }
    Ok(requirements)
}

/// A type and, once each, those of its members at any depth.
fn held_types(ir: &Ir, ty: Type) -> impl Iterator<Item = Type> {
    let (mut next, mut pending, mut seen) = (Some(ty), Vec::new(), HashSet::new());
    std::iter::from_fn(move || {
        let ty = next.take().or_else(|| pending.pop())?;
        match ty.get::<types::StructType>(ir) {
            Some(it) => {
                pending.extend(it.members().iter().map(|it| it.ty).filter(|&ty| seen.insert(ty)))
            }
            None => next = types::member_type(ir, ty, 0),
        }
        Some(ty)
    })
}

/// A function may be given any pointer but one into a buffer, or into a part of workgroup memory.
fn is_plain_argument(ir: &Ir, argument: Value) -> bool {
    match types::storage_class(ir, argument.ty(ir)) {
        Some(StorageClass::StorageBuffer) => false,
        Some(StorageClass::Workgroup) => argument.defined_by::<ops::AccessChain>(ir).is_none(),
        _ => true,
    }
}
