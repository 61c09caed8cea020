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
