//! Describes the host's views of its buffers.

use gyre_ir_core::types::MemRefType;
use gyre_ir_core::{Op, Value};
use gyre_memref as memref;
use gyre_shapes::{Bounds, Mixed};

use super::values::HostValues;
use crate::reflection::{HostValue, Operator, View};

const ZERO: HostValue = HostValue::Integer(0);
const ONE: HostValue = HostValue::Integer(1);

impl HostValues<'_> {
    /// The size of one of a memref's dimensions.
    pub(super) fn size(&self, memref: Value, dim: usize) -> Option<HostValue> {
        let ir = self.ir;
        if let Some(size) = memref.ty(ir).get::<MemRefType>(ir)?.shape.get(dim)?.as_static() {
            return Some(HostValue::Integer(size));
        }
        self.shape(&self.get(memref)?)?.get(dim).cloned()
    }

    fn shape(&self, buffer: &HostValue) -> Option<Vec<HostValue>> {
        let ir = self.ir;
        match buffer {
            &HostValue::Parameter(parameter) => {
                let ty = self.parameters[parameter].ty(ir).get::<MemRefType>(ir)?;
                let sizes = ty.shape.iter().enumerate().map(|(dim, extent)| {
                    let dynamic = HostValue::Size { parameter, dim };
                    extent.as_static().map_or(dynamic, HostValue::Integer)
                });
                Some(sizes.collect())
            }
            &HostValue::Scratch(position) => Some(self.scratch[position].as_ref()?.shape.clone()),
            HostValue::Weight(name) => {
                let shape = self.symbols.weights[name].ty().shape(ir)?;
                shape.iter().map(|extent| extent.as_static().map(HostValue::Integer)).collect()
            }
            HostValue::View(view) => Some(view.shape.clone()),
            _ => None,
        }
    }

    /// Where the elements of a memref are, unless that is a parameter with a layout.
    fn placement(&self, memref: Value) -> Option<View> {
        let ir = self.ir;
        let has_layout = |parameter: Value| {
            parameter.ty(ir).get::<MemRefType>(ir).is_none_or(|ty| ty.layout.is_some())
        };
        match self.get(memref)? {
            HostValue::View(view) => Some(*view),
            HostValue::Parameter(position) if has_layout(self.parameters[position]) => None,
            buffer => {
                let shape = self.shape(&buffer)?;
                Some(View { buffer, offset: ZERO, strides: dense_strides(&shape)?, shape })
            }
        }
    }

    /// Whether the elements of a memref are known to follow each other in row-major order.
    pub(super) fn is_contiguous(&self, memref: Value) -> bool {
        let Some(View { shape, strides, .. }) = self.placement(memref) else { return false };
        let ty = memref.ty(self.ir).get::<MemRefType>(self.ir);
        let agrees = |dense: Vec<HostValue>| {
            (0..shape.len()).all(|dim| shape[dim] == ONE || strides[dim] == dense[dim])
        };
        ty.is_some_and(|ty| ty.layout.is_none()) || dense_strides(&shape).is_some_and(agrees)
    }

    /// The result of an op that gives another view of its first operand.
    pub(super) fn view(&self, op: Op) -> Option<HostValue> {
        let ir = self.ir;
        let &input = op.operands(ir).first()?;
        if op.is::<memref::Cast>(ir) || op.is::<memref::AssumeAlignment>(ir) {
            return self.get(input);
        }
        let whole = self.placement(input)?;
        let view = if let Some(subview) = op.get::<memref::SubView>(ir) {
            self.subview(whole, subview)?
        } else if op.is::<memref::ReinterpretCast>(ir) {
            let Bounds { offsets, sizes, strides } = op.get::<memref::Slice>(ir)?.bounds(ir);
            let offset = self.mixed(&offsets)?.pop()?;
            View { offset, shape: self.mixed(&sizes)?, strides: self.mixed(&strides)?, ..whole }
        } else {
            let shape = self.reshaped(op, &whole.shape).filter(|_| self.is_contiguous(input))?;
            View { strides: dense_strides(&shape)?, shape, ..whole }
        };
        let is_whole = view.offset == ZERO
            && self.shape(&view.buffer)? == view.shape
            && dense_strides(&view.shape)? == view.strides;
        Some(if is_whole { view.buffer } else { HostValue::View(Box::new(view)) })
    }

    fn subview(&self, whole: View, op: memref::SubView) -> Option<View> {
        let Bounds { offsets, sizes, strides } = op.bounds(self.ir);
        let (sizes, steps) = (self.mixed(&sizes)?, self.mixed(&strides)?);
        let mut view = View { shape: Vec::new(), strides: Vec::new(), ..whole };
        for (first, stride) in self.mixed(&offsets)?.iter().zip(&whole.strides) {
            view.offset = HostValue::compute(Operator::Add, view.offset, times(first, stride)?)?;
        }
        for dim in op.kept_dims(self.ir) {
            view.shape.push(sizes[dim].clone());
            view.strides.push(times(&whole.strides[dim], &steps[dim])?);
        }
        Some(view)
    }

    /// The shape after an op that splits or merges dimensions.
    fn reshaped(&self, op: Op, shape: &[HostValue]) -> Option<Vec<HostValue>> {
        let ir = self.ir;
        if let Some(expand) = op.get::<memref::ExpandShape>(ir) {
            return self.mixed(&Mixed::join(&expand.static_sizes(ir), expand.sizes(ir)));
        }
        let merged = |group: &Vec<i64>| {
            group.iter().try_fold(ONE, |size, &dim| times(&size, &shape[dim as usize]))
        };
        op.get::<memref::CollapseShape>(ir)?.groups(ir).iter().map(merged).collect()
    }

    fn mixed(&self, list: &[Mixed]) -> Option<Vec<HostValue>> {
        let describe = |&number| match number {
            Mixed::Static(number) => Some(HostValue::Integer(number)),
            Mixed::Dynamic(value) => self.get(value),
        };
        list.iter().map(describe).collect()
    }
}

fn times(lhs: &HostValue, rhs: &HostValue) -> Option<HostValue> {
    HostValue::compute(Operator::Mul, lhs.clone(), rhs.clone())
}

fn dense_strides(shape: &[HostValue]) -> Option<Vec<HostValue>> {
    let mut strides = vec![ONE; shape.len()];
    for dim in (1..shape.len()).rev() {
        strides[dim - 1] = times(&strides[dim], &shape[dim])?;
    }
    Some(strides)
}
