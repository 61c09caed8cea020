//! Pointers whose variable is not evident, which logical addressing allows only with a capability.

use gyre_ir_core::{Ir, Op, OpKind, Result, Type, Value};
use gyre_spirv_dialect::enums::{Capability, Extension, StorageClass, Version};
use gyre_spirv_dialect::types::{self, PointerType, StructType};
use gyre_spirv_dialect::{Needs, ops};
use hashbrown::HashSet;

const fn needing(capabilities: &'static [Capability]) -> Needs {
    let extensions = &[Extension::KHR_variable_pointers];
    Needs { version: Some(Version::V1_3), capabilities, extensions }
}

static INTO_BUFFERS: Needs = needing(&[Capability::VariablePointersStorageBuffer]);
static INTO_WORKGROUP: Needs = needing(&[Capability::VariablePointers]);

/// What an op needs to have a variable pointer into memory of some class.
pub(crate) fn needs(ir: &Ir, op: Op, class: StorageClass) -> Result<&'static Needs> {
    match class {
        StorageClass::PhysicalStorageBuffer => Ok(Needs::NOTHING),
        StorageClass::StorageBuffer => Ok(&INTO_BUFFERS),
        StorageClass::Workgroup => Ok(&INTO_WORKGROUP),
        _ => {
            let message = format_args!(
                "has a variable pointer into {class:?} memory; \
                with logical addressing, only StorageBuffer and Workgroup allow that"
            );
            Err(op.error(ir, message))
        }
    }
}

/// Whether ops of a kind choose, move, return or pass on their operands.
pub(crate) fn are_made_by(kind: OpKind) -> bool {
    use ops::*;
    let branches = [Branch::KIND, BranchConditional::KIND, Switch::KIND];
    let others = [Select::KIND, PtrAccessChain::KIND, FunctionCall::KIND, ReturnValue::KIND];
    branches.contains(&kind) || others.contains(&kind)
}

/// The class of an operand of such an op, if the op makes a variable pointer of it.
///
/// A function may be given any pointer but one into a buffer, or to a part of workgroup memory.
pub(crate) fn made_of(ir: &Ir, op: Op, operand: Value) -> Option<StorageClass> {
    types::storage_class(ir, operand.ty(ir)).filter(|class| match class {
        _ if !op.is::<ops::FunctionCall>(ir) => true,
        StorageClass::Workgroup => operand.defined_by::<ops::AccessChain>(ir).is_some(),
        _ => *class == StorageClass::StorageBuffer,
    })
}

/// The classes of the pointers that can be stored through a pointer type, at any depth.
pub(crate) fn stored_through(ir: &Ir, pointer: Type) -> Vec<StorageClass> {
    let mut pending = Vec::from_iter(types::pointee(ir, pointer));
    let (mut classes, mut seen) = (Vec::new(), HashSet::new());
    while let Some(ty) = pending.pop() {
        classes.extend(ty.get::<PointerType>(ir).map(|stored| stored.storage_class));
        match ty.get::<StructType>(ir) {
            Some(_) if !seen.insert(ty) => {}
            Some(structure) => pending.extend(structure.members().iter().map(|member| member.ty)),
            None => pending.extend(types::member_type(ir, ty, 0)),
        }
    }
    classes
}
