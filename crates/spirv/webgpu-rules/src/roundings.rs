//! Keeping each rounding of float arithmetic.
//!
//! WGSL has no `NoContraction`, and lets a driver fuse and regroup arithmetic, which undoes a
//! compensated sum. So the bits of each result pass through an exclusive or with a zero that no
//! compiler knows.

use gyre_ir_core::{Builder, Function, InsertPoint, Ir, Op, Type, Value};
use gyre_spirv_dialect::enums::BuiltIn;
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types;

use gyre_driver_faults::Coordinates;
use gyre_driver_faults::hidden_zeros::{has_workgroups, is_exact_arithmetic};

/// Makes each op of exact arithmetic in a module round on its own.
pub fn keep_roundings(ir: &mut Ir, module: Module) {
    let functions = module.body_block(ir).ops(ir).filter_map(|op| op.get::<Function>(ir));
    let mut group_counts = None;
    for function in Vec::from_iter(functions) {
        let ops = Vec::from_iter(function.walk(ir).filter(|&op| may_be_regrouped(ir, op)));
        let Some(entry) = function.entry(ir).filter(|_| !ops.is_empty()) else { continue };
        let add = || Coordinates::of(ir, module, BuiltIn::NumWorkgroups, Type::I32);
        let counts = *group_counts.get_or_insert_with(add);
        let b = &mut ir.builder(InsertPoint::start(ir, entry), function.loc(ir));
        let is_running = has_workgroups(b, counts);
        let [zero, never] = [0, 3].map(|number| Constant::integer(b, Type::I32, number));
        let unknown_zero = Select::build(b, is_running, zero, never);
        for op in ops {
            let result = op.result(ir);
            let uses = Vec::from_iter(result.uses(ir));
            let after = &mut ir.builder(InsertPoint::after(ir, op), op.loc(ir));
            let kept = through_bits(after, result, unknown_zero);
            uses.into_iter().for_each(|operand| ir.set_use(operand, kept));
        }
    }
}

/// A result that is only stored has nothing to be regrouped with.
fn may_be_regrouped(ir: &Ir, op: Op) -> bool {
    is_exact_arithmetic(ir, op) && !op.result(ir).users(ir).all(|user| user.is::<Store>(ir))
}

fn through_bits(b: &mut Builder, float: Value, unknown_zero: Value) -> Value {
    let ty = float.ty(b);
    let words = ty.with_scalar(b, Type::I32);
    let zeros = match types::lanes(b, ty) as usize {
        1 => unknown_zero,
        lanes => CompositeConstruct::build(b, &vec![unknown_zero; lanes], words),
    };
    let bits = Bitcast::build(b, float, words);
    let same_bits = BitwiseXor::build(b, bits, zeros);
    Bitcast::build(b, same_bits, ty)
}
