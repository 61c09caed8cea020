//! What an op does to the memory that one of its operands refers to.

use crate::def::{Effects, OpDef};
use crate::ir::{Ir, Use};

bitflags::bitflags! {
    /// What an op may do with a reference to memory, such as a memref.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct OperandEffects: u8 {
        /// It reads the memory.
        const READ = 1;
        /// It writes the memory.
        const WRITE = 1 << 1;
        /// It releases the memory.
        const FREE = 1 << 2;
        /// It keeps or passes on the reference itself, as a view, a call or a yield does.
        const CAPTURE = 1 << 3;
    }
}

/// The effects on the first groups of an op's operands. Later groups can't declare theirs.
#[derive(Clone, Copy)]
pub(crate) struct EffectsByGroup([OperandEffects; 16]);

impl EffectsByGroup {
    pub(crate) const UNKNOWN: Self = Self([OperandEffects::all(); 16]);
}

macro_rules! effect_clauses {
    ($($(#[$doc:meta])* $method:ident => $($flag:ident)|*;)*) => {$(
        $(#[$doc])*
        ///
        /// # Panics
        /// If the op has no such group among its first 16. In a declaration, that is a compile
        /// error.
        pub const fn $method(mut self, operands: &str) -> Self {
            let effects = OperandEffects::empty()$(.union(OperandEffects::$flag))*;
            self.operand_effects.0[self.operand_group(operands)] = effects;
            self
        }
    )*};
}

impl OpDef {
    effect_clauses! {
        /// Says that the op only reads the memory of some operands.
        reads_from => READ;
        /// Says that the op only writes the memory of some operands.
        writes_to => WRITE;
        /// Says that the op only reads and writes the memory of some operands.
        updates => READ | WRITE;
        /// Says that the op only releases the memory of some operands.
        frees => FREE;
        /// Says that the op looks only at the shape of some operands.
        measures => ;
    }
}

impl Use {
    /// What the user may do with this operand. Without a clause for it, that is all that the
    /// user's [own effects](crate::Op::own_effects) allow.
    pub fn effects(self, ir: &Ir) -> OperandEffects {
        let user = self.user(ir);
        let allowed = match user.own_effects(ir) {
            Effects::Pure | Effects::Partial => OperandEffects::CAPTURE,
            Effects::Reads | Effects::Allocates => OperandEffects::CAPTURE | OperandEffects::READ,
            Effects::Writes => OperandEffects::all(),
        };
        let def = user.kind(ir).def();
        let position = self.position(ir);
        for (group, &declared) in (0..def.signature.operands.len()).zip(&def.operand_effects.0) {
            if user.operand_range(ir, group).contains(&position) {
                return declared & allowed;
            }
        }
        allowed
    }

    /// Whether the user itself may write to the memory of this operand.
    pub fn is_written(self, ir: &Ir) -> bool {
        self.effects(ir).contains(OperandEffects::WRITE)
    }
}
