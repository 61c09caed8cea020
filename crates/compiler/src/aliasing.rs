//! Which arguments of a kernel may overlap. As in MLIR, all may unless something says otherwise.

use gyre_alias_analysis::has_no_alias;
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::{Attr, Function, Ir};
use gyre_spirv_dialect::attrs::{ALIASED, DECORATION};
use gyre_spirv_dialect::enums::{Decoration, Enum};

use crate::Aliasing;

fn is_decorated(ir: &Ir, function: Function, index: usize, decoration: Decoration) -> bool {
    function.arg_attr(ir, index, DECORATION) == Some(decoration.attr(ir))
}

/// Whether an argument is marked as overlapping no other.
pub(crate) fn is_restricted(ir: &Ir, function: Function, index: usize) -> bool {
    has_no_alias(ir, function, index) || is_decorated(ir, function, index, Decoration::Restrict)
}

/// Marks the buffers of a kernel that may overlap another as [`ALIASED`].
pub(crate) fn mark_aliased(ir: &mut Ir, kernel: Function, aliasing: Aliasing) {
    let mut may_overlap = Vec::new();
    for (index, ty) in kernel.signature(ir).inputs.iter().enumerate() {
        let is_distinct = aliasing == Aliasing::Never || is_restricted(ir, kernel, index);
        let says_so = is_decorated(ir, kernel, index, Decoration::Aliased);
        may_overlap.push(ty.is::<MemRefType>(ir) && (says_so || !is_distinct));
    }
    if may_overlap.iter().filter(|&&may| may).count() > 1 {
        kernel.add_arg_attr(ir, ALIASED, Attr::UNIT, |index| may_overlap[index]);
    }
}
