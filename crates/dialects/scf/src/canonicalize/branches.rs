//! `scf.if`, `scf.index_switch` and `scf.execute_region`.

use gyre_arith::{Select, XOrI};
use gyre_ir_core::types::constraints::ANY_MEMREF;
use gyre_ir_core::{Attr, BlockPoint, Builder, InsertPoint, Ir, Op, OpView, Region, Traits, Value};

use super::edit::{inline, is_from_outside, retain_operands, retain_results};
use crate::regions::{only_block, terminator};
use crate::{ExecuteRegion, If, IndexSwitch, Yield};

/// What a condition must be where `op` is, by a constant or by an `scf.if` around it.
fn known_condition(ir: &Ir, op: If) -> Option<bool> {
    let condition = op.condition(ir);
    condition.constant(ir).and_then(Attr::as_bool).or_else(|| {
        let mut inside = op.ancestors(ir).take_while(|op| !op.has(ir, Traits::ISOLATED));
        inside.find_map(|inner| {
            let outer =
                inner.parent(ir)?.get::<If>(ir).filter(|outer| outer.condition(ir) == condition)?;
            Some(inner.parent_region(ir) == Some(outer.then_region(ir)))
        })
    })
}

/// `if true { a } else { b }` is `a`.
pub(super) fn if_with_known_condition(b: &mut Builder, op: If) -> Option<Vec<Value>> {
    let taken = if known_condition(b, op)? { op.then_region(b) } else { op.else_region(b) };
    Some(inline(b, taken, &[]))
}

/// `if !c { a } else { b }` is `if c { b } else { a }`.
pub(super) fn if_of_negation(b: &mut Builder, op: If) -> Option<()> {
    let not = op
        .condition(b)
        .defined_by::<XOrI>(b)
        .filter(|xor| xor.rhs(b).constant(b) == Some(Attr::TRUE))?;
    let (then_region, else_region, condition) = (op.then_region(b), op.else_region(b), not.lhs(b));
    let (then_block, else_block) = (then_region.entry(b)?, else_region.entry(b)?);
    b.move_block(then_block, BlockPoint::End(else_region));
    b.move_block(else_block, BlockPoint::End(then_region));
    b.set_operand(*op, 0, condition);
    Some(())
}

/// An else region that does nothing goes.
pub(super) fn if_with_empty_else(b: &mut Builder, op: If) -> Option<()> {
    let block = op.else_region(b).entry(b).filter(|block| block.first(b) == block.last(b))?;
    op.outputs(b).is_empty().then(|| b.erase_block(block))
}

/// A result for which both regions yield values from outside is a choice between those.
///
/// A choice between buffers stays as it is, since few targets can select one.
pub(super) fn if_that_selects(b: &mut Builder, op: If) -> Option<()> {
    let mut changed = false;
    for (index, result) in op.outputs(b).enumerate() {
        let yielded = |region| terminator(b, region).operands(b)[index];
        let (condition, yes, no) =
            (op.condition(b), yielded(op.then_region(b)), yielded(op.else_region(b)));
        let can_select = yes == no || !(ANY_MEMREF.accepts)(b, result.ty(b));
        if result.is_used(b)
            && can_select
            && is_from_outside(b, *op, yes)
            && is_from_outside(b, *op, no)
        {
            let choice = if yes == no { yes } else { Select::build(b, condition, yes, no) };
            b.replace_uses(result, choice);
            changed = true;
        }
    }
    changed.then_some(())
}

/// `if c { if d { a } }` is `if c && d { a }`.
pub(super) fn if_around_if(b: &mut Builder, op: If) -> Option<()> {
    let is_plain = |op: &If| op.else_region(b).is_empty(b) && op.discardable(b).is_none();
    let block = only_block(b, Some(op).filter(is_plain)?.then_region(b));
    let inner = block
        .first(b)
        .filter(|first| first.next(b) == block.last(b))?
        .get::<If>(b)
        .filter(is_plain)?;
    // A select doesn't look at the inner condition, which may be poison, unless the outer holds.
    let (outer_condition, inner_condition) = (op.condition(b), inner.condition(b));
    let never = gyre_arith::Constant::bool(b, false);
    let both = Select::build(b, outer_condition, inner_condition, never);
    b.move_op(*inner, InsertPoint::Before(*op));
    b.set_operand(*inner, 0, both);
    b.erase_op(*op);
    Some(())
}

