//! Keeping NVIDIA's driver from simplifying 64-bit arithmetic.
//!
//! A division of floats that must round exactly has the effect of
//! [the conversion that it gets wrong](super::wide_conversion), and can't be avoided. In such a
//! shader the driver combines neighbouring ops on `i64` wrongly. So each result is mixed with a
//! zero that the driver doesn't know, which leaves it nothing to combine.

use gyre_ir_core::{Builder, Effects, Function, InsertPoint, Ir, Op, Type, Value};
use gyre_spirv_dialect::enums::BuiltIn;
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types;

use crate::built_ins::Coordinates;
use crate::hidden_zeros::has_workgroups;

/// What the driver takes the zero's other value for. Its bits have no pattern to exploit.
const NOISE: i64 = 0x1E37_79B9_7F4A_7C15;

/// Whether an op sets the fault off in its whole module, which may have declared a rounding mode.
pub(super) fn is_trigger(ir: &Ir, op: Op, has_rounding_mode: bool) -> bool {
    let is_double = || op.result(ir).ty(ir).scalar(ir) == Type::F64;
    if [FDiv::KIND, FRem::KIND, FMod::KIND].contains(&op.kind(ir)) {
        return has_rounding_mode || is_double();
    }
    (op.is::<gl::Sqrt>(ir) || op.is::<gl::InverseSqrt>(ir)) && is_double()
}

pub(super) fn hide_results(ir: &mut Ir, module: Module) {
    let functions = module.body_block(ir).ops(ir).filter_map(|op| op.get::<Function>(ir));
    let mut group_counts = None;
    for function in Vec::from_iter(functions) {
        let ops = Vec::from_iter(function.walk(ir).filter(|&op| is_wide_arithmetic(ir, op)));
        let Some(entry) = function.entry(ir).filter(|_| !ops.is_empty()) else { continue };
        let counts = *group_counts
            .get_or_insert_with(|| Coordinates::of(ir, module, BuiltIn::NumWorkgroups, Type::I32));
        let start = InsertPoint::start(ir, entry);
        let zero = hidden_zero(&mut ir.builder(start, function.loc(ir)), counts);
        for op in ops {
            mix(ir, op, zero);
        }
    }
}

fn is_wide_arithmetic(ir: &Ir, op: Op) -> bool {
    let only_moves = op.is::<Bitcast>(ir)
        || op.is::<CompositeConstruct>(ir)
        || op.is::<CompositeExtract>(ir)
        || op.is::<CompositeInsert>(ir);
    let computes = op.own_effects(ir) < Effects::Reads && !op.operands(ir).is_empty();
    let is_wide = op.results(ir).len() == 1 && op.result(ir).ty(ir).scalar(ir) == Type::I64;
    is_wide && computes && !only_moves
}

fn hidden_zero(b: &mut Builder, group_counts: Coordinates) -> Value {
    let is_running = has_workgroups(b, group_counts);
    let [zero, noise] = [0, NOISE].map(|number| Constant::integer(b, Type::I64, number));
    Select::build(b, is_running, zero, noise)
}

fn mix(ir: &mut Ir, op: Op, mut zero: Value) {
    let (result, ty) = (op.result(ir), op.result(ir).ty(ir));
    let uses = Vec::from_iter(result.uses(ir));
    let b = &mut ir.builder(InsertPoint::after(ir, op), op.loc(ir));
    if types::is_vector(b, ty) {
        let lanes = vec![zero; types::lanes(b, ty) as usize];
        zero = CompositeConstruct::build(b, &lanes, ty);
    }
    let mixed = BitwiseXor::build(b, result, zero);
    uses.into_iter().for_each(|operand| ir.set_use(operand, mixed));
}
