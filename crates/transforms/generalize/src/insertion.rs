//! Slices that are inserted into a blank tensor, which is how front ends concatenate and pad.
//!
//! Those become formulas, so that they fuse. Any other insertion stays, and updates in place.

use gyre_elemental::{Expr, Kind};
use gyre_ir_core::{Result, Value};
use gyre_shapes::Mixed;
use gyre_tensor::{Empty, InsertSlice};

use crate::movement::MOST_CONCATENATED;
use crate::sweep::Sweep;

impl<'g> Sweep<'g, '_> {
    pub fn insert_slice(&mut self, op: InsertSlice) -> Result {
        let slice = op.slice();
        self.check_slice(slice)?;
        let (graph, bounds) = (self.graph, slice.bounds(self.ir));
        let (whole, part) = (slice.whole(self.ir), slice.part(self.ir));
        let positive = |stride: &Mixed| match *stride {
            Mixed::Static(stride @ 1..) => Some(stride),
            _ => None,
        };
        let Some(strides) = Option::<Vec<i64>>::from_iter(bounds.strides.iter().map(positive))
        else {
            return Ok(());
        };
        let is_blank = whole.defined_by::<Empty>(self.ir).is_some() || self.blank.contains(&whole);
        if !is_blank || self.starts_long_chain(op) {
            return Ok(());
        }
        let [offsets, sizes] = [&bounds.offsets, &bounds.sizes].map(|it| graph.mixed(self.ir, it));
        let (shape, kept) = (self.shape(whole), slice.kept_dims(self.ir));
        let shape = self.declared_shape(*op, &shape);
        let point = graph.point(&shape);
        let mut is_inside = graph.bool(true);
        let mut indices = Vec::new();
        for (dim, stride) in strides.into_iter().enumerate() {
            let distance = point[dim] - offsets[dim];
            is_inside = is_inside
                & (distance / stride).is_inside(sizes[dim])
                & (distance % stride).equals(graph.index(0));
            if kept.contains(&dim) {
                indices.push(distance / stride);
            }
        }
        let value = is_inside.choose(self.element(part, &indices), self.element(whole, &point));
        let tensor = self.define(*op, &point, value);
        self.blank.insert(tensor);
        self.replace_by(*op, &[tensor]);
        Ok(())
    }

    /// Whether too many further slices go into the result, one after the other.
    fn starts_long_chain(&self, first: InsertSlice) -> bool {
        let ir = &*self.ir;
        let next = |op: &InsertSlice| {
            let mut users = op.result(ir).users(ir).filter_map(|user| user.get::<InsertSlice>(ir));
            users.find(|user| user.slice().whole(ir) == op.result(ir))
        };
        std::iter::successors(Some(first), next).nth(MOST_CONCATENATED).is_some()
    }

    /// Notes a tensor whose elements are all one number.
    pub fn remember_if_blank(&mut self, tensor: Value, element: Expr<'g>) {
        if element.is_closed() && !element.is_loop() && *element.kind() != Kind::After {
            self.blank.insert(tensor);
        }
    }
}
