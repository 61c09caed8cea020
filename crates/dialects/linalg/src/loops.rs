//! How far the loops of a structured op run, given its maps and its operands' shapes.

use gyre_ir_core::affine::{AffineExpr, AffineMap};
use gyre_ir_core::types::{Extent, Shape};

/// A dimension of one of an op's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OperandDim {
    /// The position of the operand, among the inputs and then the inits.
    pub operand: usize,
    /// The dimension.
    pub dim: usize,
}

/// Each dimension of each operand, with its index.
fn indexed_dims(maps: &[AffineMap]) -> impl Iterator<Item = (OperandDim, &AffineExpr)> {
    maps.iter().enumerate().flat_map(|(operand, map)| {
        map.results.iter().enumerate().map(move |(dim, index)| (OperandDim { operand, dim }, index))
    })
}

/// For each loop, the first static dimension that it indexes alone, or else the first dynamic one.
pub(crate) fn loop_extents(maps: &[AffineMap], shapes: &[Shape]) -> Vec<Option<OperandDim>> {
    let is_static = |at: OperandDim| shapes[at.operand][at.dim] != Extent::Dynamic;
    let mut extents = vec![None; maps.first().map_or(0, |map| map.dims as usize)];
    for (at, index) in indexed_dims(maps) {
        let AffineExpr::Dim(counter) = *index else { continue };
        let best = &mut extents[counter as usize];
        if best.is_none_or(|best| !is_static(best) && is_static(at)) {
            *best = Some(at);
        }
    }
    extents
}

/// The number of iterations of each loop, for operands of some shapes. Each map has a result for
/// each dimension of its operand.
///
/// # Errors
/// Why the shapes don't fit the maps, as far as they are static, in words that follow an op's name.
pub fn loop_sizes(maps: &[AffineMap], shapes: &[Shape]) -> Result<Shape, String> {
    let size_of = |at: OperandDim| shapes[at.operand][at.dim];
    let mut extents = Vec::new();
    for (counter, extent) in loop_extents(maps, shapes).into_iter().enumerate() {
        let unbounded = || format!("has no dimension that gives the size of loop {counter}");
        extents.push(extent.ok_or_else(unbounded)?);
    }
    let sizes = Shape::from_iter(extents.iter().map(|&at| size_of(at)));
    let first_point = vec![0; sizes.len()];
    let last_index = |size: &Extent| size.as_static().filter(|&size| size > 0).map(|size| size - 1);
    let last_point: Option<Vec<i64>> = sizes.iter().map(last_index).collect();

    for (at, index) in indexed_dims(maps) {
        let Extent::Static(size) = size_of(at) else { continue };
        let OperandDim { operand, dim } = at;
        if let AffineExpr::Dim(counter) = *index {
            let other = extents[counter as usize];
            if let Some(wanted) = size_of(other).as_static().filter(|&wanted| wanted != size) {
                return Err(format!(
                    "has shapes that disagree: {wanted} in dimension {} of operand {}, \
                     and {size} in dimension {dim} of operand {operand}",
                    other.dim, other.operand
                ));
            }
        } else if let Some(last_point) = &last_point {
            let ends = [&first_point, last_point].map(|point| index.evaluate(point, &[]));
            if let Some(end) = ends.into_iter().flatten().find(|end| !(0..size).contains(end)) {
                return Err(format!(
                    "reaches index {end} in dimension {dim} of operand {operand}, \
                     whose size is {size}"
                ));
            }
        }
    }
    Ok(sizes)
}
