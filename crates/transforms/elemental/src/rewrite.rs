//! Walking expressions, and replacing their parts.

use gyre_ir_core::recursive;
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use crate::graph::{Expr, Kind};
use crate::sum::Sum;

/// A part of an expression, and what takes its place.
pub type Binding<'g> = (Expr<'g>, Expr<'g>);

/// What [`rewrite`] does with a part.
#[derive(Clone, Copy, Debug)]
pub enum Step<'g> {
    /// Rewrite its operands.
    Descend,
    /// Put this in its place.
    Replace(Expr<'g>),
    /// Rewrite this in its place.
    Redirect(Expr<'g>),
}

/// Rebuilds expressions as a rule says, from the top down. What changes is simplified again.
pub fn rewrite<'g>(roots: &[Expr<'g>], rule: impl FnMut(Expr<'g>) -> Step<'g>) -> Vec<Expr<'g>> {
    let mut rewriter = Rewriter { rule, done: HashMap::new() };
    roots.iter().map(|&root| rewriter.rewrite(root)).collect()
}

/// Replaces some parts of expressions, all at once.
pub fn substitute<'g>(roots: &[Expr<'g>], bindings: &[Binding<'g>]) -> Vec<Expr<'g>> {
    let could_hold =
        |whole: Expr, part: Expr| whole >= part && part.variables().all(|it| whole.depends_on(it));
    let bindings = Vec::from_iter(bindings.iter().filter(|it| it.0.as_constant().is_none()));
    rewrite(roots, |expr| match bindings.iter().find(|binding| binding.0 == expr) {
        Some(binding) => Step::Replace(binding.1),
        None if bindings.iter().any(|binding| could_hold(expr, binding.0)) => Step::Descend,
        None => Step::Replace(expr),
    })
}

/// The roots and all that they are computed from, each once, with operands before their users.
/// The operands of a part are visited only if `enters` says so.
pub fn parts_of<'g>(roots: &[Expr<'g>], enters: impl Fn(Expr<'g>) -> bool) -> Vec<Expr<'g>> {
    let mut seen = HashSet::new();
    let mut parts = Vec::from_iter(roots.iter().copied().filter(|&root| seen.insert(root)));
    let mut visited = 0;
    while let Some(&part) = parts.get(visited) {
        visited += 1;
        if enters(part) {
            parts.extend(part.operands().filter(|&operand| seen.insert(operand)));
        }
    }
    parts.sort_unstable();
    parts
}

/// All [parts](parts_of) of some expressions.
pub fn all_parts<'g>(roots: &[Expr<'g>]) -> Vec<Expr<'g>> {
    parts_of(roots, |_| true)
}

/// The loads among [all parts](all_parts) of some expressions.
pub fn loads<'g>(roots: &[Expr<'g>]) -> Vec<Expr<'g>> {
    all_parts(roots).into_iter().filter(|part| part.source().is_some()).collect()
}

struct Rewriter<'g, F> {
    rule: F,
    done: HashMap<Expr<'g>, Expr<'g>>,
}

impl<'g, F: FnMut(Expr<'g>) -> Step<'g>> Rewriter<'g, F> {
    #[recursive]
    fn rewrite(&mut self, expr: Expr<'g>) -> Expr<'g> {
        if let Some(&known) = self.done.get(&expr) {
            return known;
        }
        let new = match (self.rule)(expr) {
            Step::Replace(new) => return new,
            Step::Redirect(other) => self.rewrite(other),
            Step::Descend if let Some(taken) = self.taken_branch(expr) => self.rewrite(taken),
            Step::Descend => {
                let operands = expr.operands().map(|operand| self.rewrite(operand));
                expr.with_operands(&SmallVec::<[Expr; 4]>::from_iter(operands))
            }
        };
        self.done.insert(expr, new);
        new
    }

    /// The branch of a choice whose condition becomes constant. The other may then be meaningless.
    fn taken_branch(&mut self, expr: Expr<'g>) -> Option<Expr<'g>> {
        let Kind::Choose = expr.kind() else { return None };
        let holds = self.rewrite(expr.operand(0)).as_bool()?;
        Some(expr.operand(if holds { 1 } else { 2 }))
    }
}

impl<'g> Expr<'g> {
    /// As [`substitute`], for one expression.
    pub fn substitute(self, bindings: &[Binding<'g>]) -> Self {
        substitute(&[self], bindings)[0]
    }

    fn with_operands(self, operands: &[Self]) -> Self {
        if self.operands().eq(operands.iter().copied()) {
            return self;
        }
        let graph = self.graph();
        let loc = graph.set_loc(self.loc());
        let new = match self.kind() {
            Kind::Sum { factors, constant } => {
                let mut sum = Sum { constant: *constant, ..Sum::default() };
                for (&operand, &factor) in operands.iter().zip(factors) {
                    sum.add(operand, factor);
                }
                sum.build(graph)
            }
            Kind::FloorDiv(divisor) => operands[0] / *divisor,
            Kind::Mod(divisor) => operands[0] % *divisor,
            Kind::Apply(kind, attrs) => graph.apply_with(*kind, attrs, operands, self.ty()),
            Kind::Choose => operands[0].choose(operands[1], operands[2]),
            other => graph.intern(other.clone(), self.ty(), operands),
        };
        graph.set_loc(loc);
        new
    }
}
