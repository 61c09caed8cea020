//! What is done to a `gpu.module` so that each op in it has a lowering.

use gyre_gpu::{Func, Module};
use gyre_ir_core::{HandleMap, Ir, OpKind, Result, ensure};

bitflags::bitflags! {
    /// The steps that a module needs. Most need none, and pay only for the [`survey`].
    #[derive(Clone, Copy)]
    struct Steps: u16 {
        const STRUCTURIZE = 1 << 0;
    }
}

pub(crate) fn prepare(ir: &mut Ir, module: Module) -> Result {
    let is_kernel = |op: gyre_ir_core::Op| op.get::<Func>(ir).is_some_and(|op| op.kernel(ir));
    ensure!(ir, module, module.body_block(ir).ops(ir).any(is_kernel), "has no kernel");
    let steps = survey(ir, module);
    if steps.contains(Steps::STRUCTURIZE) {
        gyre_structurize::lift_cf_to_scf(ir, *module)?;
    }
    Ok(())
}

/// Learns in one walk which steps a module needs.
fn survey(ir: &Ir, module: Module) -> Steps {
    let mut by_kind = HandleMap::<OpKind, Option<Steps>>::new();
    let mut steps = Steps::empty();
    for op in module.walk(ir) {
        let kind = op.kind(ir);
        steps |= *by_kind[kind].get_or_insert_with(|| steps_for(kind));
        if op.regions(ir).iter().any(|region| region.entry(ir) != region.last(ir)) {
            steps |= Steps::STRUCTURIZE;
        }
    }
    steps
}

/// The steps that any op of a kind needs. It is asked once per kind.
fn steps_for(_kind: OpKind) -> Steps {
    Steps::empty()
}
