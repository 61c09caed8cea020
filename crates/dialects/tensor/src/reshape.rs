//! The same elements in the same order, with another type.

use std::ops::Range;

use gyre_ir_core::attrs::{ArrayOf, Extents};
use gyre_ir_core::def::{declared_result_name, mnemonic_as_name};
use gyre_ir_core::types::constraints::{TENSOR, is_signless_or_index};
use gyre_ir_core::types::{Extent, TensorType, element_count};
use gyre_ir_core::{Builder, Ir, Result, Type, Value, ensure, ops};
use gyre_shapes::{
    Mixed, group_ranges, is_as_known, may_all_agree, merged_size, shape_of, verify_alike,
    verify_groups,
};

use crate::{ANY_TENSOR, tensor_of, verify_same_element};

ops! {
    /// The same tensor, with more or less of its shape known.
    Cast = "tensor.cast"(input: ANY_TENSOR) -> (result: ANY_TENSOR)
        .pure().format("$input attr-dict : type($input) to type($result)")
        .name_results(mnemonic_as_name)
        .verify(|ir, op: Cast| verify_alike(ir, *op, op.input(ir), op.result(ir)));

    /// The same bits, as other elements of the same width.
    Bitcast = "tensor.bitcast"(input: ANY_TENSOR) -> (result: ANY_TENSOR)
        .pure().format("$input attr-dict : type($input) to type($result)").verify(verify_bitcast);

    /// Splits each dimension into a group of neighbouring ones.
    ExpandShape = "tensor.expand_shape"(input: TENSOR, sizes = [Type::INDEX]) -> (expanded: TENSOR)
        attrs(
            groups as "reassociation": ArrayOf<ArrayOf<i64>>,
            static_sizes as "static_output_shape": Extents,
        )
        .pure().name_results(declared_result_name).verify(verify_expand)
        .format("$input $groups output_shape [$sizes + $static_sizes] attr-dict \
            : type($input) into type($expanded)");

    /// Merges each group of neighbouring dimensions into one.
    CollapseShape = "tensor.collapse_shape"(input: TENSOR) -> (collapsed: TENSOR)
        attrs(groups as "reassociation": ArrayOf<ArrayOf<i64>>)
        .pure().name_results(declared_result_name).verify(verify_collapse)
        .format("$input $groups attr-dict : type($input) into type($collapsed)");

    /// The same elements, with the sizes that `shape` lists.
    Reshape = "tensor.reshape"(input: ANY_TENSOR, shape: TENSOR) -> (result: ANY_TENSOR)
        .pure().name_results(mnemonic_as_name).verify(verify_reshape)
        .format("$input($shape) attr-dict : signature(operands, results)");
}

pub(crate) fn listed(groups: &[Range<usize>]) -> Vec<Vec<i64>> {
    groups.iter().map(|group| (group.start as i64..group.end as i64).collect()).collect()
}

impl Cast {
    /// A tensor in a type: itself, or the result of a new cast.
    pub fn if_needed(b: &mut Builder, tensor: Value, ty: Type) -> Value {
        if tensor.ty(b) == ty { tensor } else { Self::build(b, tensor, ty) }
    }

    /// The input of the cast that gives a ranked tensor, if that cast only forgets sizes.
    pub fn sharper_input(ir: &Ir, tensor: Value) -> Option<Value> {
        let input = tensor.defined_by::<Self>(ir)?.input(ir);
        let (from, to) =
            (input.ty(ir).get::<TensorType>(ir)?, tensor.ty(ir).get::<TensorType>(ir)?);
        (from.encoding == to.encoding && is_as_known(&from.shape, &to.shape)).then_some(input)
    }
}

impl ExpandShape {
    /// Creates the op from the sizes of its result.
    pub fn with_sizes(
        b: &mut Builder,
        input: Value,
        groups: &[Range<usize>],
        sizes: &[Mixed],
    ) -> Value {
        let (shape, dynamic) = Mixed::split(sizes);
        let ty = tensor_of(b, shape.clone(), input.ty(b).scalar(b));
        Self::build(b, input, &dynamic, listed(groups), shape, ty)
    }

