//! Which functions have a body, and which may be called from where the analysis can't see.

use std::collections::HashSet;

use gyre_gpu::host_ops;
use gyre_ir_core::analysis::{Visibility, each_reference};
use gyre_ir_core::calls::CallsFunction;
use gyre_ir_core::{Function, Ir, Name, Op};

/// How the host's functions are defined and used.
#[derive(Default)]
pub(crate) struct Callees {
    /// Those with a body.
    pub(crate) defined: HashSet<Name>,
    /// Those that are defined elsewhere.
    pub(crate) declared: HashSet<Name>,
    called: HashSet<Name>,
    /// The symbols that an op names other than to call them.
    indirect: HashSet<Name>,
}

impl Callees {
    pub(crate) fn of(ir: &Ir, root: Op) -> Self {
        let mut callees = Self::default();
        for op in host_ops(ir, root) {
            if let Some(function) = op.get::<Function>(ir) {
                match function.entry(ir) {
                    Some(_) => callees.defined.insert(function.sym_name(ir)),
                    None => callees.declared.insert(function.sym_name(ir)),
                };
            } else if let Some(calls) = op.interface::<CallsFunction>(ir) {
                callees.called.extend(calls.callee_of(ir, op));
            } else {
                each_reference(ir, op, &mut |symbol| _ = callees.indirect.insert(symbol.leaf()));
            }
        }
        callees
    }

    /// A private function that nothing calls counts, since no call shows what it is given.
    pub(crate) fn has_unseen_callers(&self, ir: &Ir, function: Function) -> bool {
        let name = function.sym_name(ir);
        function.visibility(ir) != Visibility::Private
            || self.indirect.contains(&name)
            || !self.called.contains(&name)
    }
}
