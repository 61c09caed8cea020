//! `scf.if`, `scf.index_switch` and `scf.execute_region`.

use gyre_ir_core::{Block, InsertPoint, Int, Op, Value};
use gyre_scf::{
    ExecuteRegion, ExecuteRegionOperands, If, IfOperands, IndexSwitch, IndexSwitchOperands, Yield,
};
use gyre_spirv_conversion::{Outcome, Rewriter, require};
use gyre_spirv_dialect::ops::{Branch, BranchConditional, Switch};
use smallvec::SmallVec;

use crate::construct::{Construct, Results, Values, take_terminator};

/// Makes each region of an op a path through a selection. `choose` ends the selection's first
/// block, given where each region starts.
fn selection(
    rewriter: &mut Rewriter,
    op: Op,
    choose: impl FnOnce(&mut Rewriter, &[Block]),
) -> Outcome<Vec<Value>> {
    let results = Results::new(rewriter, op)?;
    let construct = Construct::new_selection(rewriter, &results);
    let starts = op.regions(rewriter).iter().map(|region| region.entry(rewriter));
    let starts: SmallVec<[Block; 2]> =
        starts.map(|start| start.unwrap_or(construct.merge)).collect();

    rewriter.at = InsertPoint::End(construct.entry);
    choose(rewriter, &starts);
    for path in starts.into_iter().filter(|&start| start != construct.merge) {
        construct.adopt(rewriter, path);
        let yielded = take_terminator(rewriter, path)?;
        let passed = results.store(rewriter, &yielded);
        Branch::create(rewriter, construct.merge, passed);
    }
    let merged = Values::from(construct.merge.args(rewriter));
    Ok(construct.finish(rewriter, op, &results, &merged))
}

pub(crate) fn if_else(rewriter: &mut Rewriter, op: If, new: IfOperands) -> Outcome<Vec<Value>> {
    selection(rewriter, *op, |rewriter, paths| {
        BranchConditional::create(rewriter, new.condition, paths[0], &[], paths[1], &[]);
    })
}

pub(crate) fn index_switch(
    rewriter: &mut Rewriter,
    op: IndexSwitch,
    new: IndexSwitchOperands,
) -> Outcome<Vec<Value>> {
    let width = new.selector.ty(rewriter).bit_width(rewriter).expect("the selector is an integer");
    let mut literals = Vec::new();
    for case in op.cases(rewriter) {
        let literal = Int::from_signed(case, width);
        require!(literal.signed() == case, "has the case {case}, but index has {width} bits");
        literals.push(literal.unsigned());
    }
    selection(rewriter, *op, |rewriter, paths| {
        let cases = Vec::from_iter(paths[1..].iter().map(|&path| (path, &[][..])));
        Switch::with_cases(rewriter, new.selector, (paths[0], &[]), &literals, &cases);
    })
}

/// A region of one block needs no construct. One of several must be structured first.
pub(crate) fn execute_region(
    rewriter: &mut Rewriter,
    op: ExecuteRegion,
    _: ExecuteRegionOperands,
) -> Outcome<Vec<Value>> {
    let block = op.body(rewriter).single_block(rewriter).ok_or("has unstructured control flow")?;
    require!(block.last(rewriter).is_some_and(|last| last.is::<Yield>(rewriter)), "never yields");
    let yielded = take_terminator(rewriter, block)?;
    rewriter.inline_converted_block(block, &[], InsertPoint::Before(*op))?;
    Ok(yielded.into_vec())
}
