//! Creating scalar ops. Those on indices and conditions are simplified by ranges; all others are
//! left for the optimizer.

use std::cmp::Ordering;
use std::ops::BitAnd;

use gyre_arith::{self as arith, CombiningKind, IntPredicate};
use gyre_integer_ranges::{Interval, Operator};
use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::types::constraints::is_float;
use gyre_ir_core::{Attr, OpKind, Type};

use crate::graph::{Expr, Graph, Kind};

impl Graph {
    /// An `arith.constant` of a type.
    pub fn constant(&self, value: Attr, ty: Type) -> Expr<'_> {
        self.apply_with(arith::Constant::KIND, &[Some(value)], &[], ty)
    }

    /// A constant `i1`.
    pub fn bool(&self, value: bool) -> Expr<'_> {
        self.constant(Attr::bool(value), Type::I1)
    }

    /// Any value of a type.
    pub fn poison(&self, ty: Type) -> Expr<'_> {
        self.apply(gyre_ub::Poison::KIND, &[], ty)
    }

    /// An op with one result and no attributes.
    pub fn apply<'g>(&'g self, kind: OpKind, operands: &[Expr<'g>], ty: Type) -> Expr<'g> {
        self.apply_with(kind, &[], operands, ty)
    }

    /// An op with one result, and its attributes by slot.
    pub fn apply_with<'g>(
        &'g self,
        kind: OpKind,
        attrs: &[Option<Attr>],
        operands: &[Expr<'g>],
        ty: Type,
    ) -> Expr<'g> {
        let attrs = &attrs[..attrs.iter().rposition(Option::is_some).map_or(0, |last| last + 1)];
        let plain = || self.intern(Kind::Apply(kind, attrs.into()), ty, operands);
        let simpler = match (operands, attrs) {
            ([], &[Some(value)]) if kind == arith::Constant::KIND && ty == Type::INDEX => {
                value.as_int(self.context()).map(|number| self.index(number.signed()))
            }
            (&[x, y], &[Some(predicate)]) if kind == arith::CmpI::KIND && x.ty() == Type::INDEX => {
                let predicate = IntPredicate::decode(self.context(), predicate);
                predicate.and_then(|it| decide(it, x, y)).map(|holds| self.bool(holds))
            }
            (&[x, y], _) if ty == Type::INDEX => index_arithmetic(kind, x, y, plain),
            (&[x, y], _) if kind == arith::AndI::KIND => match (x.as_bool(), y.as_bool()) {
                (Some(true), _) | (_, Some(false)) => Some(y),
                (Some(false), _) | (_, Some(true)) => Some(x),
                _ => Some(x).filter(|_| x == y),
            },
            (&[condition, x, y], _) if kind == arith::Select::KIND => match condition.as_bool() {
                Some(holds) => Some(if holds { x } else { y }),
                None if x == y => Some(x),
                None => Some(plain().within(x.range().union(y.range()))),
            },
            _ => None,
        };
        simpler.unwrap_or_else(plain)
    }

    /// The number that a reduction of nothing gives.
    ///
    /// # Panics
    /// If the type is no float and no integer of up to 64 bits.
    pub fn identity(&self, kind: CombiningKind, ty: Type) -> Expr<'_> {
        self.constant(kind.identity(self.context(), ty).expect("the type can be reduced"), ty)
    }
}

/// The result of a comparison of indices, if their ranges allow only one.
fn decide(predicate: IntPredicate, x: Expr, y: Expr) -> Option<bool> {
    let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
    let are_natural = x.range().is_natural() && y.range().is_natural();
    if !(is_equality || predicate.is_signed() || are_natural) {
        return None;
    }
    let (least, greatest) = possible_orders(x, y);
    let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater].into_iter();
    let mut outcomes =
        orders.filter(|order| (least..=greatest).contains(order)).map(|it| predicate.accepts(it));
    let first = outcomes.next()?;
    outcomes.all(|outcome| outcome == first).then_some(first)
}

/// The least and the greatest outcome of comparing two indices as signed numbers.
fn possible_orders(x: Expr, y: Expr) -> (Ordering, Ordering) {
    if matches!(x.kind(), Kind::Variable(_)) && x.extent() == y {
        return (Ordering::Less, Ordering::Less);
    }
    let difference = (x - y).range();
    (difference.min.cmp(&0), difference.max.cmp(&0))
}

