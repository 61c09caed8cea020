//! How a fault is described.

use gyre_ir_core::{Ir, Op, OpKind};
use gyre_spirv_dialect::ops::Module;

use crate::driver::Driver;

/// Something that a driver gets wrong, and how to avoid it.
#[derive(Debug)]
pub struct Fault {
    /// A few words that name it.
    pub name: &'static str,
    /// The drivers that have it.
    pub drivers: &'static [Driver],
    pub(crate) workaround: Workaround,
}

/// Lists of kinds of op, such as families.
type Kinds = &'static [&'static [OpKind]];

#[derive(Debug)]
pub(crate) enum Workaround {
    /// Replaces or changes each op that is affected. What it builds is searched for faults in turn.
    EachOp { kinds: Kinds, is_affected: fn(&Ir, Op) -> bool, apply: fn(&mut Ir, Op) },
    /// Gets all ops of some kinds, if there are any, once each op has had its workarounds.
    WholeModule { kinds: Kinds, apply: fn(&mut Ir, Module, &[Op]) },
    /// Protects what a lowering meant. In a module that was written, the author decides.
    AfterLowering(fn(&mut Ir, Module)),
    /// The lowering asks for the fault, and chooses other instructions.
    InLowering,
}

impl Workaround {
    /// The kinds of op that it looks for.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = OpKind> {
        let kinds = match self {
            Self::EachOp { kinds, .. } | Self::WholeModule { kinds, .. } => *kinds,
            Self::AfterLowering(_) | Self::InLowering => &[],
        };
        kinds.iter().copied().flatten().copied()
    }
}
