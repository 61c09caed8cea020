//! Taking the lowest bit of an integer as a bit field.
//!
//! NVIDIA's driver gets a mask of that bit wrong in a shader that
//! [divides floats exactly](super::wide_arithmetic), if the integer comes from an `i64`.

use gyre_ir_core::{Int, Ir, Type};
use gyre_rewrite_driver::lanes;
use gyre_spirv_dialect::ops::*;

pub(super) fn extract_as_fields(ir: &mut Ir, module: Module) {
    for op in Vec::from_iter(module.walk(ir).filter_map(|op| op.get::<BitwiseAnd>(ir))) {
        let is_one = |value| lanes::all(ir, value, |lane: Int| lane.unsigned() == 1);
        let value = match (op.lhs(ir), op.rhs(ir)) {
            (value, mask) | (mask, value) if is_one(mask) => value,
            _ => continue,
        };
        let ty = value.ty(ir);
        let words = value.ty(ir).with_scalar(ir, Type::I32);
        let b = &mut ir.builder_before(**op);
        let [offset, count] = [0, 1].map(|number| Constant::integer(b, Type::I32, number));
        // Vulkan has bit fields only of 32 bits.
        let bit = match ty.scalar(b) {
            Type::I32 => BitFieldUExtract::build(b, value, offset, count),
            Type::I64 => {
                let low = UConvert::build(b, value, words);
                let bit = BitFieldUExtract::build(b, low, offset, count);
                UConvert::build(b, bit, ty)
            }
            _ => continue,
        };
        ir.replace_op(**op, &[bit]);
    }
}
