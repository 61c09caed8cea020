//! Folds that look for the largest or the least key, as `argmax` does.
//!
//! Such a fold ends as if it had seen only one element: the first or the last with the best key.
//! Two reductions find that element, and threads can share them. Keys without an order, which a NaN
//! causes, still go through the fold.

use std::cmp::Ordering;

use gyre_arith::{
    AndI, CmpF, CmpI, CombiningKind, FloatPredicate, IndexCast, IntPredicate, OrI, Select, XOrI,
};
use gyre_elemental::{
    Elemental, Expr, Fold, Kind, Reduction, Space, Step, estimate, rewrite, substitute,
};
use gyre_ir_core::Type;
use gyre_ir_core::attrs::AttrCodec;

/// One thread gets through a shorter fold sooner than a team does.
const LEAST_LENGTH: f64 = 64.0;

/// The deepest condition that is looked into.
const MOST_NESTING: u32 = 6;

pub(crate) fn replace_searches(work: &mut Elemental) {
    let replace = |part| by_reductions(part).map_or(Step::Descend, Step::Replace);
    work.set_values(rewrite(&work.values(), replace));
}

fn by_reductions(result: Expr) -> Option<Expr> {
    let &Kind::Result(number) = result.kind() else { return None };
    let fold = result.operand(0).as_fold().map(flattened);
    let fold = &fold.filter(|it| estimate([it.variable]) >= LEAST_LENGTH)?;
    let search = (0..fold.carried.len()).find_map(|best| Search::new(fold, best))?;
    let update = Update::of(fold, number).filter(|update| search.is_followed_by(update))?;
    let takes_last = search.takes(&update, Ordering::Equal)?;

    let (graph, length) = (result.graph(), fold.variable.extent());
    let word = |index| graph.apply(IndexCast::KIND, &[index], Type::I32);
    let (kind, key) = (search.reduction_kind()?, search.key);
    let best = Reduction { kind, term: key, variables: vec![fold.variable] }.build();

    let position = graph.variable(length);
    let is_best = are_equal(key.substitute(&[(fold.variable, position)]), best);
    let kind = if takes_last { CombiningKind::MaxSI } else { CombiningKind::MinSI };
    let nowhere = graph.identity(kind, Type::I32);
    let term = is_best.select(word(position), nowhere);
    let winner = Reduction { kind, term, variables: vec![position] }.build();

    let start = fold.initial[search.number];
    let is_ordered = winner.compare(IntPredicate::Ne, nowhere) & are_equal(start, start);
    let winner = graph.apply(IndexCast::KIND, &[winner], Type::INDEX).below(length);
    let mut bindings = Vec::from_iter(fold.carried.iter().copied().zip(fold.initial.clone()));
    bindings.push((fold.variable, winner));
    Some(is_ordered.choose(fold.next[number].substitute(&bindings), result))
}

/// One fold for a nest of them, whose positions still fit an `i32`.
fn flattened(outer: Fold) -> Fold {
    let inner = outer.next[0].operands().next().and_then(Expr::as_fold);
    let is_whole_step = |inner: &Fold| {
        inner.initial == outer.carried
            && inner.results() == outer.next
            && !inner.next.iter().any(|next| next.depends_on_any(&outer.carried))
    };
    let Some(inner) = inner.filter(is_whole_step) else { return outer };
    let both = Space::new(outer.variable.graph(), [outer.variable, inner.variable]);
    if both.size().as_constant().is_none_or(|length| length > i32::MAX.into()) {
        return outer;
    }
    let variable = outer.variable.graph().variable(both.size());
    let next = substitute(&inner.next, &both.at(variable));
    flattened(Fold { variable, carried: inner.carried, initial: outer.initial, next })
}

fn are_equal<'g>(first: Expr<'g>, second: Expr<'g>) -> Expr<'g> {
    let (graph, cx) = (first.graph(), first.graph().context());
    if !gyre_ir_core::types::constraints::is_float(cx, first.ty()) {
        return first.equals(second);
    }
    let predicate = FloatPredicate::encode(cx, FloatPredicate::Oeq);
    graph.apply_with(CmpF::KIND, &[Some(predicate)], &[first, second], Type::I1)
}

/// A step that either keeps a carried value, or takes a term that depends on none.
struct Update<'g> {
    carried: Expr<'g>,
    term: Expr<'g>,
    condition: Expr<'g>,
    takes_if: bool,
}

impl<'g> Update<'g> {
    fn of(fold: &Fold<'g>, number: usize) -> Option<Self> {
        let (carried, next) = (fold.carried[number], fold.next[number]);
        let choices = next.is(Select::KIND).then(|| [next.operand(1), next.operand(2)])?;
        let term = other_than(carried, choices, fold)?;
        Some(Self { carried, term, condition: next.operand(0), takes_if: term == choices[0] })
    }
}

