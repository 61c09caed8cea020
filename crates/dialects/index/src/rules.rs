//! The folds and canonicalization patterns of `index`.

use gyre_arith::rules::{
    Compute, IntegerRows, compare_integers, gather_constants, operands_of, resize,
};
use gyre_ir_core::{Builder, Int, Registry, SingleOp, Value};
use gyre_rewrite_driver::Rules;
use gyre_rewrite_driver::laws::{Law, Law::*, Special::*};

use crate::*;

pub(crate) fn associative_ops(rows: &mut impl IntegerRows) {
    rows.row::<Add>(|a, b| Some(a + b), &[Neutral(Zero)]);
    rows.row::<Mul>(|a, b| Some(a * b), &[Neutral(One), Absorbing(Zero)]);
    rows.row::<MaxS>(|a, b| Some(a.smax(b)), &[]);
    rows.row::<MaxU>(|a, b| Some(a.umax(b)), &[]);
    rows.row::<MinS>(|a, b| Some(a.smin(b)), &[]);
    rows.row::<MinU>(|a, b| Some(a.umin(b)), &[]);
    rows.row::<And>(|a, b| Some(a & b), &[]);
    rows.row::<Or>(|a, b| Some(a | b), &[]);
    rows.row::<XOr>(|a, b| Some(a ^ b), &[]);
}

pub(crate) fn other_binary_ops(rows: &mut impl IntegerRows) {
    rows.row::<Sub>(|a, b| Some(a - b), &[Neutral(Zero)]);
    rows.row::<DivS>(Int::sdiv, &[]);
    rows.row::<DivU>(Int::udiv, &[]);
    rows.row::<CeilDivS>(Int::ceil_sdiv, &[]);
    rows.row::<CeilDivU>(Int::ceil_udiv, &[]);
    rows.row::<FloorDivS>(Int::floor_sdiv, &[]);
    rows.row::<RemS>(Int::srem, &[]);
    rows.row::<RemU>(Int::urem, &[]);
    rows.row::<Shl>(Int::shl, &[]);
    rows.row::<ShrS>(Int::ashr, &[]);
    rows.row::<ShrU>(Int::lshr, &[]);
}

pub(crate) fn register(r: &mut Registry) {
    associative_ops(&mut Associative(r));
    other_binary_ops(r);
    r.fold(resize::<CastS>(Int::sext)).fold(resize::<CastU>(Int::zext));
    r.fold(|ir, op: Cmp| compare_integers(ir, *op, || op.predicate(ir)));
    r.canonicalize(compare_difference);
}

/// Adds the fold of each op, and the pattern that gathers its constants.
struct Associative<'a>(&'a mut Registry);

impl IntegerRows for Associative<'_> {
    fn row<V: SingleOp>(&mut self, compute: Compute, laws: &'static [Law]) {
        self.0.row::<V>(compute, laws);
        gather_constants::<V>(self.0, compute);
    }
}

/// (x - y == 0) = (x == y). An ordering would differ where the difference wraps around.
fn compare_difference(b: &mut Builder, op: Cmp) -> Option<Value> {
    let ([x, y], predicate) = (operands_of::<Sub, 2>(b, op.lhs(b))?, op.predicate(b));
    let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
    (is_equality && Zero.is(b, op.rhs(b))).then(|| Cmp::build(b, x, y, predicate))
}
