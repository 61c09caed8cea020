//! Rewriting a loop in the few ops that the analyses know, and tidying up after it.

use std::collections::HashSet;

use gyre_gpu::Barrier;
use gyre_ir_core::{Ir, Op, Traits, recursive};
use gyre_lower_affine::lower_affine;
use gyre_memref::CopyElements;
use gyre_passes::eliminate_common_subexpressions;
use gyre_rewrite_driver::Folder;

use crate::calls::{Symbols, inline_calls};
use crate::obstacle::Obstacle;
use crate::{copies, loops};

/// How far back the host's code is folded, from a value that the loop uses.
const FOLDED_DEPTH: u32 = 8;

/// Leaves no calls, copies, affine ops or barriers between loops inside an op.
pub(crate) fn prepare(
    ir: &mut Ir,
    root: Op,
    symbols: &mut Symbols,
    folder: &Folder,
) -> Result<(), Obstacle> {
    inline_calls(ir, root, symbols)?;
    lower_affine(ir, root);
    for op in loops::nested(ir, root) {
        if let Some(copy) = op.get::<CopyElements>(ir) {
            copies::expand(ir, copy);
        } else if op.is::<Barrier>(ir) && is_beside_parallel_loop(ir, op) {
            // Such loops get the barriers that they need.
            ir.erase_op(op);
        }
    }
    fold(ir, root, folder, FOLDED_DEPTH);
    Ok(())
}

fn is_beside_parallel_loop(ir: &Ir, op: Op) -> bool {
    let around = op.ancestors(ir).find(|&outer| loops::is_parallel(ir, outer));
    around.is_some_and(|outer| outer.walk(ir).skip(1).any(|inner| loops::is_parallel(ir, inner)))
}

/// Folds the ops inside an op, and erases those that are unused or repeat another.
pub(crate) fn tidy(ir: &mut Ir, root: Op, folder: &Folder) {
    fold(ir, root, folder, 0);
    for op in loops::nested(ir, root).into_iter().rev() {
        if op.regions(ir).is_empty() && op.is_dead(ir) {
            ir.erase_op(op);
        }
    }
    eliminate_common_subexpressions(ir, root);
}

/// Folds the ops inside an op, and those outside that they depend on, up to some depth.
fn fold(ir: &mut Ir, root: Op, folder: &Folder, depth: u32) {
    let mut seen = HashSet::new();
    for op in loops::nested(ir, root) {
        fold_with_inputs(ir, op, folder, depth, &mut seen);
    }
}

#[recursive]
fn fold_with_inputs(ir: &mut Ir, op: Op, folder: &Folder, depth: u32, seen: &mut HashSet<Op>) {
    if !seen.insert(op) || op.is_erased(ir) {
        return;
    }
    for position in (0..op.operands(ir).len()).filter(|_| depth > 0) {
        if let Some(source) = op.operands(ir)[position].defining_op(ir) {
            fold_with_inputs(ir, source, folder, depth - 1, seen);
        }
    }
    if op.regions(ir).is_empty() && !op.has(ir, Traits::CONSTANT) {
        folder.apply(ir, op);
    }
}
