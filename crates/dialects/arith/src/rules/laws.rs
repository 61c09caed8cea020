//! The algebra of binary integer ops, which `arith` and `index` state as a row per op.

use gyre_ir_core::{Builder, Int, Ir, Op, Registry, SingleOp};
use gyre_rewrite_driver::laws::{self, Law};
use gyre_rewrite_driver::{Folded, Rules};

use super::{evaluate_integers, operands, operands_of, poisoned};

/// What an op computes, or `None` where it is undefined or poison.
pub type Compute = fn(Int, Int) -> Option<Int>;

/// What takes the rows of binary ops: the registry for its folds, and the interpreter.
pub trait IntegerRows {
    /// Takes what an op computes, and the laws that it obeys.
    fn row<V: SingleOp>(&mut self, compute: Compute, laws: &'static [Law]);
}

/// An op folds by the first of its laws that applies, or else by computing it.
impl IntegerRows for Registry {
    fn row<V: SingleOp>(&mut self, compute: Compute, laws: &'static [Law]) {
        self.fold(move |ir, op: V| fold(ir, op.op(), compute, laws));
    }
}

fn fold(ir: &Ir, op: Op, compute: Compute, laws: &[Law]) -> Option<Folded> {
    let [lhs, rhs] = operands(ir, op);
    if lhs != rhs && rhs.constant(ir).is_none() {
        return None;
    }
    let computed = || evaluate_integers(ir, [lhs, rhs], lhs.ty(ir), |[a, b], _| compute(a, b));
    laws::apply(ir, [lhs, rhs], laws)
        .or_else(|| computed().or_else(|| poisoned(ir, op)).map(Folded::from))
}

/// Adds the pattern (x ∘ c) ∘ d = x ∘ (c ∘ d) for an associative op. It drops the op's flags.
pub fn gather_constants<V: SingleOp>(registry: &mut Registry, compute: Compute) {
    registry.canonicalize(move |b: &mut Builder, op: V| {
        let [inner, d] = operands(b, op);
        let ([x, c], ty) = (operands_of::<V, 2>(b, inner)?, d.ty(b));
        let both = evaluate_integers(b, [c, d], ty, |[c, d], _| compute(c, d))?;
        let both = Folded::Constant(both).materialize(b, op.op())?[0];
        Some(b.build(V::KIND, &[x, both], ty))
    });
}
