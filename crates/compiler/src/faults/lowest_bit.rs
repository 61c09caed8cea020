//! Taking the lowest bit of an integer as a bit field.
//!
//! NVIDIA's driver divides `f64` with [the conversion that it gets wrong](super::wide_conversion).
//! That can't be avoided, so such a module avoids the masks that then go wrong.

use gyre_ir_core::{Int, Ir, Op, Type};
use gyre_rewrite_driver::lanes;
use gyre_spirv_dialect::ops::*;

/// Whether an op sets the fault off in its whole module.
pub(super) fn is_trigger(ir: &Ir, op: Op) -> bool {
    let kinds = [FDiv::KIND, FRem::KIND, FMod::KIND, gl::Sqrt::KIND, gl::InverseSqrt::KIND];
    kinds.contains(&op.kind(ir)) && op.result(ir).ty(ir).scalar(ir) == Type::F64
}

pub(super) fn extract_as_fields(ir: &mut Ir, module: Module) {
    for op in Vec::from_iter(module.walk(ir).filter_map(|op| op.get::<BitwiseAnd>(ir))) {
        let is_one = |value| lanes::all(ir, value, |lane: Int| lane.unsigned() == 1);
        let value = match (op.lhs(ir), op.rhs(ir)) {
            (value, mask) | (mask, value) if is_one(mask) => value,
            _ => continue,
        };
        let (ty, words) = (value.ty(ir), value.ty(ir).with_scalar(ir, Type::I32));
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