/// The one of a pair that isn't `carried`, if it depends on nothing that the fold carries.
fn other_than<'g>(carried: Expr<'g>, pair: [Expr<'g>; 2], fold: &Fold<'g>) -> Option<Expr<'g>> {
    let own = pair.iter().position(|&it| it == carried)?;
    Some(pair[1 - own]).filter(|other| !other.depends_on_any(&fold.carried))
}

/// A carried value that is always the best key so far.
struct Search<'g> {
    number: usize,
    counter: Expr<'g>,
    best: Expr<'g>,
    key: Expr<'g>,
    /// How a better key compares with a worse one.
    better: Ordering,
}

impl<'g> Search<'g> {
    fn new(fold: &Fold<'g>, number: usize) -> Option<Self> {
        let (best, next) = (fold.carried[number], fold.next[number]);
        let search = |key, better| Self { number, counter: fold.variable, best, key, better };
        if let Some(update) = Update::of(fold, number) {
            let both = [Ordering::Greater, Ordering::Less].map(|it| search(update.term, it));
            return both.into_iter().find(|search| search.is_followed_by(&update));
        }
        let &Kind::Apply(op, _) = next.kind() else { return None };
        let better = match CombiningKind::of_op(op)? {
            CombiningKind::MaximumF | CombiningKind::MaxNumF | CombiningKind::MaxSI => {
                Ordering::Greater
            }
            CombiningKind::MinimumF | CombiningKind::MinNumF | CombiningKind::MinSI => {
                Ordering::Less
            }
            _ => return None,
        };
        Some(search(other_than(best, [next.operand(0), next.operand(1)], fold)?, better))
    }

    /// What finds the best key, or a NaN.
    fn reduction_kind(&self) -> Option<CombiningKind> {
        let kinds = match self.key.ty() {
            Type::F16 | Type::BF16 | Type::F32 | Type::F64 => {
                [CombiningKind::MinimumF, CombiningKind::MaximumF]
            }
            Type::I8 | Type::I16 | Type::I32 | Type::I64 => {
                [CombiningKind::MinSI, CombiningKind::MaxSI]
            }
            _ => return None,
        };
        Some(kinds[usize::from(self.better.is_gt())])
    }

    /// Whether an update takes its term for a better key, and not for a worse one.
    fn is_followed_by(&self, update: &Update<'g>) -> bool {
        self.takes(update, self.better) == Some(true)
            && self.takes(update, self.better.reverse()) == Some(false)
    }

    /// Whether an update takes its term if the key compares with the best so far in some way.
    fn takes(&self, update: &Update<'g>, order: Ordering) -> Option<bool> {
        let mut known = vec![(self.key, self.best, order)];
        // A tie may be broken by positions, of which the carried one is the earlier.
        let is_position = update.term == self.counter
            || update.term.is(IndexCast::KIND)
                && update.term.operand(0) == self.counter
                && [Type::I32, Type::I64].contains(&update.term.ty());
        if order.is_eq() && is_position && update.carried != self.best {
            known.push((update.term, update.carried, Ordering::Greater));
        }
        Some(outcome(update.condition, &known, MOST_NESTING)? == update.takes_if)
    }
}

/// The value of a condition, if that follows from how some pairs of numbers compare.
fn outcome<'g>(
    condition: Expr<'g>,
    known: &[(Expr<'g>, Expr<'g>, Ordering)],
    depth: u32,
) -> Option<bool> {
    if let Some(constant) = condition.as_bool() {
        return Some(constant);
    }
    let Kind::Apply(op, attrs) = condition.kind() else { return None };
    let ([x, y], depth) =
        (Vec::from_iter(condition.operands()).try_into().ok()?, depth.checked_sub(1)?);
    let both = || [x, y].map(|operand| outcome(operand, known, depth));
    let order = known.iter().find_map(|&(first, second, order)| match [x, y] {
        pair if pair == [first, second] => Some(order),
        pair if pair == [second, first] => Some(order.reverse()),
        pair => (pair == [first; 2] || pair == [second; 2]).then_some(Ordering::Equal),
    });
    let cx = condition.graph().context();
    match *op {
        op if op == CmpF::KIND => {
            Some(FloatPredicate::decode(cx, attrs[0]?)?.accepts(Some(order?)))
        }
        op if op == CmpI::KIND => {
            let predicate = IntPredicate::decode(cx, attrs[0]?)?;
            let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
            (predicate.is_signed() || is_equality).then_some(predicate.accepts(order?))
        }
        op if op == AndI::KIND => decided_by(false, both()),
        op if op == OrI::KIND => decided_by(true, both()),
        op if op == XOrI::KIND => {
            let [first, second] = both();
            Some(first? != second?)
        }
        _ => None,
    }
}

/// An `and` or an `or`, which one operand with the `dominant` value decides.
fn decided_by(dominant: bool, operands: [Option<bool>; 2]) -> Option<bool> {
    if operands.contains(&Some(dominant)) { Some(dominant) } else { operands[0].and(operands[1]) }
}
