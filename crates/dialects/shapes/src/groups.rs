//! The groups of neighbouring dimensions that a reshape merges or splits.

use std::ops::Range;

use gyre_ir_core::types::Extent;
use gyre_ir_core::{Ir, Op, Result, ensure};

use crate::product;

const ONE: Extent = Extent::Static(1);

/// The dimensions in each of some valid groups.
pub fn group_ranges(groups: &[Vec<i64>]) -> Vec<Range<usize>> {
    groups.iter().map(|group| group[0] as usize..group[0] as usize + group.len()).collect()
}

/// The size that a type gives to a group, which is dynamic if one of its sizes is.
pub fn merged_size(sizes: &[Extent]) -> Extent {
    match sizes.contains(&Extent::Dynamic) {
        true => Extent::Dynamic,
        false => sizes.iter().copied().fold(ONE, product),
    }
}

/// Checks that groups merge one shape into another, and returns the dimensions in each.
///
/// # Errors
/// If they skip a dimension, or their sizes don't multiply out.
pub fn verify_groups(
    ir: &Ir,
    op: Op,
    groups: &[Vec<i64>],
    (expanded, collapsed): (&[Extent], &[Extent]),
) -> Result<Vec<Range<usize>>> {
    ensure!(ir, op, groups.len() == collapsed.len(), "needs {} groups", collapsed.len());
    let is_partition = match groups {
        [] => expanded.iter().all(|&size| size == ONE),
        _ => groups.iter().flatten().copied().eq(0..expanded.len() as i64),
    };
    let is_partition = is_partition && groups.iter().all(|group| !group.is_empty());
    ensure!(ir, op, is_partition, "needs groups that list {} dimensions in order", expanded.len());
    let ranges = group_ranges(groups);
    for (index, (range, &size)) in ranges.iter().zip(collapsed).enumerate() {
        let merged = merged_size(&expanded[range.clone()]);
        ensure!(ir, op, merged == size, "has a group {index} whose sizes don't multiply out");
    }
    Ok(ranges)
}
