//! A shader's control flow must be structured.

use std::collections::HashSet;

use gyre_ir_core::analysis::Cfg;
use gyre_ir_core::{Ir, Op, Result, ensure};
use gyre_spirv_dialect::ops::{Loop, Selection, Switch};

/// Checks that in an op's region only a selection's header opens several paths, and only a loop's
/// continue block leads back.
pub(super) fn check(ir: &Ir, op: Op) -> Result {
    let Some(&region) = op.regions(ir).first() else { return Ok(()) };
    let cfg = Cfg::new(ir, region);
    let is_selection = op.is::<Selection>(ir);
    let repetition = op.get::<Loop>(ir);
    let back_edge = repetition.and_then(|it| it.continue_block(ir).zip(it.header_block(ir)));
    let merge = region.last(ir).filter(|_| is_selection || repetition.is_some());
    let mut opened = HashSet::<_>::from_iter(merge.into_iter().chain(back_edge.map(|it| it.0)));
    for (number, &block) in cfg.blocks().iter().enumerate() {
        let Some(branch) = block.last(ir) else { continue };
        let targets = || branch.edges(ir).iter().map(|edge| edge.target);
        let stays_a_loop = |target| match back_edge {
            Some((latch, header)) if latch == block => target == header || Some(target) == merge,
            _ => cfg.number(target) > Some(number),
        };
        let is_in_order = targets().all(stays_a_loop);
        ensure!(ir, branch, is_in_order, "leads back, as only a loop's continue block may");
        let paths = targets().filter(|&target| opened.insert(target)).count();
        let chooses = paths > 1 || branch.is::<Switch>(ir);
        let is_header = is_selection && number == 0;
        ensure!(ir, branch, is_header || !chooses, "must end the header of a spirv.mlir.selection");
    }
    Ok(())
}
