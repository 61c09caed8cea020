//! What an op does, together with the ops inside it.

use crate::def::{Effects, Traits};
use crate::ir::{Ir, Op};

impl Op {
    /// The greatest effects of the op and of the nested ops that it executes.
    #[inline]
    pub fn effects(self, ir: &Ir) -> Effects {
        if self.has(ir, Traits::NESTED_EFFECTS) {
            self.nested_effects(ir)
        } else {
            self.own_effects(ir)
        }
    }

    /// The op's effects, without those of the ops inside it.
    #[inline]
    pub fn own_effects(self, ir: &Ir) -> Effects {
        let def = self.kind(ir).0;
        let is_volatile = def.is_volatile.is_some_and(|test| test(ir, self));
        if is_volatile { Effects::Writes } else { def.effects }
    }

    fn nested_effects(self, ir: &Ir) -> Effects {
        let mut effects = Effects::Pure;
        let mut walk = self.walk(ir);
        while let Some(op) = walk.next().filter(|_| effects < Effects::Writes) {
            effects = effects.max(op.own_effects(ir));
            if !op.has(ir, Traits::NESTED_EFFECTS) {
                walk.skip_nested();
            }
        }
        effects
    }

    /// Whether the op could be erased if its results were unused.
    #[inline]
    pub fn is_removable(self, ir: &Ir) -> bool {
        !self.has(ir, Traits::TERMINATOR)
            && !self.has(ir, Traits::SYMBOL)
            && !self.has(ir, Traits::KEPT_UNUSED)
            && self.effects(ir) < Effects::Writes
    }

    /// Whether erasing the op would change nothing that can be observed.
    #[inline]
    pub fn is_dead(self, ir: &Ir) -> bool {
        !self.is_used(ir) && self.is_removable(ir)
    }
}
