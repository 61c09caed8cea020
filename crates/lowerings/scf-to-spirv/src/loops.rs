//! `scf.for` and `scf.while`.

use gyre_dialect_conversion::ArgConversion;
use gyre_ir_core::{Block, InsertPoint, Value};
use gyre_scf::{For, ForOperands, While, WhileOperands};
use gyre_spirv_conversion::{Outcome, Rewriter};
use gyre_spirv_dialect::ops::{Branch, BranchConditional};

use crate::construct::{Construct, Results, Values, take_terminator};
use crate::counter::Counter;

/// ```text
/// entry:             branch header(lower, inits)
/// header(i, values): branch to body if i < upper, else to merge
/// body:              ...; results = yielded; branch header(i + step, yielded)
/// ```
pub(crate) fn for_loop(rewriter: &mut Rewriter, op: For, new: ForOperands) -> Outcome<Vec<Value>> {
    let counter = Counter::new(rewriter, op, &new);
    let results = Results::new(rewriter, *op)?;
    if op.trip_count(rewriter).is_none_or(|trips| trips == 0) {
        results.store(rewriter, new.inits);
    }
    let construct = Construct::new_loop(rewriter, &results);
    let header = construct.new_block(rewriter);
    let body = construct.adopt(rewriter, op.body_block(rewriter));

    rewriter.at = InsertPoint::End(construct.entry);
    let first: Values = [counter.lower].into_iter().chain(new.inits.iter().copied()).collect();
    Branch::create(rewriter, header, &first);

    rewriter.at = InsertPoint::End(header);
    let mut current = Values::new();
    for value in first {
        let ty = value.ty(rewriter);
        let loc = rewriter.loc;
        current.push(rewriter.add_arg(header, ty, loc));
    }
    let count = current[0];
    let goes_on = counter.is_in_range(rewriter, count);
    current[0] = counter.induction_variable(rewriter, count);
    BranchConditional::create(rewriter, goes_on, body, &[], construct.merge, &[]);
    let replacements =
        current.iter().map(|&value| ArgConversion::Replaced([value].into_iter().collect()));
    rewriter.apply_signature(body, &Vec::from_iter(replacements), &[]);

    let mut next = take_terminator(rewriter, body)?;
    results.store(rewriter, &next);
    continue_after(rewriter, &construct, body);
    next.insert(0, counter.advance(rewriter, count));
    Branch::create(rewriter, header, &next);
    Ok(construct.finish(rewriter, *op, &results, &current[1..]))
}

/// ```text
/// entry:          branch before(inits)
/// before(values): ...; results = passed; branch to after(passed) if condition, else to merge
/// after(passed):  ...; branch before(yielded)
/// ```
pub(crate) fn while_loop(
    rewriter: &mut Rewriter,
    op: While,
    new: WhileOperands,
) -> Outcome<Vec<Value>> {
    let results = Results::new(rewriter, *op)?;
    let construct = Construct::new_loop(rewriter, &results);
    let before = construct.adopt(rewriter, op.before_block(rewriter));
    let after = construct.adopt(rewriter, op.after_block(rewriter));
    rewriter.convert_block(before)?;
    rewriter.convert_block(after)?;

    rewriter.at = InsertPoint::End(construct.entry);
    Branch::create(rewriter, before, new.inits);

    let operands = take_terminator(rewriter, before)?;
    let condition = operands[0];
    let passed = &operands[1..];
    results.store(rewriter, passed);
    BranchConditional::create(rewriter, condition, after, passed, construct.merge, &[]);

    let yielded = take_terminator(rewriter, after)?;
    continue_after(rewriter, &construct, after);
    Branch::create(rewriter, before, &yielded);
    Ok(construct.finish(rewriter, *op, &results, passed))
}

/// Moves on to the block that will branch back to the header.
///
/// All that this block leads to is the loop's continue construct, which drivers expect to be small
/// and in which SPIR-V forbids some control flow. So a body with constructs gets a block after it.
fn continue_after(rewriter: &mut Rewriter, construct: &Construct, body: Block) {
    if body.ops(rewriter).any(|op| !op.regions(rewriter).is_empty()) {
        let latch = construct.new_block(rewriter);
        Branch::create(rewriter, latch, &[]);
        rewriter.at = InsertPoint::End(latch);
    }
}
