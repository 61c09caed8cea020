//! Affine maps as choices of dimensions.

use gyre_ir_core::affine::{AffineExpr, AffineMap};

/// The dimension that each result of a map is, if each is one and no two are the same.
pub fn selected_dims(map: &AffineMap) -> Option<Vec<usize>> {
    let mut is_taken = vec![false; map.dims as usize];
    let select = |result: &AffineExpr| {
        let AffineExpr::Dim(dim) = *result else { return None };
        (!std::mem::replace(is_taken.get_mut(dim as usize)?, true)).then_some(dim as usize)
    };
    map.results.iter().map(select).collect()
}

/// The dimensions that some numbers name, if all are below `rank` and no two are the same.
pub fn distinct_dims(numbers: &[i64], rank: usize) -> Option<Vec<usize>> {
    let mut is_taken = vec![false; rank];
    let select = |&number: &i64| {
        let dim = usize::try_from(number).ok()?;
        (!std::mem::replace(is_taken.get_mut(dim)?, true)).then_some(dim)
    };
    numbers.iter().map(select).collect()
}

/// The map from a number of dimensions to some of them.
pub fn selection(dims: usize, selected: impl IntoIterator<Item = usize>) -> AffineMap {
    let results = selected.into_iter().map(|dim| AffineExpr::Dim(dim as u32)).collect();
    AffineMap { dims: dims as u32, symbols: 0, results }
}
