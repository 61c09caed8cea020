//! Loops and branches in formulas.

use gyre_ir_core::{InsertPoint, Op, Type};
use gyre_spirv_dialect::enums::{LoopControl, SelectionControl};
use gyre_spirv_dialect::ops::*;

use crate::num::Num;

/// Applies `step` to the state of each lane for as long as `goes_on` holds in that lane.
///
/// `step` also runs on lanes that have finished while others haven't. That result is dropped.
pub fn repeat_while<'e, const N: usize>(
    start: [Num<'e>; N],
    goes_on: impl FnOnce([Num<'e>; N]) -> Num<'e>,
    step: impl FnOnce([Num<'e>; N]) -> [Num<'e>; N],
) -> [Num<'e>; N] {
    let any = start[0];
    let (construct, after, [header, body, merge]) = any.with(|rewriter| {
        let after = rewriter.at;
        let types = start.map(|part| part.ty);
        let construct = Loop::create(rewriter, LoopControl::NONE, &types);
        let region = construct.body(rewriter);
        let [entry, header, body, merge] = [(); 4].map(|()| rewriter.append_block(region, &[]));
        rewriter.at = InsertPoint::End(entry);
        Branch::create(rewriter, header, &start.map(|part| part.value));
        rewriter.at = InsertPoint::End(header);
        (construct, after, [header, body, merge])
    });
    let state = start.map(|part| {
        part.emit(|rewriter| {
            let loc = rewriter.loc;
            rewriter.add_arg(header, part.ty, loc)
        })
    });
    let is_active = goes_on(state);
    let condition = is_active.in_any_lane().value;
    any.with(|rewriter| {
        BranchConditional::create(rewriter, condition, body, &[], merge, &[]);
        rewriter.at = InsertPoint::End(body);
    });
    let next = is_active.in_its_lanes(step(state), state);
    any.with(|rewriter| {
        Branch::create(rewriter, header, &next.map(|part| part.value));
        rewriter.at = InsertPoint::End(merge);
        Merge::create(rewriter, &state.map(|part| part.value));
        rewriter.at = after;
    });
    any.results_of(*construct)
}

/// What `compute` gives in the lanes where a condition holds, and `usual` in the others.
///
/// It is a branch, so the usual case doesn't pay. `compute` runs on all lanes if any needs it.
pub fn unless_rarely<'e, const N: usize>(
    usual: [Num<'e>; N],
    condition: Num<'e>,
    compute: impl FnOnce() -> [Num<'e>; N],
) -> [Num<'e>; N] {
    let is_needed = condition.in_any_lane().value;
    let (construct, after, merge) = condition.with(|rewriter| {
        let after = rewriter.at;
        let types = usual.map(|part| part.ty);
        let construct = Selection::create(rewriter, SelectionControl::DONT_FLATTEN, &types);
        let region = construct.body(rewriter);
        let header = rewriter.append_block(region, &[]);
        let rare = rewriter.append_block(region, &[]);
        let merge = rewriter.append_block(region, &types);
        rewriter.at = InsertPoint::End(header);
        let unchanged = usual.map(|part| part.value);
        BranchConditional::create(rewriter, is_needed, rare, &[], merge, &unchanged);
        rewriter.at = InsertPoint::End(rare);
        (construct, after, merge)
    });
    let computed = condition.in_its_lanes(compute(), usual);
    condition.with(|rewriter| {
        Branch::create(rewriter, merge, &computed.map(|part| part.value));
        rewriter.at = InsertPoint::End(merge);
        let merged = merge.args(rewriter).to_vec();
        Merge::create(rewriter, &merged);
        rewriter.at = after;
    });
    condition.results_of(*construct)
}

impl Num<'_> {
    /// Whether this condition holds in some lane.
    fn in_any_lane(self) -> Self {
        if self.ty == Type::I1 {
            return self;
        }
        self.emit(|rewriter| Any::build(rewriter, self.value))
    }

    /// `new` in the lanes where this condition holds, given that it holds in some.
    fn in_its_lanes<const N: usize>(self, new: [Self; N], old: [Self; N]) -> [Self; N] {
        if self.ty == Type::I1 {
            return new;
        }
        std::array::from_fn(|index| self.select(new[index], old[index]))
    }

    fn results_of<const N: usize>(self, construct: Op) -> [Self; N] {
        std::array::from_fn(|index| {
            self.emit(|rewriter| construct.results(rewriter).nth(index).expect("one for each part"))
        })
    }
}
