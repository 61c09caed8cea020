//! Tensors that hold whole other ones.

use gyre_ir_core::attrs::{Extents, Flag};
use gyre_ir_core::def::{declared_result_name, mnemonic_as_name};
use gyre_ir_core::types::constraints::TENSOR;
use gyre_ir_core::types::{Extent, Shape};
use gyre_ir_core::{Builder, InsertPoint, Ir, Result, Type, Value, ensure, ops};
use gyre_shapes::{Mixed, may_agree, most_known, shape_of, sum};

use crate::{Yield, tensor_of, verify_generator, verify_same_element, yielded};

ops! {
    /// The input with more elements before and after it in each dimension. The body computes each
    /// of those from its indices in the result.
    Pad = "tensor.pad"(input: TENSOR, low = [Type::INDEX], high = [Type::INDEX]) -> (padded: TENSOR)
        attrs(static_low: Extents, static_high: Extents, nofold: Flag)
        regions(body)
        .pure().nested_effects().terminated_by(Yield::KIND)
        .format("$input (nofold $nofold)? low[$low + $static_low] high[$high + $static_high] \
            $body attr-dict : type($input) to type($padded)")
        .name_results(declared_result_name).verify(verify_pad).verify_regions(verify_generator);

    /// The inputs one after the other, along a dimension.
    Concat = "tensor.concat"(inputs: [TENSOR]) -> (result: TENSOR)
        attrs(dim: i64)
        .pure().format("dim($dim) $inputs attr-dict : signature(operands, results)")
        .name_results(mnemonic_as_name).verify(verify_concat);
}

impl Pad {
    /// Creates the op that pads with one value.
    pub fn with_value(
        b: &mut Builder,
        input: Value,
        low: &[Mixed],
        high: &[Mixed],
        value: Value,
    ) -> Value {
        let ((static_low, low), (static_high, high)) = (Mixed::split(low), Mixed::split(high));
        let shape = padded_shape(&shape_of(b, input), &static_low, &static_high);
        let indices = vec![Type::INDEX; shape.len()];
        let ty = tensor_of(b, shape, value.ty(b));
        let op = Self::create(b, input, &low, &high, static_low, static_high, ty);
        let body = op.body(b);
        let block = b.append_block(body, &indices);
        b.with_point(InsertPoint::End(block), |b| Yield::create(b, value));
        op.padded(b)
    }

    /// How many elements come before the input, in each dimension.
    pub fn low_padding(self, ir: &Ir) -> Vec<Mixed> {
        Mixed::join(&self.static_low(ir), self.low(ir))
    }

    /// How many come after it.
    pub fn high_padding(self, ir: &Ir) -> Vec<Mixed> {
        Mixed::join(&self.static_high(ir), self.high(ir))
    }

    /// The value of all new elements, if it is a constant or comes from outside the body.
    pub fn uniform_value(self, ir: &Ir) -> Option<Value> {
        let value = yielded(ir, self.body(ir));
        let is_outside = value.block(ir) != self.body(ir).entry(ir);
        (is_outside || value.constant(ir).is_some()).then_some(value)
    }
}

pub(crate) fn padded_shape(shape: &[Extent], low: &[Extent], high: &[Extent]) -> Shape {
    (0..shape.len()).map(|dim| sum(sum(low[dim], shape[dim]), high[dim])).collect()
}

fn verify_pad(ir: &Ir, op: Pad) -> Result {
    let (input, result) = (shape_of(ir, op.input(ir)), shape_of(ir, op.padded(ir)));
    let (low, high, rank) = (op.static_low(ir), op.static_high(ir), input.len());
    let is_complete = [low.len(), high.len(), result.len()] == [rank; 3];
    ensure!(ir, op, is_complete, "needs two amounts and a size for each of {rank} dimensions");
    Mixed::verify(ir, *op, "low amounts", &low, op.low(ir))?;
    Mixed::verify(ir, *op, "high amounts", &high, op.high(ir))?;
    for (dim, size) in padded_shape(&input, &low, &high).into_iter().enumerate() {
        if let Extent::Static(number) = size {
            ensure!(ir, op, result[dim] == size, "gives the size {number} in dimension {dim}");
        }
    }
    verify_same_element(ir, *op, op.input(ir), op.padded(ir))
}

fn verify_concat(ir: &Ir, op: Concat) -> Result {
    let mut known = shape_of(ir, op.result(ir));
    let rank = known.len();
    ensure!(ir, op, !op.inputs(ir).is_empty(), "needs an input");
    let Some(along) = usize::try_from(op.dim(ir)).ok().filter(|&dim| dim < rank) else {
        return Err(op.error(ir, format_args!("needs a dimension below its rank, {rank}")));
    };
    let mut total = Extent::Static(0);
    for &input in op.inputs(ir) {
        let shape = shape_of(ir, input);
        ensure!(ir, op, shape.len() == rank, "needs inputs of rank {rank}");
        verify_same_element(ir, *op, input, op.result(ir))?;
        for dim in (0..rank).filter(|&dim| dim != along) {
            ensure!(ir, op, may_agree(known[dim], shape[dim]), "has two sizes for dimension {dim}");
            known[dim] = most_known(known[dim], shape[dim]);
        }
        total = sum(total, shape[along]);
    }
    ensure!(ir, op, may_agree(total, known[along]), "has sizes that don't add up to its result's");
    Ok(())
}