    /// For each dimension of the input, those of the result that it is split into.
    pub fn ranges(self, ir: &Ir) -> Vec<Range<usize>> {
        group_ranges(&self.groups(ir))
    }

    /// The size of each dimension of the result.
    pub fn output_shape(self, ir: &Ir) -> Vec<Mixed> {
        let stated = Mixed::join(&self.static_sizes(ir), self.sizes(ir));
        let typed = shape_of(ir, self.expanded(ir)).into_iter().map(Extent::as_static);
        typed.zip(stated).map(|(typed, stated)| typed.map_or(stated, Mixed::Static)).collect()
    }
}

impl CollapseShape {
    /// Creates the op, with the type that follows from its groups.
    pub fn with_groups(b: &mut Builder, input: Value, groups: &[Range<usize>]) -> Value {
        let sizes = shape_of(b, input);
        let shape = groups.iter().map(|group| merged_size(&sizes[group.clone()])).collect();
        let ty = tensor_of(b, shape, input.ty(b).scalar(b));
        Self::build(b, input, listed(groups), ty)
    }

    /// For each dimension of the result, those of the input that it merges.
    pub fn ranges(self, ir: &Ir) -> Vec<Range<usize>> {
        group_ranges(&self.groups(ir))
    }
}

fn verify_bitcast(ir: &Ir, op: Bitcast) -> Result {
    let (from, to) = (op.input(ir).ty(ir), op.result(ir).ty(ir));
    let width = from.scalar(ir).bit_width(ir);
    let fits = width.is_some() && width == to.scalar(ir).bit_width(ir);
    ensure!(ir, op, fits, "converts between integers and floats of one width");
    let may_fit = from.shape(ir).zip(to.shape(ir)).is_none_or(|(a, b)| may_all_agree(&a, &b));
    ensure!(ir, op, may_fit, "needs one shape on both sides");
    Ok(())
}

fn verify_expand(ir: &Ir, op: ExpandShape) -> Result {
    let (input, result) = (op.input(ir), op.expanded(ir));
    let shape = shape_of(ir, result);
    verify_same_element(ir, *op, input, result)?;
    verify_groups(ir, *op, &op.groups(ir), (&shape, &shape_of(ir, input)))?;
    // Unlike a memref's, a tensor's type may know a size that an operand gives.
    let stated = op.static_sizes(ir);
    ensure!(
        ir,
        op,
        may_all_agree(&shape, &stated),
        "has an output shape that doesn't fit its type"
    );
    Mixed::verify(ir, *op, "sizes", &stated, op.sizes(ir))
}

fn verify_collapse(ir: &Ir, op: CollapseShape) -> Result {
    let (input, result) = (op.input(ir), op.collapsed(ir));
    verify_groups(ir, *op, &op.groups(ir), (&shape_of(ir, input), &shape_of(ir, result)))?;
    verify_same_element(ir, *op, input, result)
}

fn verify_reshape(ir: &Ir, op: Reshape) -> Result {
    let (input, result, list) = (op.input(ir), op.result(ir), op.shape(ir));
    let length = shape_of(ir, list);
    let is_list = length.len() == 1 && is_signless_or_index(ir, list.ty(ir).scalar(ir));
    ensure!(ir, op, is_list, "needs a shape that is one row of integers");
    let [from, to] = [input, result].map(|tensor| tensor.ty(ir).shape(ir));
    let fits = to.as_ref().is_none_or(|to| length[0] == Extent::Static(to.len() as i64));
    ensure!(ir, op, fits, "needs a shape with one size for each dimension of its result");
    if let [Some(from), Some(to)] = [from, to].map(|shape| element_count(&shape?)) {
        ensure!(ir, op, from == to, "can't make {to} elements of {from}");
    }
    verify_same_element(ir, *op, input, result)
}
