//! Creating an op like another, since the number of an op's results can't change in place.

use smallvec::SmallVec;

use super::{BlockPoint, Builder, Edge, NewOp, Op, Region, Value};
use crate::attrs::Attr;
use crate::types::Type;

impl Builder<'_> {
    /// Creates an op like `old`, with other result types, and moves the blocks of `old` into it.
    ///
    /// `old` keeps its uses. The caller replaces those and erases it.
    pub fn rebuild(&mut self, old: Op, result_types: &[Type]) -> Op {
        let operands = SmallVec::<[Value; 8]>::from(old.operands(self));
        self.rebuild_with(old, &operands, result_types)
    }

    /// As [`Builder::rebuild`], with a replacement for each operand.
    pub fn rebuild_with(&mut self, old: Op, operands: &[Value], result_types: &[Type]) -> Op {
        let mut regions = SmallVec::<[Region; 2]>::new();
        for index in 0..old.regions(self).len() {
            let (from, to) = (old.regions(self)[index], self.create_region());
            self.move_blocks(from, BlockPoint::End(to));
            regions.push(to);
        }
        let attrs = SmallVec::<[Option<Attr>; 4]>::from(old.attrs(self));
        let segments = SmallVec::<[u32; 4]>::from(old.segments(self));
        let edges = SmallVec::<[Edge; 2]>::from(old.edges(self));
        self.create(NewOp {
            segments: &segments,
            attrs: &attrs,
            discardable: old.discardable(self),
            regions: &regions,
            edges: &edges,
            ..NewOp::new(old.kind(self), operands, result_types)
        })
    }
}
