//! Emitting index arithmetic and addresses.

use gyre_arith as arith;
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{InsertPoint, Value};
use gyre_memref::CollapseShape;
use gyre_memref::layout::has_identity_layout;

use super::Emitter;
use crate::graph::{Expr, Kind};
use crate::sum::Sum;

impl<'g> Emitter<'g, '_> {
    /// The constant comes last, and before it the term that changes most often. Neighbouring
    /// accesses then share all but an offset, and loops share what they don't change.
    pub(super) fn sum(&mut self, expr: Expr<'g>) -> Value {
        let graph = self.graph;
        let mut sum = Sum::of(expr);
        let Some(innermost) = (0..sum.terms.len()).max_by_key(|&at| sum.terms[at].0.depth()) else {
            return arith::Constant::index(&mut self.builder, sum.constant);
        };
        let (term, factor) = match std::mem::take(&mut sum.constant) {
            0 => sum.terms.remove(innermost),
            constant => (graph.index(1), constant),
        };
        if sum.terms.is_empty() {
            let [term, factor] = [term, graph.index(factor)].map(|it| self.operand(it));
            return arith::MulI::build(&mut self.builder, term, factor);
        }
        let rest = self.operand(sum.build_as_it_is(graph));
        let last = self.operand(term * factor.wrapping_abs());
        let build = if factor < 0 { arith::SubI::build } else { arith::AddI::build };
        build(&mut self.builder, rest, last)
    }

    pub(super) fn division(&mut self, expr: Expr<'g>, divisor: i64) -> Value {
        let is_natural = expr.operand(0).range().is_natural();
        let dividend = self.operand(expr.operand(0));
        let divisor = self.operand(self.graph.index(divisor));
        let b = &mut self.builder;
        match (expr.kind(), is_natural) {
            (Kind::Mod(_), true) => arith::RemUI::build(b, dividend, divisor),
            (Kind::Mod(_), false) => {
                let quotient = arith::FloorDivSI::build(b, dividend, divisor);
                let multiple = arith::MulI::build(b, quotient, divisor);
                arith::SubI::build(b, dividend, multiple)
            }
            (_, true) => arith::DivUI::build(b, dividend, divisor),
            (_, false) => arith::FloorDivSI::build(b, dividend, divisor),
        }
    }

    /// The operands of an access to an element.
    pub(super) fn address(&mut self, array: Value, indices: &[Expr<'g>]) -> (Value, Vec<Value>) {
        match self.flat_view(array) {
            Some((view, shape)) => {
                (view, vec![self.operand(self.graph.linearize(indices, &shape))])
            }
            None => (array, indices.iter().map(|&index| self.operand(index)).collect()),
        }
    }

    /// In a kernel: a view with one dimension of a static memref, and the memref's own shape.
    fn flat_view(&mut self, memref: Value) -> Option<(Value, Vec<Expr<'g>>)> {
        let (kernel, b) = (self.kernel?, &mut self.builder);
        let ty = memref.ty(b).get::<MemRefType>(b)?.clone();
        let sizes = Option::<Vec<i64>>::from_iter(ty.shape.iter().map(|it| it.as_static()))?;
        if sizes.len() < 2 || !has_identity_layout(b, &ty) {
            return None;
        }
        let count = sizes.iter().try_fold(1i64, |count, &size| count.checked_mul(size))?;
        let view = *self.flat_views.entry(memref).or_insert_with(|| {
            let shape = [Extent::Static(count)][..].into();
            let flat = b.ty(MemRefType { shape, layout: None, ..ty });
            let groups = vec![(0..sizes.len() as i64).collect()];
            let start = InsertPoint::start(b, kernel);
            b.with_point(start, |b| CollapseShape::build(b, memref, groups, flat))
        });
        Some((view, sizes.into_iter().map(|size| self.graph.index(size)).collect()))
    }
}
