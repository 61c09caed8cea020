//! The algebra of binary ops on integers, so that a dialect can state it as a row per op.
//!
//! ```
//! use gyre_rewrite_driver::laws::{Law, Law::*, Special::*};
//!
//! /// x & -1 = x, x & 0 = 0, and x & x = x
//! const AND: &[Law] = &[Neutral(AllOnes), Absorbing(Zero), Idempotent];
//! ```

use gyre_ir_core::{Int, Ir, Type, Value};

use crate::fold::Folded;
use crate::lanes;

/// A number that every width has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    /// No bit is set. As a boolean, false.
    Zero,
    /// Only the lowest bit is set. As a boolean, true.
    One,
    /// Every bit is set.
    AllOnes,
    /// The smallest signed value.
    SignedMin,
    /// The largest signed value.
    SignedMax,
}

impl Special {
    /// Whether a value is this number in every lane.
    #[inline]
    pub fn is(self, ir: &Ir, value: Value) -> bool {
        lanes::uniform(ir, value).is_some_and(|int| self.matches(int, value.ty(ir).scalar(ir)))
    }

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
}

/// Something that holds of an op `∘` for every `x`. The op's result has the type of `x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Law {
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

/// What `lhs ∘ rhs` is by the first of the laws that applies.
#[inline]
pub fn apply(ir: &Ir, [lhs, rhs]: [Value; 2], laws: &[Law]) -> Option<Folded> {
    let number = lanes::uniform(ir, rhs);
    if number.is_none() && lhs != rhs {
        return None;
    }
    let ty = lhs.ty(ir);
    let rhs_is = |special: Special| number.is_some_and(|int| special.matches(int, ty.scalar(ir)));
    let zero = || lanes::splat(ir, ty, 0u64).map(Folded::from);
    laws.iter().find_map(|&law| match law {
        Law::Neutral(special) if rhs_is(special) => Some(lhs.into()),
        Law::Absorbing(special) if rhs_is(special) => Some(rhs.into()),
        Law::ZeroWith(special) if rhs_is(special) => zero(),
        Law::Idempotent if lhs == rhs => Some(lhs.into()),
        Law::SelfCancelling if lhs == rhs => zero(),
        _ => None,
    })
}
