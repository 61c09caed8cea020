//! The ops that move elements without looking at them.
//!
//! A reshaped tensor shares its buffer. A slice doesn't, so that it never keeps an insertion into
//! the whole from happening in place.

use gyre_interpreter::{
    Assembler, Indices, Layout, Machine, MistakeKind, Outcome, Points, Semantics, View,
};
use gyre_ir_core::builtin::UnrealizedCast;
use gyre_ir_core::types::TensorType;
use gyre_ir_core::{Op, Result, Value, ensure};
use gyre_scf::Forall;
use gyre_shapes::interpret::{expand_shape, read_sizes, slice};

use super::give;
use crate::*;

pub(super) fn define(s: &mut Semantics) {
    s.define(|asm, op: Bitcast| bitcast(asm, *op)).define(unrealized_cast);
    s.define(expand).define(collapse).define(reshape);
    s.define(extract_slice).define(concat).define(gather).define(scatter);
    s.define(|asm, op: InsertSlice| {
        asm.copy_tensor(op.dest(asm), op.result(asm));
        write_slice(asm, op.slice(), op.result(asm));
        Ok(())
    });
    s.define(|asm, op: ParallelInsertSlice| {
        let result = op.enclosing::<Forall>(asm).and_then(|it| it.result_for(asm, op.dest(asm)));
        write_slice(asm, op.slice(), result.expect("it writes to a shared tensor"));
        Ok(())
    });
}

fn unrealized_cast(asm: &mut Assembler, op: UnrealizedCast) -> Result {
    let ir = asm.ir();
    ensure!(ir, op, changes_only_signedness(ir, op), "can't be interpreted");
    if op.result(ir).ty(ir).is::<TensorType>(ir) {
        return bitcast(asm, *op);
    }
    asm.copy(op.inputs(ir), op.outputs(ir));
    Ok(())
}

fn bitcast(asm: &mut Assembler, op: Op) -> Result {
    let (input, element) = (asm.view(op.operands(asm)[0]), asm.element(op.result(asm)));
    give(asm, op, move |m| {
        let input = m.view(input);
        Ok(input.reinterpreted(0, element, input.layout().clone()))
    })
}

fn expand(asm: &mut Assembler, op: ExpandShape) -> Result {
    expand_shape(asm, *op, op.groups(asm), &op.output_shape(asm))
}

fn collapse(asm: &mut Assembler, op: CollapseShape) -> Result {
    let (input, groups) = (asm.view(op.input(asm)), op.ranges(asm));
    give(asm, *op, move |m| {
        let input = m.view(input);
        let product = |sizes: &[i64]| sizes.iter().copied().fold(1, i64::saturating_mul);
        let sizes = groups.iter().map(|group| product(&input.sizes()[group.clone()]));
        reshaped(m, &input, &Indices::from_iter(sizes))
    })
}

fn reshape(asm: &mut Assembler, op: Reshape) -> Result {
    let (input, shape) = (asm.view(op.input(asm)), asm.view(op.shape(asm)));
    give(asm, *op, move |m| {
        let sizes = read_sizes(m, &m.view(shape))?;
        reshaped(m, &m.view(input), &sizes)
    })
}

fn reshaped(m: &mut Machine, tensor: &View, sizes: &[i64]) -> Outcome<View> {
    let (layout, count) = (Layout::dense(sizes), tensor.layout().count());
    if layout.count() != count || sizes.iter().any(|size| size.is_negative()) {
        let message = format_args!("makes the shape {sizes:?} of {count} elements");
        return Err(m.mistake(MistakeKind::OutOfBounds, message));
    }
    let dense = if tensor.layout().is_contiguous() { tensor } else { &m.tensor_from(tensor)? };
    Ok(dense.with_layout(Layout { offset: dense.layout().offset, ..layout }))
}

fn extract_slice(asm: &mut Assembler, op: ExtractSlice) -> Result {
    let input = asm.view(op.input(asm));
    let layout = slice(asm, *op, op.input(asm), op.slice().kept_dims(asm));
    give(asm, *op, move |m| {
        let input = m.view(input);
        let part = input.with_layout(layout(m, input.layout())?);
        m.tensor_from(&part)
    })
}

/// Adds a step that writes the part of an insertion to a tensor that nothing has seen yet.
fn write_slice(asm: &mut Assembler, op: Slice, target: Value) {
    let layout = slice(asm, *op, target, op.kept_dims(asm));
    let (part, target) = (asm.view(op.part(asm)), asm.view(target));
    asm.step(move |m| {
        let target = m.view(target);
        let place = target.with_layout(layout(m, target.layout())?);
        m.copy(&m.view(part), &place)
    });
}

