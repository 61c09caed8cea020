//! What the folds of ops on arrays share.

use gyre_ir_core::types::Extent;
use gyre_ir_core::{Ir, Value};
use gyre_rewrite_driver::Folded;

use crate::mixed::Mixed;

/// The rank of a value, if its type has one.
pub fn known_rank(ir: &Ir, shaped: Value) -> Option<Folded> {
    Some(Mixed::Static(shaped.ty(ir).shape(ir)?.len() as i64).folded(ir))
}

/// The size of a dimension: from the type, or else from what `all_sizes` knows of the value.
pub fn size_of(
    ir: &Ir,
    shaped: Value,
    index: Value,
    all_sizes: impl FnOnce(&[Extent]) -> Option<Vec<Mixed>>,
) -> Option<Folded> {
    let index = usize::try_from(index.constant(ir)?.as_int(ir)?.signed()).ok()?;
    let shape = shaped.ty(ir).shape(ir)?;
    let size = match *shape.get(index)? {
        Extent::Static(size) => Mixed::Static(size),
        Extent::Dynamic => all_sizes(&shape)?[index],
    };
    Some(size.folded(ir))
}
