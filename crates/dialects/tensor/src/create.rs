//! Tensors that are made of scalars.

use gyre_ir_core::def::{declared_result_name, mnemonic_as_name};
use gyre_ir_core::types::constraints::{ANY, TENSOR, element_of};
use gyre_ir_core::types::element_count;
use gyre_ir_core::verify::same_types;
use gyre_ir_core::{Builder, Ir, Op, Region, Result, Type, Value, ensure, ops};
use gyre_shapes::{Mixed, shape_of};

use crate::{Pad, tensor_of};

ops! {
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

    /// The tensor whose body computes each element from its indices.
    Generate = "tensor.generate"(sizes = [Type::INDEX]) -> (generated: TENSOR)
        regions(body)
        .pure().nested_effects().terminated_by(Yield::KIND)
        .format("$sizes $body attr-dict : type($generated)").name_results(declared_result_name)
        .verify(|ir, op: Generate| verify_sizes(ir, *op, op.sizes(ir)))
        .verify_regions(verify_generator);

    /// Ends the body of a [`Generate`] or a [`Pad`], with an element.
    Yield = "tensor.yield"(value: ANY)
        .pure().terminator().inside(&[Generate::KIND, Pad::KIND])
        .format("$value attr-dict : type($value)");
}

impl Empty {
    /// Creates a tensor of some sizes.
    pub fn with_sizes(b: &mut Builder, sizes: &[Mixed], element: Type) -> Value {
        let (shape, dynamic) = Mixed::split(sizes);
        let ty = tensor_of(b, shape, element);
        Self::build(b, &dynamic, ty)
    }
}

/// What the body of a valid [`Generate`] or [`Pad`] gives.
pub(crate) fn yielded(ir: &Ir, body: Region) -> Value {
    let end = body.entry(ir).and_then(|block| block.last(ir));
    end.expect("the body has a terminator").operands(ir)[0]
}

fn verify_elements(ir: &Ir, op: FromElements) -> Result {
    let count = op.result(ir).ty(ir).shape(ir).and_then(|shape| element_count(&shape));
    let fits = count == Some(op.elements(ir).len() as u64);
    ensure!(ir, op, fits, "needs a static shape, and one operand for each element");
    Ok(())
}

fn verify_sizes(ir: &Ir, op: Op, sizes: &[Value]) -> Result {
    Mixed::verify(ir, op, "sizes", &shape_of(ir, op.result(ir)), sizes)
}

/// Checks that an op's region takes the indices of an element of its result, and gives one.
pub(crate) fn verify_generator(ir: &Ir, op: Op) -> Result {
    let (body, result) = (op.regions(ir)[0], op.result(ir));
    let block = body.entry(ir).ok_or_else(|| op.error(ir, "needs a block in its body"))?;
    let indices = std::iter::repeat_n(Type::INDEX, shape_of(ir, result).len());
    same_types(ir, op, ("its body's arguments", block.arg_types(ir)), ("its indices", indices))?;
    let element = result.ty(ir).scalar(ir);
    let fits = yielded(ir, body).ty(ir) == element;
    ensure!(ir, op, fits, "needs its body to yield {}", element.display(ir));
    Ok(())
}
