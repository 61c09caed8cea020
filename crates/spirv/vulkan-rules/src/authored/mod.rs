//! The rules that the verifier leaves to the author of a `spirv.module`, and that a binary must
//! keep all the same. Lowered modules keep them by construction.

mod buffers;
mod control;

use std::collections::HashSet;

use gyre_ir_core::{Ir, Op, Result, ensure};
use gyre_spirv_dialect::enums::{
    BuiltIn, Capability, Enum, ExecutionMode, ExecutionModel, MemoryModel, MemorySemantics, Scope,
};
use gyre_spirv_dialect::ops::{self, EntryPoint, Func, Module};
use gyre_spirv_dialect::types::CooperativeMatrixType;
use gyre_spirv_passes::check_workgroup_size;

/// Gives a module its interface and its layouts, and checks what can't be made up for.
///
/// # Errors
/// If the module has no entry point or a recursive function, or breaks a rule for its buffers, its
/// control flow or its synchronization.
pub fn complete_authored(ir: &mut Ir, module: Module) -> Result {
    gyre_spirv_passes::lower_abi(ir, module)?;
    check_entry_points(ir, module)?;
    if module.memory_model(ir) == MemoryModel::OpenCL {
        return Ok(());
    }
    if let Some(recursion) = gyre_passes::find_recursion(ir, *module) {
        return Err(recursion.function.error(ir, "is recursive, but a GPU has no stack"));
    }
    gyre_spirv_passes::lay_out_buffers(ir, module)?;
    let has_matrices = module.memory_model(ir) == MemoryModel::Vulkan;
    module.walk(ir).skip(1).try_for_each(|op| {
        let is_matrix = op.results(ir).types(ir).any(|ty| ty.is::<CooperativeMatrixType>(ir));
        ensure!(ir, op, has_matrices || !is_matrix, "needs the Vulkan memory model");
        op.get(ir).map_or(Ok(()), |variable| buffers::check(ir, variable))?;
        control::check(ir, op)?;
        check_synchronization(ir, op)
    })
}

fn check_entry_points(ir: &Ir, module: Module) -> Result {
    let members = || module.body_block(ir).ops(ir);
    let entry_points = || members().filter_map(|op| op.get::<EntryPoint>(ir));
    let modes = || members().filter_map(|op| op.get::<ops::ExecutionMode>(ir));
    let is_library =
        module.vce(ir).is_some_and(|it| it.capabilities.contains(&Capability::Linkage));
    let is_linked = |op: Op| op.get::<Func>(ir).is_some_and(|it| it.linkage(ir).is_some());
    let is_entry =
        |op: Op| op.is::<EntryPoint>(ir) || op.is::<ops::GraphEntryPoint>(ir) || is_linked(op);
    ensure!(ir, module, is_library || members().any(is_entry), "has no entry point");

    let entered = HashSet::<_>::from_iter(entry_points().map(|op| op.function(ir)));
    for mode in modes() {
        ensure!(ir, mode, entered.contains(&mode.function(ir)), "names no entry point");
    }
    let sizes = modes().filter(|mode| mode.execution_mode(ir) == ExecutionMode::LocalSize);
    let mut sized = HashSet::new();
    for size in sizes {
        check_workgroup_size(ir, *size, size.values(ir).iter().map(|&threads| threads as u32))?;
        ensure!(ir, size, sized.insert(size.function(ir)), "states a second workgroup size");
    }
    let has_built_in_size = members().any(|op| is_workgroup_size(ir, op));
    let mut shaders = HashSet::new();
    for op in entry_points().filter(|op| op.execution_model(ir) != ExecutionModel::Kernel) {
        let lacks_size = op.execution_model(ir) == ExecutionModel::GLCompute
            && !(has_built_in_size || sized.contains(&op.function(ir)));
        ensure!(ir, op, !lacks_size, "needs a workgroup size: the execution mode \"LocalSize\"");
        shaders.insert(op.function(ir));
    }
    let functions = members().filter_map(|op| op.get::<Func>(ir));
    for function in functions.filter(|function| shaders.contains(&function.sym_name(ir))) {
        let signature = function.as_function().signature(ir);
        let is_plain = signature.inputs.is_empty() && signature.results.is_empty();
        ensure!(ir, function, is_plain, "is a shader, so it can have no arguments and no result");
    }
    Ok(())
}

fn is_workgroup_size(ir: &Ir, op: Op) -> bool {
    let name = op.attr_named(ir, "built_in").and_then(|name| name.get::<gyre_ir_core::Name>(ir));
    name.is_some_and(|name| name.as_str(ir) == BuiltIn::WorkgroupSize.keyword())
}

/// Vulkan's rules for the scopes and the semantics of atomics and barriers.
fn check_synchronization(ir: &Ir, op: Op) -> Result {
    use MemorySemantics as Semantics;
    let orders = Semantics::ACQUIRE | Semantics::RELEASE | Semantics::ACQUIRE_RELEASE;
    let memories = Semantics::UNIFORM_MEMORY
        | Semantics::WORKGROUP_MEMORY
        | Semantics::IMAGE_MEMORY
        | Semantics::OUTPUT_MEMORY;
    for &attr in op.attrs(ir).iter().flatten() {
        let is_too_wide = Scope::from_attr(ir, attr) == Some(Scope::CrossDevice);
        ensure!(ir, op, !is_too_wide, "has the scope CrossDevice, which Vulkan lacks");
        let Some(semantics) = Semantics::from_attr(ir, attr) else { continue };
        let is_sequential = semantics.contains(Semantics::SEQUENTIALLY_CONSISTENT);
        ensure!(ir, op, !is_sequential, "is SequentiallyConsistent, which Vulkan lacks");
        ensure!(
            ir,
            op,
            semantics.intersects(orders) == semantics.intersects(memories),
            "needs an order with a kind of memory, as in Release|UniformMemory, or neither"
        );
    }
    Ok(())
}
