//! The algebra of binary integer ops, which `arith` and `index` state as a row per op.

use gyre_ir_core::{Builder, DeclaredOp, Int, Ir, Op, Registry, SingleOp, Type, Value};
use gyre_rewrite_driver::{Folded, Rules, lanes};

use super::{evaluate_integers, operands, operands_of, poisoned};

/// A number that every width has.
#[derive(Clone, Copy)]
pub(crate) enum Special {
    Zero,
    One,
    AllOnes,
    SignedMin,
    SignedMax,
}

impl Special {
    fn matches(self, int: Int, scalar: Type) -> bool {
        match self {
            Self::Zero => int.is_zero(),
            Self::One => int.is_one(),
            Self::AllOnes => int.is_all_ones(),
            // No constant is the signed limit in both widths of `index`.
            Self::SignedMin => int.is_signed_min() && scalar != Type::INDEX,
            Self::SignedMax => int.is_signed_max() && scalar != Type::INDEX,
        }
    }

    /// Whether a value is this number in every lane.
    #[inline]
    pub(crate) fn is(self, ir: &Ir, value: Value) -> bool {
        lanes::uniform(ir, value).is_some_and(|int| self.matches(int, value.ty(ir).scalar(ir)))
    }
}

/// Something that holds of an op `∘` for every `x`.
#[derive(Clone, Copy)]
pub(crate) enum Law {
    /// x ∘ k = x
    Neutral(Special),
    /// x ∘ k = k
    Absorbing(Special),
    /// x ∘ k = 0
    ZeroWith(Special),
    /// x ∘ x = x
    Idempotent,
    /// x ∘ x = 0
    SelfCancelling,
}

/// What an op computes, or `None` where it is undefined or poison.
pub(crate) type Compute = fn(Int, Int) -> Option<Int>;

/// Adds the fold of a binary op: by the first of its laws that applies, or else by computing it.
pub(crate) fn fold_by<V: DeclaredOp>(registry: &mut Registry, f: Compute, laws: &'static [Law]) {
    registry.fold(move |ir, op: V| fold(ir, op.op(), f, laws));
}

fn fold(ir: &Ir, op: Op, compute: Compute, laws: &[Law]) -> Option<Folded> {
    let [lhs, rhs] = operands(ir, op);
    if lhs != rhs && rhs.constant(ir).is_none() {
        return None;
    }
    let (ty, number) = (lhs.ty(ir), lanes::uniform(ir, rhs));
    let rhs_is = |special: Special| number.is_some_and(|int| special.matches(int, ty.scalar(ir)));
    let zero = || lanes::splat(ir, ty, 0u64).map(Folded::from);
    let by_law = laws.iter().find_map(|&law| match law {
        Law::Neutral(special) if rhs_is(special) => Some(lhs.into()),
        Law::Absorbing(special) if rhs_is(special) => Some(rhs.into()),
        Law::ZeroWith(special) if rhs_is(special) => zero(),
        Law::Idempotent if lhs == rhs => Some(lhs.into()),
        Law::SelfCancelling if lhs == rhs => zero(),
        _ => None,
    });
    let computed = || evaluate_integers(ir, [lhs, rhs], ty, |[a, b], _| compute(a, b));
    by_law.or_else(|| computed().or_else(|| poisoned(ir, op)).map(Folded::from))
}

/// Adds the pattern (x ∘ c) ∘ d = x ∘ (c ∘ d) for an associative op. It drops the op's flags.
pub(crate) fn gather_constants<V: SingleOp>(registry: &mut Registry, compute: Compute) {
    registry.canonicalize(move |b: &mut Builder, op: V| {
        let [inner, d] = operands(b, op);
        let ([x, c], ty) = (operands_of::<V, 2>(b, inner)?, d.ty(b));
        let both = evaluate_integers(b, [c, d], ty, |[c, d], _| compute(c, d))?;
        let both = Folded::Constant(both).materialize(b, op.op())?[0];
        Some(b.build(V::KIND, &[x, both], ty))
    });
}
