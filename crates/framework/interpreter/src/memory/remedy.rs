//! What would order two accesses of one block.

use crate::code::{Code, Role, SiteId};
use crate::mistake::Mistake;

/// Adds advice to a race. Each access is given by its calls, outermost first, and then its op.
///
/// A barrier goes into the innermost region that has both accesses, or calls that lead to them.
pub(super) fn advise(code: &Code, mistake: Mistake, one: &[SiteId], other: &[SiteId]) -> Mistake {
    let note_at = |mistake: Mistake, site: SiteId, note: &str| {
        mistake.note_at(&code.cx, code.site(site).loc, note)
    };
    let (one, other) = (path_to(code, one), path_to(code, other));
    let depth = one.iter().zip(&other).take_while(|(a, b)| a == b).count();
    let around = &one[..depth];
    let is_in_loop = around.iter().any(|&id| {
        let site = code.site(id);
        !site.trips.is_empty() || site.cycle.is_some()
    });
    let (Some(&one), Some(&other)) = (one.get(depth), other.get(depth)) else {
        return mistake.note(if is_in_loop {
            "both are the same op: give each thread its own element, use atomics, \
             or put a barrier between the trips of a loop"
        } else {
            "both are the same op: give each thread its own element, or use atomics"
        });
    };
    let (first, last) = (one.min(other), one.max(other));
    let (early, late) = (code.site(first), code.site(last));
    let Some(parent) = late.parent.filter(|_| early.parent == late.parent) else {
        return mistake.note("a barrier between the two would order them");
    };
    if early.region != late.region && code.site(parent).role == Role::Branch {
        let note = "a barrier would order them, if the arms of this became two branches";
        return note_at(mistake, parent, note);
    }

    // With a barrier between them in the text, the race goes round a loop.
    let mut between = (first.0..last.0).map(|id| code.site(SiteId(id)));
    let has_barrier = between.any(|site| site.role == Role::Barrier && site.parent == late.parent);
    let goes_round = has_barrier && (is_in_loop || late.cycle.is_some());
    let side = if goes_round { "after" } else { "before" };

    // All threads reach a barrier that is there already, and so they would reach one beside it.
    let branch = around.iter().find(|&&id| code.site(id).role == Role::Branch);
    let follows_jump = around.iter().chain([&last]).any(|&id| code.site(id).follows_jump);
    if has_barrier || (branch.is_none() && !follows_jump) {
        return note_at(mistake, last, &format!("a barrier {side} this would order them"));
    }
    let mistake =
        note_at(mistake, last, "they need a barrier before this, which all threads reach");
    match branch {
        Some(&branch) => {
            let note = "unless all take this branch, split it in two, with the barrier between";
            note_at(mistake, branch, note)
        }
        None => mistake,
    }
}

/// Some sites, each after those around it.
fn path_to(code: &Code, sites: &[SiteId]) -> Vec<SiteId> {
    let mut path = Vec::from_iter(sites.iter().rev().flat_map(|&site| code.ancestors(site)));
    path.reverse();
    path
}
