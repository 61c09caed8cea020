//! Without being asked, a Vulkan driver may assume that there is no NaN, no infinity and no -0.

use gyre_ir_core::{InsertPoint, Ir, Type};
use gyre_spirv_dialect::enums::{Capability, ExecutionMode, Extension};
use gyre_spirv_dialect::{TargetEnv, ops};

/// Asks for them in each entry point, for each width of float in the module, if the target can.
pub(crate) fn preserve_special_values(ir: &mut Ir, module: ops::Module, target: &TargetEnv) {
    if !target.has(Capability::SignedZeroInfNanPreserve)
        || !target.has_extension(Extension::KHR_float_controls)
    {
        return;
    }
    let mut widths = [(Type::F16, 16, false), (Type::F32, 32, false), (Type::F64, 64, false)];
    for ty in module.walk(ir).flat_map(|op| op.results(ir).types(ir)).filter(|&ty| ty != Type::I32)
    {
        let scalar = ty.scalar(ir);
        widths.iter_mut().for_each(|(float, _, is_used)| *is_used |= *float == scalar);
    }
    let body = module.body_block(ir);
    for entry_point in Vec::from_iter(body.ops(ir).filter_map(|op| op.get::<ops::EntryPoint>(ir))) {
        let (function, loc) = (entry_point.function(ir), entry_point.loc(ir));
        for (_, width, _) in widths.into_iter().filter(|width| width.2) {
            let builder = &mut ir.builder(InsertPoint::End(body), loc);
            ops::ExecutionMode::create(
                builder,
                function,
                ExecutionMode::SignedZeroInfNanPreserve,
                [width][..].into(),
            );
        }
    }
}
