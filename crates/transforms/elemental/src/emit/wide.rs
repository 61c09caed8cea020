//! Indices that don't fit the 32 bits of a kernel's `index`.
//!
//! A tensor that is never stored can have more than 2³¹ elements. Sums may wrap around without
//! harm, but what is divided, compared or cast is computed in `i64`.

use gyre_arith::{AddI, FloorDivSI, IndexCast, IndexCastUI, MulI, SubI};
use gyre_integer_ranges::Interval;
use gyre_ir_core::{Attr, Type, recursive};

use crate::division::UNBOUNDED;
use crate::graph::{Expr, Kind};
use crate::sum::Sum;

/// Whether an index has bounds, and those are beyond 32 bits.
fn is_wide(index: Expr) -> bool {
    let range = index.range();
    index.ty() == Type::INDEX
        && !range.is_within(Interval::of_width(32))
        && range.is_within(Interval { min: -UNBOUNDED, max: UNBOUNDED })
}

fn has_wide_operand(expr: Expr) -> bool {
    matches!(expr.kind(), Kind::FloorDiv(_) | Kind::Mod(_) | Kind::Apply(..))
        && expr.operands().any(is_wide)
}

/// The same computation on `i64`, if it needs all bits of a wide index.
pub(super) fn without_wide_operands(expr: Expr) -> Option<Expr> {
    if !has_wide_operand(expr) {
        return None;
    }
    if expr.is(IndexCast::KIND) || expr.is(IndexCastUI::KIND) {
        return (expr.ty() == Type::I64).then(|| widen(expr.operand(0)));
    }
    let result = compute_widely(expr);
    Some(match expr.ty() {
        Type::INDEX => expr.graph().apply(IndexCast::KIND, &[result], Type::INDEX),
        _ => result,
    })
}

/// An index as an `i64`. Anything else stays as it is.
#[recursive]
fn widen(expr: Expr) -> Expr {
    if expr.ty() != Type::INDEX {
        return expr;
    }
    let is_sum = matches!(expr.kind(), Kind::Sum { .. });
    if is_sum || has_wide_operand(expr) || is_wide(expr) && expr.is(MulI::KIND) {
        return compute_widely(expr);
    }
    expr.graph().apply(IndexCast::KIND, &[expr], Type::I64)
}

fn compute_widely<'g>(expr: Expr<'g>) -> Expr<'g> {
    let graph = expr.graph();
    let constant = |it| graph.constant(Attr::integer(graph.context(), Type::I64, it), Type::I64);
    let apply = |kind, x: Expr<'g>, y: Expr<'g>| graph.apply(kind, &[x, y], Type::I64);
    let operands = Vec::from_iter(expr.operands().map(widen));
    match expr.kind() {
        Kind::Apply(kind, attrs) => {
            let ty = if expr.ty() == Type::INDEX { Type::I64 } else { expr.ty() };
            graph.apply_with(*kind, attrs, &operands, ty)
        }
        &Kind::FloorDiv(divisor) => apply(FloorDivSI::KIND, operands[0], constant(divisor)),
        &Kind::Mod(divisor) => {
            let quotient = apply(FloorDivSI::KIND, operands[0], constant(divisor));
            apply(SubI::KIND, operands[0], apply(MulI::KIND, quotient, constant(divisor)))
        }
        _ => {
            let sum = Sum::of(expr);
            let mut total = constant(sum.constant);
            for (&operand, (_, factor)) in operands.iter().zip(sum.terms) {
                total = apply(AddI::KIND, total, apply(MulI::KIND, operand, constant(factor)));
            }
            total
        }
    }
}
