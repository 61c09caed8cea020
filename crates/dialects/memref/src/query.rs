//! Asking about a buffer.

use gyre_ir_core::def::{declared_result_name, mnemonic_as_name};
use gyre_ir_core::interfaces::ViewKind;
use gyre_ir_core::types::constraints::{ANY_MEMREF, MEMREF};
use gyre_ir_core::types::{MemRefType, Shape};
use gyre_ir_core::{Ir, Result, Type, ensure, ops};
use gyre_shapes::verify_dim;

use crate::layout::{memref_type, strided};

ops! {
    /// The size of one dimension. It is undefined for one that the memref doesn't have.
    Dim = "memref.dim"(memref: ANY_MEMREF, index = Type::INDEX) -> (result = Type::INDEX)
        .measures("memref")
        .partial().format("attr-dict $memref, $index : type($memref)")
        .name_results(mnemonic_as_name).verify(verify_dim);

    /// The number of dimensions.
    Rank = "memref.rank"(memref: ANY_MEMREF) -> (result = Type::INDEX)
        .measures("memref")
        .pure().format("$memref attr-dict : type($memref)");

    /// The address of the buffer.
    ExtractAlignedPointerAsIndex = "memref.extract_aligned_pointer_as_index"(memref: ANY_MEMREF)
        -> (intptr = Type::INDEX)
        .pure().format("$memref : type($memref) -> type($intptr) attr-dict")
        .name_results(declared_result_name);

    /// The buffer and the offset, then in `extents` each size and each stride.
    ExtractStridedMetadata = "memref.extract_strided_metadata"(memref: MEMREF)
        -> (base_buffer: MEMREF, offset = Type::INDEX, extents = [Type::INDEX])
        .view_of("memref", ViewKind::Layout)
        .pure().format("$memref : type($memref) -> type(results) attr-dict")
        .name_results(name_metadata).verify(verify_metadata);
}

fn verify_metadata(ir: &Ir, op: ExtractStridedMetadata) -> Result {
    let input = memref_type(ir, op.memref(ir));
    strided(ir, *op, input)?;
    let base = ir.ty(MemRefType { shape: Shape::new(), layout: None, ..input.clone() });
    let fits = op.base_buffer(ir).ty(ir) == base && op.extents(ir).len() == 2 * input.shape.len();
    ensure!(ir, op, fits, "gives {}, an offset, and each size and stride", base.display(ir));
    Ok(())
}

fn name_metadata(ir: &Ir, op: ExtractStridedMetadata, index: usize, out: &mut String) {
    out.push_str(match index {
        0 => "base_buffer",
        1 => "offset",
        2 => "sizes",
        _ if index == 2 + op.extents(ir).len() / 2 => "strides",
        _ => "",
    });
}