fn index_arithmetic<'g>(
    kind: OpKind,
    x: Expr<'g>,
    y: Expr<'g>,
    plain: impl Fn() -> Expr<'g>,
) -> Option<Expr<'g>> {
    use arith::*;
    let divisor = y.as_constant().filter(|&divisor| divisor > 0);
    let natural_divisor = divisor.filter(|_| x.range().is_natural());
    let ranged = |it: Operator| plain().within(it.apply(x.range(), y.range(), 64));
    Some(match kind {
        _ if kind == AddI::KIND => x + y,
        _ if kind == SubI::KIND => x - y,
        _ if kind == MulI::KIND => x * y,
        _ if kind == FloorDivSI::KIND => x / divisor?,
        _ if [DivUI::KIND, RemUI::KIND].contains(&kind)
            && divisor.is_none()
            && x.range().is_natural() =>
        {
            plain().within(Interval::up_to(x.range().max))
        }
        _ if [DivSI::KIND, DivUI::KIND].contains(&kind) => x / natural_divisor?,
        _ if [RemSI::KIND, RemUI::KIND].contains(&kind) => x % natural_divisor?,
        _ if kind == MinSI::KIND => match possible_orders(x, y) {
            (_, Ordering::Less | Ordering::Equal) => x,
            (Ordering::Equal | Ordering::Greater, _) => y,
            _ => ranged(Operator::SignedMin),
        },
        _ if kind == MaxSI::KIND => match possible_orders(x, y) {
            (_, Ordering::Less | Ordering::Equal) => y,
            (Ordering::Equal | Ordering::Greater, _) => x,
            _ => ranged(Operator::SignedMax),
        },
        _ => return None,
    })
}

impl Expr<'_> {
    /// The value, if it is a constant `i1`.
    pub fn as_bool(self) -> Option<bool> {
        self.as_attr()?.as_bool()
    }

    /// The value, if it is a constant that is no `index`.
    pub fn as_attr(self) -> Option<Attr> {
        match self.kind() {
            Kind::Apply(kind, attrs) if *kind == arith::Constant::KIND => attrs[0],
            _ => None,
        }
    }

    /// Whether it applies an op of a kind.
    pub fn is(self, op: OpKind) -> bool {
        matches!(self.kind(), Kind::Apply(kind, _) if *kind == op)
    }

    /// A comparison with another integer.
    pub fn compare(self, predicate: IntPredicate, other: Self) -> Self {
        let graph = self.graph();
        let predicate = IntPredicate::encode(graph.context(), predicate);
        graph.apply_with(arith::CmpI::KIND, &[Some(predicate)], &[self, other], Type::I1)
    }

    /// Whether an index is less than another.
    pub fn is_below(self, limit: Self) -> Self {
        self.compare(IntPredicate::Slt, limit)
    }

    /// Whether an index is at least zero, and less than a size.
    pub fn is_inside(self, size: Self) -> Self {
        self.compare(IntPredicate::Sge, self.graph().index(0)) & self.is_below(size)
    }

    /// Whether two integers are equal.
    pub fn equals(self, other: Self) -> Self {
        self.compare(IntPredicate::Eq, other)
    }

    /// An index that is never negative, or the last one below a positive size if it is too large.
    pub fn clamped_below(self, size: Self) -> Self {
        let last = size - 1;
        let least = self.graph().apply(arith::MinSI::KIND, &[self, last], Type::INDEX);
        if least == last { least } else { least.within(Interval::up_to(i64::MAX)) }
    }

    /// For a condition: one of two values, which are both evaluated.
    pub fn select(self, if_true: Self, if_false: Self) -> Self {
        self.graph().apply(arith::Select::KIND, &[self, if_true, if_false], if_true.ty())
    }

    /// For a condition: one of two values, of which the other isn't evaluated.
    pub fn choose(self, if_true: Self, if_false: Self) -> Self {
        match self.as_bool() {
            Some(false) => if_false,
            Some(true) => if_true,
            None if if_true == if_false => if_true,
            None => self.graph().intern(Kind::Choose, if_true.ty(), &[self, if_true, if_false]),
        }
    }

    /// Combines two numbers as a step of a reduction does. An identity is left out.
    pub fn combine(self, kind: CombiningKind, other: Self) -> Self {
        let (graph, ty) = (self.graph(), self.ty());
        match graph.identity(kind, ty) {
            identity if self == identity => other,
            identity if other == identity => self,
            _ => graph.apply(kind.op_kind(is_float(graph.context(), ty)), &[self, other], ty),
        }
    }

    /// Adds a term to the total of a reduction. A product of floats is added without rounding it.
    pub fn accumulate(self, kind: CombiningKind, term: Self) -> Self {
        if kind == CombiningKind::Add && term.is(arith::MulF::KIND) {
            let operands = [term.operand(0), term.operand(1), self];
            return self.graph().apply(gyre_math::Fma::KIND, &operands, self.ty());
        }
        self.combine(kind, term)
    }
}

/// Both of two conditions.
impl BitAnd for Expr<'_> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.graph().apply(arith::AndI::KIND, &[self, other], Type::I1)
    }
}
