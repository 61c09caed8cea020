//! Without being asked, a Vulkan driver may assume that there is no NaN, no infinity and no -0,
//! and may round in either direction.

use gyre_ir_core::{InsertPoint, Ir, Type};
use gyre_spirv_dialect::enums::{Capability, ExecutionMode, Extension};
use gyre_spirv_dialect::{TargetEnv, ops};

const MODES: [(Capability, ExecutionMode); 2] = [
    (Capability::SignedZeroInfNanPreserve, ExecutionMode::SignedZeroInfNanPreserve),
    (Capability::RoundingModeRTE, ExecutionMode::RoundingModeRTE),
];

const WIDTHS: [(Type, i32); 3] = [(Type::F16, 16), (Type::F32, 32), (Type::F64, 64)];

/// Asks for IEEE 754's rules in each entry point, for each width of float in the module, as far as
/// the target can.
pub fn declare_float_controls(ir: &mut Ir, module: ops::Module, target: &TargetEnv) {
    let available = MODES.iter().filter(|&&(capability, _)| target.has(capability));
    let modes = Vec::from_iter(available.map(|&(_, mode)| mode));
    if modes.is_empty() || !target.has_extension(Extension::KHR_float_controls) {
        return;
    }
    let widths = widths_in_use(ir, module);
    let body = module.body_block(ir);
    for entry_point in Vec::from_iter(body.ops(ir).filter_map(|op| op.get::<ops::EntryPoint>(ir))) {
        let function = entry_point.function(ir);
        let builder = &mut ir.builder(InsertPoint::End(body), entry_point.loc(ir));
        for &mode in &modes {
            for &width in &widths {
                ops::ExecutionMode::create(builder, function, mode, [width][..].into());
            }
        }
    }
}

fn widths_in_use(ir: &Ir, module: ops::Module) -> Vec<i32> {
    let mut is_used = [false; WIDTHS.len()];
    let types = module.walk(ir).flat_map(|op| op.results(ir).types(ir));
    for scalar in types.filter(|&ty| ty != Type::I32).map(|ty| ty.scalar(ir)) {
        if let Some(position) = WIDTHS.iter().position(|&(float, _)| float == scalar) {
            is_used[position] = true;
        }
    }
    WIDTHS.iter().zip(is_used).filter(|&(_, is_used)| is_used).map(|(row, _)| row.1).collect()
}
