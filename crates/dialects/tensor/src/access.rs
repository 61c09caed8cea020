//! Single elements, and what can be asked about a tensor.

use gyre_ir_core::def::{declared_result_name, mnemonic_as_name};
use gyre_ir_core::types::constraints::{TENSOR, element_of};
use gyre_ir_core::{Builder, Type, Value, ops};
use gyre_shapes::{Mixed, shape_of, verify_dim, verify_indices};

use crate::ANY_TENSOR;

ops! {
    /// One element.
    Extract = "tensor.extract"(tensor: TENSOR, indices = [Type::INDEX])
        -> (extracted = element_of(tensor))
        .partial().format("$tensor[$indices] attr-dict : type($tensor)")
        .name_results(declared_result_name)
        .verify(|ir, op: Extract| verify_indices(ir, *op, op.tensor(ir), op.indices(ir)));

    /// A copy with one element replaced.
    Insert = "tensor.insert"(value = element_of(tensor), tensor: TENSOR, indices = [Type::INDEX])
        -> (inserted = tensor)
        .destination("tensor")
        .partial().format("$value into $tensor[$indices] attr-dict : type($tensor)")
        .name_results(declared_result_name)
        .verify(|ir, op: Insert| verify_indices(ir, *op, op.tensor(ir), op.indices(ir)));

    /// The size of one dimension. It is undefined for one that the tensor doesn't have.
    Dim = "tensor.dim"(tensor: ANY_TENSOR, index = Type::INDEX) -> (result = Type::INDEX)
        .partial().format("attr-dict $tensor, $index : type($tensor)")
        .name_results(mnemonic_as_name).verify(verify_dim);

    /// The number of dimensions.
    Rank = "tensor.rank"(tensor: ANY_TENSOR) -> (result = Type::INDEX)
        .pure().format("$tensor attr-dict : type($tensor)").name_results(mnemonic_as_name);
}

/// The size of a dimension of a ranked tensor: from its type, or else from a new [`Dim`].
pub fn size(b: &mut Builder, tensor: Value, dim: usize) -> Mixed {
    if let Some(size) = shape_of(b, tensor)[dim].as_static() {
        return Mixed::Static(size);
    }
    let index = gyre_arith::Constant::index(b, dim as i64);
    Mixed::Dynamic(Dim::build(b, tensor, index))
}

/// The [`size`] of each dimension.
pub fn sizes(b: &mut Builder, tensor: Value) -> Vec<Mixed> {
    (0..shape_of(b, tensor).len()).map(|dim| size(b, tensor, dim)).collect()
}
