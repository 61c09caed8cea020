//! The `tensor` dialect: arrays that are values. This is the part that works on single elements.

#[cfg(feature = "interpreter")]
pub mod interpret;

use gyre_arith::same_type;
use gyre_ir_core::attrs::ElementsAttr;
use gyre_ir_core::def::{declared_result_name, mnemonic_as_name};
use gyre_ir_core::types::constraints::{Constraint, TENSOR, element_of};
use gyre_ir_core::types::{TensorType, UnrankedTensorType, element_count};
use gyre_ir_core::{Attr, Dialect, Ir, Op, Registry, Result, Type, Value, ensure, ops};
use gyre_rewrite_driver::{Folded, Rules};
use gyre_shapes::{Mixed, known_rank, size_of, verify_alike, verify_dim, verify_indices};

const ANY_TENSOR: Constraint = Constraint::new("a tensor", |cx, ty| {
    ty.is::<TensorType>(cx) || ty.is::<UnrankedTensorType>(cx)
});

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

    /// The tensor of some elements, in row-major order.
    FromElements = "tensor.from_elements"(elements = [element_of(result)]) -> (result: TENSOR)
        .pure().format("$elements attr-dict : type($result)")
        .name_results(mnemonic_as_name).verify(verify_elements);

    /// The tensor with one value in every element.
    Splat = "tensor.splat"(value = element_of(result), sizes = [Type::INDEX]) -> (result: TENSOR)
        .pure().format("$value([$sizes])? attr-dict : type($result)")
        .name_results(mnemonic_as_name)
        .verify(|ir, op: Splat| verify_sizes(ir, *op, op.sizes(ir)));

    /// A tensor with undefined elements.
    Empty = "tensor.empty"(sizes = [Type::INDEX]) -> (result: TENSOR)
        .pure().format("($sizes) attr-dict : type($result)")
        .verify(|ir, op: Empty| verify_sizes(ir, *op, op.sizes(ir)));

    /// The same tensor, with more or less of its shape known.
    Cast = "tensor.cast"(input: ANY_TENSOR) -> (result: ANY_TENSOR)
        .pure().format("$input attr-dict : type($input) to type($result)")
        .name_results(mnemonic_as_name)
        .verify(|ir, op: Cast| verify_alike(ir, *op, op.input(ir), op.result(ir)));

    /// The size of one dimension. It is undefined for one that the tensor doesn't have.
    Dim = "tensor.dim"(tensor: ANY_TENSOR, index = Type::INDEX) -> (result = Type::INDEX)
        .partial().format("attr-dict $tensor, $index : type($tensor)")
        .name_results(mnemonic_as_name).verify(verify_dim);

    /// The number of dimensions.
    Rank = "tensor.rank"(tensor: ANY_TENSOR) -> (result = Type::INDEX)
        .pure().format("$tensor attr-dict : type($tensor)").name_results(mnemonic_as_name);
}

/// The `tensor` dialect.
pub static DIALECT: Dialect =
    Dialect { interfaces: &[&gyre_arith::MATERIALIZE], ..Dialect::new("tensor", &[OPS]) };

fn verify_elements(ir: &Ir, op: FromElements) -> Result {
    let count = op.result(ir).ty(ir).shape(ir).and_then(|shape| element_count(&shape));
    let fits = count == Some(op.elements(ir).len() as u64);
    ensure!(ir, op, fits, "needs a static shape, and one operand for each element");
    Ok(())
}

fn verify_sizes(ir: &Ir, op: Op, sizes: &[Value]) -> Result {
    Mixed::verify(ir, op, "sizes", &op.result(ir).ty(ir).shape(ir).unwrap_or_default(), sizes)
}

/// Adds the dialect, with its folds.
pub fn register(r: &mut Registry) {
    r.add(&DIALECT).fold(known_element).fold(same_type::<Cast>);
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
