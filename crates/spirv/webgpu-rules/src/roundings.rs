//! Keeping each rounding of float arithmetic.
//!
//! WGSL has no `NoContraction`, and lets a driver fuse and regroup arithmetic, which undoes a
//! compensated sum. So the bits of each result pass through an exclusive or with a zero that no
//! compiler knows.

use gyre_driver_faults::opaque::{
    broadcast, disguise_result, is_exact_arithmetic, rewrite_with_predicate,
};
use gyre_ir_core::{Builder, Function, Ir, Op, Type, Value};
use gyre_spirv_dialect::ops::*;

/// Makes each op of exact arithmetic in a module round on its own.
pub fn keep_roundings(ir: &mut Ir, module: Module) {
    let choose = |ir: &Ir, function: Function| {
        function.walk(ir).filter(|&op| may_be_regrouped(ir, op)).collect()
    };
    rewrite_with_predicate(ir, module, choose, |b, always, ops| {
        let [zero, never] = [0, 3].map(|number| Constant::integer(b, Type::I32, number));
        let unknown_zero = Select::build(b, always, zero, never);
        for op in ops {
            disguise_result(b, op, |_, _| true, |b, float| through_bits(b, float, unknown_zero));
        }
    });
}

/// A result that is only stored has nothing to be regrouped with.
fn may_be_regrouped(ir: &Ir, op: Op) -> bool {
    is_exact_arithmetic(ir, op) && !op.result(ir).users(ir).all(|user| user.is::<Store>(ir))
}

fn through_bits(b: &mut Builder, float: Value, unknown_zero: Value) -> Value {
    let ty = float.ty(b);
    let words = ty.with_scalar(b, Type::I32);
    let zeros = broadcast(b, unknown_zero, words);
    let bits = Bitcast::build(b, float, words);
    let same_bits = BitwiseXor::build(b, bits, zeros);
    Bitcast::build(b, same_bits, ty)
}