/// `if c { a } else { b }; if c { x } else { y }` is `if c { a; x } else { b; y }`.
///
/// The first of a run takes in all the others, so that no op moves twice.
pub(super) fn adjacent_ifs(b: &mut Builder, op: If) -> Option<()> {
    let condition = op.condition(b);
    let alike = |other: Option<Op>| {
        let other = other?.get::<If>(b)?;
        (other.condition(b) == condition && other.discardable(b).is_none()).then_some(other)
    };
    alike(op.next(b)).and(alike(Some(*op))).filter(|_| alike(op.prev(b)).is_none())?;
    let run = Vec::from_iter(std::iter::successors(Some(op), |last| alike(last.next(b))));
    if may_use_result_as_symbol(b, &run) {
        return None;
    }
    let results = Vec::from_iter(run.iter().flat_map(|member| member.outputs(b)));
    let types = Vec::from_iter(results.iter().map(|result| result.ty(b)));

    let gather = |b: &mut Builder, side: fn(If, &Ir) -> Region| {
        let regions = Vec::from_iter(run.iter().map(|&member| side(member, b)));
        regions.into_iter().flat_map(|region| inline(b, region, &[])).collect()
    };
    let (then_body, else_body) = (
        |b: &mut Builder| gather(b, If::then_region),
        |b: &mut Builder| gather(b, If::else_region),
    );
    let merged = If::with_bodies(b, condition, &types, then_body, else_body);
    for (index, (old, new)) in results.into_iter().zip(merged.outputs(b)).enumerate() {
        for side in [merged.then_region(b), merged.else_region(b)] {
            let yielded = terminator(b, side).operands(b)[index];
            b.replace_uses_if(old, yielded, |ir, operand| {
                operand.user(ir).block(ir).is_some_and(|block| side.encloses(ir, block))
            });
        }
        b.replace_uses(old, new);
    }
    run.into_iter().for_each(|member| b.erase_op(*member));
    Some(())
}

/// Whether an affine op in a run may rely on an earlier member's result. Once the run is merged,
/// that value is defined in a branch, where it is no symbol.
fn may_use_result_as_symbol(ir: &Ir, run: &[If]) -> bool {
    let is_top_level =
        |parent: Op| parent.has(ir, Traits::AFFINE_SCOPE) || parent.has(ir, Traits::ISOLATED);
    let after_first_result = run.iter().skip_while(|member| !member.is_used(ir)).skip(1);
    let mut inner = after_first_result.flat_map(|member| member.walk(ir));
    run[0].parent(ir).is_some_and(is_top_level) && inner.any(|op| op.needs_top_level_values(ir))
}

/// A result that nothing uses isn't yielded.
pub(super) fn with_unused_results<V: OpView>(b: &mut Builder, op: V) -> Option<()> {
    let (op, results) = (op.op(), op.op().results(b));
    results.clone().find(|result| !result.is_used(b))?;
    let keep = Vec::from_iter(results.map(|result| result.is_used(b)));
    let blocks = op.regions(b).iter().flat_map(|region| region.blocks(b));
    for end in Vec::from_iter(blocks.filter_map(|block| block.last(b)?.get::<Yield>(b))) {
        retain_operands(b, *end, 0, &keep);
    }
    retain_results(b, op, &keep);
    Some(())
}

/// A switch on a constant, or one without cases, is the region that it takes.
pub(super) fn switch_with_known_case(b: &mut Builder, op: IndexSwitch) -> Option<Vec<Value>> {
    let mut taken = op.default_region(b);
    if !op.case_regions(b).is_empty() {
        let (selector, cases) = (op.selector(b).constant(b)?.as_int(b)?.signed(), op.cases(b));
        // The choice must be the same whether `index` has 32 bits or 64.
        let case = cases.iter().position(|&case| case as i32 == selector as i32);
        if let Some(case) = case {
            taken = (cases[case] == selector).then(|| op.case_regions(b)[case])?;
        }
    }
    Some(inline(b, taken, &[]))
}

/// A region of one block needs no op around it.
pub(super) fn execute_one_block(b: &mut Builder, op: ExecuteRegion) -> Option<Vec<Value>> {
    let body = Some(op.body(b)).filter(|_| !op.no_inline(b))?;
    body.single_block(b)?.last(b)?.get::<Yield>(b)?;
    Some(inline(b, body, &[]))
}
