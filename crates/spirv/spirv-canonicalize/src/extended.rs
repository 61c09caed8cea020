//! Arithmetic whose result is a struct of the low bits and of what didn't fit.

use gyre_ir_core::{Builder, DeclaredOp, Int, Registry, Value};
use gyre_rewrite_driver::laws::{self, Law, Law::*, Special::*};
use gyre_rewrite_driver::{Folded, Rules, lanes};
use gyre_spirv_dialect::ops::*;

use crate::operands::operands;

pub(crate) fn register(registry: &mut Registry) {
    extended::<IAddCarry>(registry, |x, y| with_flag(x.carrying_add(y)), &[Neutral(Zero)]);
    extended::<ISubBorrow>(registry, |x, y| with_flag(x.borrowing_sub(y)), &[Neutral(Zero)]);
    // The high half of x * 1 is zero only if x has no sign.
    extended::<SMulExtended>(registry, |x, y| [x * y, x.smul_high(y)], &[Absorbing(Zero)]);
    extended::<UMulExtended>(
        registry,
        |x, y| [x * y, x.umul_high(y)],
        &[Absorbing(Zero), Neutral(One)],
    );
}

/// The low and the high member of a result.
type Compute = fn(Int, Int) -> [Int; 2];

fn with_flag((low, flag): (Int, bool)) -> [Int; 2] {
    [low, Int::new(flag.into(), low.width())]
}

/// Adds the patterns of an op. Its laws give the low member, and hold only where the high one is 0.
fn extended<V: DeclaredOp>(registry: &mut Registry, compute: Compute, laws: &'static [Law]) {
    registry.canonicalize(move |b, op: V| {
        let op = op.op().get(b)?;
        by_law(b, op, laws).or_else(|| computed(b, op, compute))
    });
}

/// x ∘ k = (low, 0)
fn by_law(b: &mut Builder, op: ExtendedArithmetic, laws: &[Law]) -> Option<Value> {
    let Folded::Value(low) = laws::apply(b, operands(b, op), laws)? else {
        return None;
    };
    let member = low.ty(b);
    let pair = op.result(b).ty(b);
    let high = Constant::integer(b, member, 0);
    Some(CompositeConstruct::build(b, &[low, high], pair))
}

/// c ∘ d = (low, high). MLIR has no constants of struct type, so the members are inserted.
fn computed(b: &mut Builder, op: ExtendedArithmetic, compute: Compute) -> Option<Value> {
    let operands = operands(b, op);
    let ty = op.lhs(b).ty(b);
    let pair = op.result(b).ty(b);
    let member =
        |index: usize| lanes::evaluate(b, operands, ty, |[c, d]| Some(compute(c, d)[index]));
    let [low, high] = [member(0)?, member(1)?].map(|value| Constant::build(b, value, ty));
    let empty = Undef::build(b, pair);
    let half = CompositeInsert::build(b, low, empty, [0][..].into());
    Some(CompositeInsert::build(b, high, half, [1][..].into()))
}
