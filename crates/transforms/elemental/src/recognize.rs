//! Finding the reductions and the products among expressions.

use gyre_arith::{CombiningKind, MulF, NegF, Select, SubF};
use gyre_ir_core::types::IntegerType;
use gyre_ir_core::{Type, recursive};

use crate::graph::{Expr, Kind};
use crate::loops::Reduction;
use crate::rewrite::parts_of;
use crate::space::Space;

/// With fewer rows or columns than this, tiles of a product would be mostly empty.
const LEAST_SIDE: f64 = 9.0;

/// A step of a loop as the combination of the total so far with a term that doesn't depend on it.
#[recursive]
pub(crate) fn combination_of<'g>(
    next: Expr<'g>,
    total: Expr<'g>,
) -> Option<(CombiningKind, Expr<'g>)> {
    let (graph, ty) = (next.graph(), next.ty());
    let is_float = [Type::F16, Type::BF16, Type::F32, Type::F64].contains(&ty);
    let integer = ty.get::<IntegerType>(graph.context());
    if !is_float && !integer.is_some_and(|it| (1..=64).contains(&it.width)) {
        return None;
    }
    if next.is(Select::KIND) || *next.kind() == Kind::Choose {
        return conditional_combination_of(next, total);
    }
    let &Kind::Apply(op, _) = next.kind() else { return None };
    let (kind, rest, term) = match Vec::from_iter(next.operands())[..] {
        [x, y, rest] if op == gyre_math::Fma::KIND => {
            (CombiningKind::Add, rest, graph.apply(MulF::KIND, &[x, y], ty))
        }
        [rest, x] if op == SubF::KIND => {
            (CombiningKind::Add, rest, graph.apply(NegF::KIND, &[x], ty))
        }
        [x, y] if y.depends_on(total) => (CombiningKind::of_op(op)?, y, x),
        [x, y] => (CombiningKind::of_op(op)?, x, y),
        _ => return None,
    };
    if term.depends_on(total) {
        return None;
    }
    if rest == total {
        return Some((kind, term));
    }
    let (_, earlier) = combination_of(rest, total).filter(|inner| inner.0 == kind)?;
    Some((kind, earlier.combine(kind, term)))
}

/// A step that may keep the total combines it with the identity then.
fn conditional_combination_of<'g>(
    choice: Expr<'g>,
    total: Expr<'g>,
) -> Option<(CombiningKind, Expr<'g>)> {
    let [condition, if_true, if_false] = [0, 1, 2].map(|number| choice.operand(number));
    if condition.depends_on(total) || if_true != total && if_false != total {
        return None;
    }
    let (kind, term) = combination_of(if if_true == total { if_false } else { if_true }, total)?;
    let [if_true, if_false] = [if_true, if_false]
        .map(|it| if it == total { total.graph().identity(kind, total.ty()) } else { term });
    Some(match choice.kind() {
        Kind::Choose => (kind, condition.choose(if_true, if_false)),
        _ => (kind, condition.select(if_true, if_false)),
    })
}

/// A reduction whose terms combine two factors, of which one is the same along each row of the
/// output and the other along each column. Each factor is then worth sharing.
///
/// Matrix products and convolutions are of this kind, and so are the distances between all pairs.
#[derive(Clone, Debug)]
pub struct Product<'g> {
    /// The whole, without the mask.
    pub reduction: Reduction<'g>,
    /// Whether a term counts. It is the same for all rows and columns.
    pub mask: Expr<'g>,
    /// The factor for the rows, and the one for the columns.
    pub factors: [Expr<'g>; 2],
    /// The variables that only one factor has. The last variable of either is among the columns.
    pub sides: [Space<'g>; 2],
    /// The other variables of the output.
    pub batch: Space<'g>,
}

impl<'g> Product<'g> {
    /// The product that an expression is, for an output with some variables.
    pub fn of(expr: Expr<'g>, variables: &[Expr<'g>]) -> Option<Self> {
        let graph = expr.graph();
        let mut reduction = expr.as_reduction().filter(|it| !it.is_short())?;
        let (mut term, mut mask) = (reduction.term, graph.bool(true));
        if *term.kind() == Kind::Choose && term.operand(2) == reduction.identity() {
            (mask, term) = (term.operand(0), term.operand(1));
        }
        reduction.term = term;

        let has_all = |part: Expr| variables.iter().all(|&variable| part.depends_on(variable));
        let mut factors = Vec::new();
        for part in parts_of(&[term], has_all) {
            let is_arithmetic = matches!(part.kind(), Kind::Apply(..));
            if has_all(part) && !is_arithmetic {
                return None;
            }
            if !has_all(part) && !part.is_closed() {
                factors.push(part);
            }
        }
        let mut factors: [Expr; 2] = factors.try_into().ok()?;
        let only_in = |own: Expr, other: Expr| {
            let is_own =
                |variable: &Expr| own.depends_on(*variable) && !other.depends_on(*variable);
            Space::new(graph, variables.iter().copied().filter(is_own))
        };
        let last =
            variables.iter().rfind(|&&it| factors[0].depends_on(it) != factors[1].depends_on(it));
        if factors[0].depends_on(*last?) {
            factors.reverse();
        }
        let sides = [only_in(factors[0], factors[1]), only_in(factors[1], factors[0])];
        let is_shared =
            |variable: &Expr| sides.iter().all(|side| !side.variables.contains(variable));
        let batch = Space::new(graph, variables.iter().copied().filter(is_shared));

        let has_vectors = |ty| [Type::F32, Type::F64, Type::I32, Type::I64].contains(&ty);
        let fits = factors.iter().all(|factor| has_vectors(factor.ty()))
            && sides.iter().all(|side| side.estimate() >= LEAST_SIDE)
            && sides.iter().all(|side| !mask.depends_on_any(&side.variables));
        fits.then_some(Self { reduction, mask, factors, sides, batch })
    }
}
