//! Which elementwise producers could be the epilogue of a reduction.
//!
//! Fusion goes from users to producers, so it meets the epilogue first. Were that fused into a
//! kernel that can't take the reduction too, it would be computed again for nothing.

use gyre_elemental::{Expr, Machine};

use crate::kernel::Root;
use crate::producers::{Producer, Producers};

/// One workgroup gets through this many elements in about the time of a launch.
const SHORT_ROW: f64 = 16384.0;

/// The rows that a workgroup takes at once if they are next to each other in memory.
const ADJACENT_ROWS: f64 = 32.0;

/// The kind of reduction that a producer is, or follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Anchor {
    Rows,
    Product,
}

/// Whether a kernel is fast enough if each of its rows stays within one workgroup. `variables` are
/// those of its output, and `row` depends on those that tell rows apart.
pub(crate) fn has_enough_rows(
    row: Expr,
    variables: &[Expr],
    length: f64,
    machine: &Machine,
) -> bool {
    let rows = gyre_elemental::estimate(row.variables());
    let are_adjacent = row.variables().len() < variables.len()
        && variables.last().is_some_and(|&last| row.depends_on(last));
    let per_workgroup = if are_adjacent { ADJACENT_ROWS.min(rows) } else { 1.0 };
    length * per_workgroup <= SHORT_ROW || rows / per_workgroup >= f64::from(machine.cores) / 2.0
}

/// The anchor of each producer.
pub(crate) fn find(producers: &Producers, machine: &Machine) -> Vec<Option<Anchor>> {
    // A producer that is stored in any case, or that a loop reads, passes nothing on.
    let mut is_end = Vec::from_iter(producers.all.iter().map(|it| it.first_other_use.is_some()));
    for user in producers.all.iter().filter(|user| user.has_loop()) {
        for source in user.loads().filter_map(|load| producers.source_of(load)) {
            is_end[source] = true;
        }
    }
    let mut anchors = Vec::<Option<Anchor>>::new();
    for producer in &producers.all {
        let inherited = |load: Expr| {
            let number = producers.source_of(load).filter(|&source| !is_end[source])?;
            let source = &producers.all[number];
            anchors[number].filter(|&anchor| follows(producer, load, source, anchor, machine))
        };
        let anchor = match Root::of(&producer.elemental.values(), &producer.elemental.variables) {
            Root::Product => Some(Anchor::Product),
            Root::Rows(_) | Root::Sequential => Some(Anchor::Rows),
            Root::Elementwise => producer.loads().filter_map(inherited).max(),
        };
        anchors.push(anchor);
    }
    anchors
}

/// Whether one kernel could compute an anchored source and its user.
fn follows(
    user: &Producer,
    load: Expr,
    source: &Producer,
    anchor: Anchor,
    machine: &Machine,
) -> bool {
    let variables = &user.elemental.variables;
    if user.block != source.block || !load.variables().all(|it| variables.contains(&it)) {
        return false;
    }
    let repeats = user.count() / source.count();
    let is_broadcast = repeats > 1.0;
    repeats == 1.0
        || is_broadcast
            && anchor == Anchor::Rows
            && has_enough_rows(load, variables, repeats, machine)
}
