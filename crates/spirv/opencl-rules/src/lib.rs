//! What OpenCL asks of a `spirv.module` beyond SPIR-V's own rules.

use gyre_ir_core::{Function, InsertPoint, Ir, Result, ensure};
use gyre_spirv_dialect::enums::{self, StorageClass};
use gyre_spirv_dialect::ops::{EntryPoint, ExecutionMode, Module};
use gyre_spirv_dialect::{attrs, types};

/// Checks that a host can pass the parameters of each kernel, before those are entry points.
///
/// # Errors
/// If one points to memory that a host can't reach.
pub fn check_parameters(ir: &Ir, module: Module) -> Result {
    use StorageClass::{CrossWorkgroup, UniformConstant, Workgroup};
    for function in module.body_block(ir).ops(ir).filter_map(|op| op.get::<Function>(ir)) {
        if function.attr_named(ir, attrs::ENTRY_POINT_ABI).is_none() {
            continue;
        }
        for (index, &ty) in function.signature(ir).inputs.iter().enumerate() {
            let class = types::storage_class(ir, ty).unwrap_or(CrossWorkgroup);
            let can_pass = matches!(class, CrossWorkgroup | UniformConstant | Workgroup);
            ensure!(
                ir,
                function,
                can_pass,
                "has argument {index} in {class:?} memory, which a host can't pass"
            );
        }
    }
    Ok(())
}

/// Forbids fused arithmetic in each entry point, since OpenCL has no `NoContraction`.
pub fn forbid_contraction(ir: &mut Ir, module: Module) {
    let body = module.body_block(ir);
    for entry_point in Vec::from_iter(body.ops(ir).filter_map(|op| op.get::<EntryPoint>(ir))) {
        let function = entry_point.function(ir);
        let builder = &mut ir.builder(InsertPoint::End(body), entry_point.loc(ir));
        ExecutionMode::create(
            builder,
            function,
            enums::ExecutionMode::ContractionOff,
            Default::default(),
        );
    }
}
