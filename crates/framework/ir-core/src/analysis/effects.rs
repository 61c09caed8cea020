//! What an op does, together with the ops inside it.

use hashbrown::HashMap;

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
        let def = self.kind(ir).def();
        if def.is_volatile.is_some_and(|test| test(ir, self)) {
            Effects::Writes
        } else if def.destinations.is_some() && self.works_on_values(ir) {
            def.effects.min(Effects::Partial)
        } else {
            def.effects
        }
    }

    fn nested_effects(self, ir: &Ir) -> Effects {
        let mut effects = Effects::Pure;
        let mut executed = self.executed(ir);
        while let Some(op) = executed.next().filter(|_| effects < Effects::Writes) {
            effects = effects.max(op.own_effects(ir));
        }
        effects
    }

    /// The op, and the nested ops whose effects it has.
    fn executed(self, ir: &Ir) -> impl Iterator<Item = Op> {
        let mut walk = self.walk(ir);
        std::iter::from_fn(move || {
            let op = walk.next()?;
            if !op.has(ir, Traits::NESTED_EFFECTS) {
                walk.skip_nested();
            }
            Some(op)
        })
    }

    #[inline]
    fn always_stays(self, ir: &Ir) -> bool {
        self.kind(ir).0.traits.intersects(Traits::TERMINATOR | Traits::SYMBOL | Traits::KEPT_UNUSED)
    }

    /// Whether the op could be erased if its results were unused.
    #[inline]
    pub fn is_removable(self, ir: &Ir) -> bool {
        !self.always_stays(ir) && self.effects(ir) < Effects::Writes
    }

    /// Whether erasing the op would change nothing that can be observed.
    #[inline]
    pub fn is_dead(self, ir: &Ir) -> bool {
        !self.is_used(ir) && self.is_removable(ir)
    }
}

/// Answers [`Op::is_dead`] for all ops of a walk, in time that doesn't grow with their depth.
///
/// It remembers the write that keeps each op alive. If that has been moved out since, it takes the
/// op for alive all the same, so a walk that must find every dead op starts with a new one.
#[derive(Debug, Default)]
pub struct DeadOps {
    write_inside: HashMap<Op, Op>,
}

impl DeadOps {
    /// Whether an op is dead.
    #[inline]
    pub fn contains(&mut self, ir: &Ir, op: Op) -> bool {
        if op.has(ir, Traits::NESTED_EFFECTS) {
            !op.is_used(ir) && !op.always_stays(ir) && !self.writes(ir, op)
        } else {
            op.is_dead(ir)
        }
    }

    fn writes(&mut self, ir: &Ir, op: Op) -> bool {
        if self.write_inside.get(&op).is_some_and(|write| !write.is_erased(ir)) {
            return true;
        }
        let write = op.executed(ir).find(|inner| inner.own_effects(ir) == Effects::Writes);
        let Some(write) = write else { return false };
        let between = write.ancestors(ir).take_while(|&outer| outer != op).skip(1);
        self.write_inside.extend(between.chain([op]).map(|outer| (outer, write)));
        true
    }
}
