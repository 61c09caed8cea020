//! Ops that only move elements. Each becomes arithmetic on indices.

use std::ops::Range;

use gyre_arith::IntPredicate::Sge;
use gyre_elemental::{Expr, Extracts, Reader};
use gyre_ir_core::Result;
use gyre_ir_core::types::Extent;
use gyre_linalg::element_type;
use gyre_shapes::{Bounds, Mixed, shape_of};
use gyre_tensor::{CollapseShape, Concat, ExpandShape, ExtractSlice, InsertSlice, Pad, Reshape};

use crate::checks::Both;
use crate::sweep::Sweep;

/// A kernel with more inputs would need more buffers than some devices have.
pub(crate) const MOST_CONCATENATED: usize = 6;

impl<'g> Sweep<'g, '_> {
    pub fn extract_slice(&mut self, op: ExtractSlice) -> Result {
        self.check_slice(op.slice())?;
        let (bounds, kept) = (op.slice().bounds(self.ir), op.slice().kept_dims(self.ir));
        let sizes = self.graph.mixed(self.ir, &bounds.sizes);
        let shape = Vec::from_iter(kept.iter().map(|&dim| sizes[dim]));
        self.replace(*op, &shape, |sweep, point| {
            let indices = sweep.graph.point_in_whole(sweep.ir, &bounds, &kept, point);
            Ok(sweep.element(op.input(sweep.ir), &indices))
        })
    }

    pub fn expand_shape(&mut self, op: ExpandShape) -> Result {
        let (graph, input, groups) = (self.graph, op.input(self.ir), op.ranges(self.ir));
        let shape = graph.mixed(self.ir, &op.output_shape(self.ir));
        let merged = Vec::from_iter(groups.iter().map(|group| graph.volume(&shape[group.clone()])));
        let own = self.shape(input);
        self.require_same_shape(*op, &own, &merged);
        self.replace(*op, &shape, |sweep, point| {
            let merge = |group: Range<_>| graph.linearize(&point[group.clone()], &shape[group]);
            Ok(sweep.element(input, &Vec::from_iter(groups.into_iter().map(merge))))
        })
    }

    pub fn collapse_shape(&mut self, op: CollapseShape) -> Result {
        let (graph, input, groups) = (self.graph, op.input(self.ir), op.ranges(self.ir));
        let own = self.shape(input);
        let shape = Vec::from_iter(groups.iter().map(|group| graph.volume(&own[group.clone()])));
        self.replace(*op, &shape, |sweep, point| {
            let mut indices = vec![graph.index(0); own.len()];
            for (group, index) in groups.into_iter().zip(point) {
                indices[group.clone()].copy_from_slice(&index.delinearize(&own[group]));
            }
            Ok(sweep.element(input, &indices))
        })
    }

    pub fn reshape(&mut self, op: Reshape) -> Result {
        let (graph, input) = (self.graph, op.input(self.ir));
        let rank = shape_of(self.ir, op.result(self.ir)).len();
        let sizes =
            Vec::from_iter((0..rank).map(|dim| self.index_on_host(*op, op.shape(self.ir), dim)));
        let (own, shape) = (self.shape(input), self.declared_shape(*op, &sizes));
        let both = Both(graph.volume(&own), graph.volume(&shape));
        let complaint = format_args!("changes the number of elements{both}");
        self.require(*op, both.0.equals(both.1), complaint);
        self.require_countable(*op, both.0, "has 2^31 elements or more");
        self.replace(*op, &shape, |sweep, point| {
            Ok(sweep.element(input, &graph.linearize(point, &shape).delinearize(&own)))
        })
    }

    pub fn pad(&mut self, op: Pad) -> Result {
        let (graph, input) = (self.graph, op.input(self.ir));
        let low = graph.mixed(self.ir, &op.low_padding(self.ir));
        let high = graph.mixed(self.ir, &op.high_padding(self.ir));
        let own = self.shape(input);
        let shape = Vec::from_iter((0..own.len()).map(|dim| low[dim] + own[dim] + high[dim]));
        self.replace(*op, &shape, |sweep, point| {
            let mut indices = Vec::new();
            let mut is_inside = graph.bool(true);
            for dim in 0..own.len() {
                let index = point[dim] - low[dim];
                is_inside = is_inside & index.compare(Sge, graph.index(0));
                // With a dynamic size, ranges couldn't show that this end needs no test.
                if high[dim].as_constant() != Some(0) {
                    is_inside = is_inside & index.is_below(own[dim]);
                }
                indices.push(index);
            }
            Ok(is_inside.choose(sweep.element(input, &indices), sweep.padding(op, point)?))
        })
    }

    /// What the region of a pad yields for some indices.
    fn padding(&mut self, op: Pad, point: &[Expr<'g>]) -> Result<Expr<'g>> {
        self.fold_inside(*op);
        let body = op.regions(self.ir)[0].entry(self.ir).expect("the op has a body");
        match Reader::new(self.graph, self.ir, Extracts::Guarded).block(body, point) {
            Ok(values) => Ok(values[0]),
            Err(obstacle) => Err(op.error(self.ir, format_args!("has no lowering: {obstacle}"))),
        }
    }

    pub fn concat(&mut self, op: Concat) -> Result {
        let (graph, axis) = (self.graph, op.dim(self.ir) as usize);
        let inputs = op.inputs(self.ir).to_vec();
        let mut shape = self.shape(inputs[0]);
        let mut starts = vec![graph.index(0)];
        for (number, &input) in inputs.iter().enumerate() {
            let own = self.shape(input);
            shape[axis] = own[axis];
            self.require_same_shape(*op, &own, &shape);
            starts.push(self.kept_short(*op, starts[number] + own[axis]));
        }
        shape[axis] = starts[inputs.len()];
        if inputs.len() > MOST_CONCATENATED {
            self.insert_each(op, &shape, &starts);
            return Ok(());
        }
        self.replace(*op, &shape, |sweep, point| {
            let mut later = None;
            for (number, &input) in inputs.iter().enumerate().rev() {
                let mut indices = point.to_vec();
                indices[axis] = point[axis] - starts[number];
                let element = sweep.element(input, &indices);
                let is_here = point[axis].is_below(starts[number + 1]);
                later = Some(later.map_or(element, |later| is_here.choose(element, later)));
            }
            Ok(later.expect("the op has an input"))
        })
    }

    fn insert_each(&mut self, op: Concat, shape: &[Expr<'g>], starts: &[Expr<'g>]) {
        let (axis, shape) = (op.dim(self.ir) as usize, self.declared_shape(*op, shape));
        let element = element_type(self.ir, op.result(self.ir).ty(self.ir));
        let mut whole = self.emitter_before(*op).empty_tensor(&shape, element);
        for (input, &start) in op.inputs(self.ir).to_vec().into_iter().zip(starts) {
            let mut offsets = vec![self.graph.index(0); shape.len()];
            offsets[axis] = start;
            let sizes = self.shape(input);
            let declared = shape_of(self.ir, input);
            let mut emitter = self.emitter_before(*op);
            let offsets =
                offsets.into_iter().map(|offset| Mixed::Dynamic(emitter.value(offset))).collect();
            let size = |(size, extent): (_, &Extent)| match extent.as_static() {
                Some(size) => Mixed::Static(size),
                None => Mixed::Dynamic(emitter.value(size)),
            };
            let bounds =
                Bounds::contiguous(offsets, sizes.into_iter().zip(&declared).map(size).collect());
            whole = InsertSlice::with_bounds(&mut emitter.builder, input, whole, &bounds);
        }
        self.replace_by(*op, &[whole]);
    }
}
