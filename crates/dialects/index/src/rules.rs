//! The folds and canonicalization patterns of `index`.

use gyre_arith::rules::{
    Compute, compare_integers, fold_by, gather_constants, operands_of, resize,
};
use gyre_ir_core::{Builder, Int, Registry, SingleOp, Value};
use gyre_rewrite_driver::Rules;
use gyre_rewrite_driver::laws::{Law, Law::*, Special::*};

use crate::*;

pub(crate) fn register(r: &mut Registry) {
    associative::<Add>(r, |a, b| Some(a + b), &[Neutral(Zero)]);
    associative::<Mul>(r, |a, b| Some(a * b), &[Neutral(One), Absorbing(Zero)]);
    associative::<MaxS>(r, |a, b| Some(a.smax(b)), &[]);
    associative::<MaxU>(r, |a, b| Some(a.umax(b)), &[]);
    associative::<MinS>(r, |a, b| Some(a.smin(b)), &[]);
    associative::<MinU>(r, |a, b| Some(a.umin(b)), &[]);
    associative::<And>(r, |a, b| Some(a & b), &[]);
    associative::<Or>(r, |a, b| Some(a | b), &[]);
    associative::<XOr>(r, |a, b| Some(a ^ b), &[]);
    fold_by::<Sub>(r, |a, b| Some(a - b), &[Neutral(Zero)]);
    fold_by::<DivS>(r, Int::sdiv, &[]);
    fold_by::<DivU>(r, Int::udiv, &[]);
    fold_by::<CeilDivS>(r, Int::ceil_sdiv, &[]);
    fold_by::<CeilDivU>(r, Int::ceil_udiv, &[]);
    fold_by::<FloorDivS>(r, Int::floor_sdiv, &[]);
    fold_by::<RemS>(r, Int::srem, &[]);
    fold_by::<RemU>(r, Int::urem, &[]);
    fold_by::<Shl>(r, Int::shl, &[]);
    fold_by::<ShrS>(r, Int::ashr, &[]);
    fold_by::<ShrU>(r, Int::lshr, &[]);
    r.fold(resize::<CastS>(Int::sext)).fold(resize::<CastU>(Int::zext));
    r.fold(|ir, op: Cmp| compare_integers(ir, *op, || op.predicate(ir)));
    r.canonicalize(compare_difference);
}

fn associative<V: SingleOp>(registry: &mut Registry, compute: Compute, laws: &'static [Law]) {
    fold_by::<V>(registry, compute, laws);
    gather_constants::<V>(registry, compute);
}

/// (x - y == 0) = (x == y). An ordering would differ where the difference wraps around.
fn compare_difference(b: &mut Builder, op: Cmp) -> Option<Value> {
    let ([x, y], predicate) = (operands_of::<Sub, 2>(b, op.lhs(b))?, op.predicate(b));
    let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
    (is_equality && Zero.is(b, op.rhs(b))).then(|| Cmp::build(b, x, y, predicate))
}
