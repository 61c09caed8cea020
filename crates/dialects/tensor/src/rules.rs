//! Folds.

use gyre_arith::same_type;
use gyre_ir_core::attrs::ElementsAttr;
use gyre_ir_core::{Attr, Ir, Registry};
use gyre_rewrite_driver::{Folded, Rules};
use gyre_shapes::{known_rank, size_of};

use crate::*;

pub(crate) fn register(r: &mut Registry) {
    r.fold(known_element).fold(same_type::<Cast>);
    r.fold(|ir, op: Rank| known_rank(ir, op.tensor(ir)));
    r.fold(|ir, op: Dim| size_of(ir, op.tensor(ir), op.index(ir), |_| None));
}

/// An element of a splat, or one at constant indices of a constant or of listed elements.
fn known_element(ir: &Ir, op: Extract) -> Option<Folded> {
    let tensor = op.tensor(ir);
    let position = || {
        let mut dims = op.indices(ir).iter().zip(tensor.ty(ir).shape(ir)?);
        dims.try_fold(0, |position: u64, (index, size)| {
            let (index, size) =
                (index.constant(ir)?.as_int(ir)?.unsigned(), size.as_static()? as u64);
            position.checked_mul(size)?.checked_add(index).filter(|_| index < size)
        })
    };
    if let Some(listed) = tensor.defined_by::<FromElements>(ir) {
        return Some(listed.elements(ir)[position()? as usize].into());
    }
    let all = tensor.constant(ir)?.get::<ElementsAttr>(ir)?;
    let bits = all.bits(if all.is_splat() { 0 } else { position()? });
    Attr::from_bits(ir, op.extracted(ir).ty(ir), [bits]).map(Folded::from)
}