fn concat(asm: &mut Assembler, op: Concat) -> Result {
    let inputs = Vec::from_iter(op.inputs(asm).iter().map(|&input| asm.view(input)));
    let dim = op.dim(asm) as usize;
    give(asm, *op, move |m| {
        let inputs = Vec::from_iter(inputs.iter().map(|&input| m.view(input)));
        let mut sizes = Indices::from(inputs[0].sizes());
        sizes[dim] = inputs.iter().map(|input| input.sizes()[dim]).fold(0, i64::saturating_add);
        let result = m.allocate_tensor(inputs[0].element(), &sizes)?;
        let mut place = result.layout().clone();
        for input in &inputs {
            place.sizes[dim] = input.sizes()[dim];
            m.copy(input, &result.with_layout(place.clone()))?;
            let length = place.sizes[dim].saturating_mul(place.strides[dim]);
            place.offset = place.offset.saturating_add(length);
        }
        Ok(result)
    })
}

fn gather(asm: &mut Assembler, op: Gather) -> Result {
    let (input, indices, dims) = (asm.view(op.input(asm)), asm.view(op.indices(asm)), op.dims(asm));
    let rank = gyre_shapes::shape_of(asm, op.result(asm)).len();
    give(asm, *op, move |m| {
        let (input, indices) = (m.view(input), m.view(indices));
        let rows = Rows { whole: &input, indices: &indices, dims: &dims };
        let result = m.allocate_tensor(input.element(), &rows.shape_of_rank(rank))?;
        rows.for_each(m, &result, |m, in_whole, in_result| m.copy(in_whole, in_result))?;
        Ok(result)
    })
}

fn scatter(asm: &mut Assembler, op: Scatter) -> Result {
    let (input, indices, dims) = (asm.view(op.input(asm)), asm.view(op.indices(asm)), op.dims(asm));
    let result = asm.view(op.result(asm));
    asm.copy_tensor(op.dest(asm), op.result(asm));
    asm.step(move |m| {
        let (input, indices, result) = (m.view(input), m.view(indices), m.view(result));
        let rows = Rows { whole: &result, indices: &indices, dims: &dims };
        let (found, wanted) = (input.sizes(), rows.shape_of_rank(input.sizes().len()));
        if found != &wanted[..] {
            let message = format_args!("needs an input of the shape {wanted:?}, not {found:?}");
            return Err(m.mistake(MistakeKind::OutOfBounds, message));
        }
        rows.for_each(m, &input, |m, in_whole, in_input| m.copy(in_input, in_whole))
    });
    Ok(())
}

/// The slices of a tensor at each row of coordinates along some dimensions.
struct Rows<'a> {
    whole: &'a View,
    indices: &'a View,
    dims: &'a [i64],
}

impl Rows<'_> {
    fn batch(&self) -> &[i64] {
        &self.indices.sizes()[..self.indices.sizes().len() - 1]
    }

    /// The shape of all slices together. Its rank tells whether it keeps the indexed dimensions.
    fn shape_of_rank(&self, rank: usize) -> Indices {
        let mut shape = Indices::from(self.batch());
        let keeps_dims = rank == shape.len() + self.whole.sizes().len();
        for (dim, &size) in (0..).zip(self.whole.sizes()) {
            if !self.dims.contains(&dim) {
                shape.push(size);
            } else if keeps_dims {
                shape.push(1);
            }
        }
        shape
    }

    /// Visits each slice in the whole, and its place in the tensor of all slices.
    fn for_each(
        &self,
        m: &mut Machine,
        slices: &View,
        visit: impl Fn(&mut Machine, &View, &View) -> Outcome,
    ) -> Outcome {
        let batch = self.batch();
        let slices =
            reshaped(m, slices, &self.shape_of_rank(batch.len() + self.whole.sizes().len()))?;
        for row in Points::of(batch) {
            let mut place = self.whole.layout().clone();
            let coordinates = read_sizes(m, &subarray(self.indices, &row))?;
            for (&dim, index) in self.dims.iter().zip(coordinates) {
                let size = std::mem::replace(&mut place.sizes[dim as usize], 1);
                if !(0..size).contains(&index) {
                    let message =
                        format_args!("uses index {index} of dimension {dim}, which has {size}");
                    return Err(m.mistake(MistakeKind::OutOfBounds, message));
                }
                let distance = index.saturating_mul(place.strides[dim as usize]);
                place.offset = place.offset.saturating_add(distance);
            }
            visit(m, &self.whole.with_layout(place), &subarray(&slices, &row))?;
        }
        Ok(())
    }
}

/// The elements of a view whose first indices are given.
fn subarray(view: &View, leading: &[i64]) -> View {
    let Layout { sizes, strides, .. } = view.layout();
    view.with_layout(Layout {
        offset: view.layout().position(leading),
        sizes: sizes[leading.len()..].into(),
        strides: strides[leading.len()..].into(),
    })
}
