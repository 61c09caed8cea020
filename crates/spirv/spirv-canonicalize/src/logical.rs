//! Comparisons, their negation, and `Select`.

use std::cmp::Ordering;

use gyre_ir_core::{Attr, Builder, DeclaredOp, Int, Ir, OpKind, Registry, Value};
use gyre_rewrite_driver::{Rules, lanes};
use gyre_spirv_dialect::ops::*;

use crate::integer;
use crate::operands::operands;

pub(crate) fn register(registry: &mut Registry) {
    comparison::<IEqual>(registry, Int::ucmp, Ordering::is_eq);
    comparison::<INotEqual>(registry, Int::ucmp, Ordering::is_ne);
    comparison::<SLessThan>(registry, Int::scmp, Ordering::is_lt);
    comparison::<SLessThanEqual>(registry, Int::scmp, Ordering::is_le);
    comparison::<SGreaterThan>(registry, Int::scmp, Ordering::is_gt);
    comparison::<SGreaterThanEqual>(registry, Int::scmp, Ordering::is_ge);
    comparison::<ULessThan>(registry, Int::ucmp, Ordering::is_lt);
    comparison::<ULessThanEqual>(registry, Int::ucmp, Ordering::is_le);
    comparison::<UGreaterThan>(registry, Int::ucmp, Ordering::is_gt);
    comparison::<UGreaterThanEqual>(registry, Int::ucmp, Ordering::is_ge);
    comparison::<LogicalEqual>(registry, Int::ucmp, Ordering::is_eq);

    registry.canonicalize(negated_comparison).fold(known_side).fold(known_lanes);
}

/// Adds the folds of a comparison: of constants, and of a value with itself.
fn comparison<V: DeclaredOp>(
    registry: &mut Registry,
    order: fn(Int, Int) -> Ordering,
    holds: fn(Ordering) -> bool,
) {
    integer::partial::<V>(registry, move |x, y| Some(Int::from_bool(holds(order(x, y)))), &[]);
    registry.fold(move |ir, op: V| {
        let [lhs, rhs] = operands(ir, op);
        (lhs == rhs).then(|| lanes::splat(ir, op.op().result(ir).ty(ir), holds(Ordering::Equal)))?
    });
}

/// Pairs of comparisons of which exactly one holds, even for NaN.
static OPPOSITES: [[OpKind; 2]; 13] = [
    [IEqual::KIND, INotEqual::KIND],
    [LogicalEqual::KIND, LogicalNotEqual::KIND],
    [SLessThan::KIND, SGreaterThanEqual::KIND],
    [SLessThanEqual::KIND, SGreaterThan::KIND],
    [ULessThan::KIND, UGreaterThanEqual::KIND],
    [ULessThanEqual::KIND, UGreaterThan::KIND],
    [FOrdEqual::KIND, FUnordNotEqual::KIND],
    [FOrdNotEqual::KIND, FUnordEqual::KIND],
    [FOrdLessThan::KIND, FUnordGreaterThanEqual::KIND],
    [FOrdLessThanEqual::KIND, FUnordGreaterThan::KIND],
    [FOrdGreaterThan::KIND, FUnordLessThanEqual::KIND],
    [FOrdGreaterThanEqual::KIND, FUnordLessThan::KIND],
    [Ordered::KIND, Unordered::KIND],
];

/// !(x < y) = x >= y, and so on
fn negated_comparison(b: &mut Builder, op: LogicalNot) -> Option<Value> {
    let comparison = op.operand(b).defining_op(b)?;
    let kind = comparison.kind(b);
    let &[one, other] = OPPOSITES.iter().find(|pair| pair.contains(&kind))?;
    let operands = operands::<2>(b, comparison);
    let ty = op.result(b).ty(b);
    Some(b.build(if kind == one { other } else { one }, &operands, ty))
}

/// true ? x : y = x, false ? x : y = y, and c ? x : x = x
fn known_side(ir: &Ir, op: Select) -> Option<Value> {
    let [condition, x, y] = operands(ir, op);
    Some(if x == y || lanes::uniform(ir, condition)? { x } else { y })
}

/// A choice among constants, lane by lane.
fn known_lanes(ir: &Ir, op: Select) -> Option<Attr> {
    let choose = |[condition, x, y]: [u64; 3]| Some(if condition != 0 { x } else { y });
    lanes::evaluate(ir, operands(ir, op), op.result(ir).ty(ir), choose)
}
