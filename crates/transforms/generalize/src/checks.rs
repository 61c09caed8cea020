//! Assertions for what ops assume about sizes.

use std::fmt;

use gyre_arith::IntPredicate::{Sge, Sle};
use gyre_arith::MulI;
use gyre_cf::Assert;
use gyre_elemental::{Expr, Kind, all_parts};
use gyre_ir_core::affine::AffineExpr;
use gyre_ir_core::{Op, Result};
use gyre_linalg::{IteratorType, Structured};
use gyre_scf::InParallel;
use gyre_shapes::{Mixed, shape_of};
use gyre_tensor::{Cast, Empty, Slice};

use crate::sweep::Sweep;

/// With static sizes, kernels count in 64 bits where they need to. This leaves room for that.
const MOST_STATIC_TERMS: i64 = 1 << 40;

/// Says ": 5 and 7" if two sizes are known.
pub(crate) struct Both<'g>(pub Expr<'g>, pub Expr<'g>);

impl fmt::Display for Both<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.as_constant().zip(self.1.as_constant()) {
            Some((first, second)) => write!(f, ": {first} and {second}"),
            None => Ok(()),
        }
    }
}

impl<'g> Sweep<'g, '_> {
    /// Stops the program at an op unless a condition holds. The complaint follows the op's name.
    pub fn require(&mut self, op: Op, condition: Expr<'g>, complaint: impl fmt::Display) {
        let terminator = op.parent(self.ir).filter(|parent| parent.is::<InParallel>(self.ir));
        let before = terminator.unwrap_or(op);
        let block = before.block(self.ir).expect("the op is in a function");
        if condition.as_bool() == Some(true) || !self.asserted.insert((block, condition)) {
            return;
        }
        let message = self.ir.name(&format!("'{}' {complaint}", op.name(self.ir)));
        let loc = op.loc(self.ir);
        let mut emitter = self.emitter_before(before);
        emitter.builder.loc = loc;
        let condition = emitter.value(condition);
        Assert::create(&mut emitter.builder, condition, message);
    }

    pub fn require_equal(&mut self, op: Op, first: Expr<'g>, second: Expr<'g>, dim: usize) {
        let both = Both(first, second);
        let complaint = format_args!("has sizes that disagree in dimension {dim}{both}");
        self.require(op, first.equals(second), complaint);
    }

    pub fn require_same_shape(&mut self, op: Op, first: &[Expr<'g>], second: &[Expr<'g>]) {
        for (dim, (&first, &second)) in first.iter().zip(second).enumerate() {
            self.require_equal(op, first, second, dim);
        }
    }

    /// The shape of an op's result: the static sizes of its type, and otherwise the computed ones.
    pub fn declared_shape(&mut self, op: Op, computed: &[Expr<'g>]) -> Vec<Expr<'g>> {
        let declared = shape_of(self.ir, op.result(self.ir));
        let mut shape = Vec::new();
        for (dim, (extent, &size)) in declared.iter().zip(computed).enumerate() {
            let stated = extent.as_static().map_or(size, |stated| self.graph.index(stated));
            self.require_equal(op, size, stated, dim);
            self.require(op, size.compare(Sge, self.graph.index(0)), "has a negative size");
            self.require_countable(op, stated, "has 2^31 elements or more along a dimension");
            shape.push(self.kept_short(op, stated.as_size()));
        }
        shape
    }

    /// A tensor that is never stored may be larger than any buffer. If kernels multiply dynamic
    /// sizes to count its elements, the product must fit their 32 bits of `index`.
    pub fn require_countable(&mut self, op: Op, count: Expr<'g>, complaint: &str) {
        let is_product = |part: &Expr| match part.kind() {
            Kind::Sum { factors, .. } => factors.iter().any(|&factor| factor > 1),
            _ => part.is(MulI::KIND),
        };
        if all_parts(&[count]).iter().any(is_product) {
            self.require(op, count.compare(Sle, self.graph.index(i32::MAX.into())), complaint);
        }
    }

    pub fn empty(&mut self, op: Empty) -> Result {
        let sizes = Mixed::join(&shape_of(self.ir, op.result(self.ir)), op.sizes(self.ir));
        self.declared_shape(*op, &self.graph.mixed(self.ir, &sizes));
        Ok(())
    }

    pub fn cast(&mut self, op: Cast) -> Result {
        let shape = self.shape(op.input(self.ir));
        self.declared_shape(*op, &shape);
        Ok(())
    }

    /// A slice must lie within its tensor, and what is inserted must have its size.
    pub fn check_slice(&mut self, op: Slice) -> Result {
        let (graph, bounds) = (self.graph, op.bounds(self.ir));
        let [offsets, sizes, strides] =
            [&bounds.offsets, &bounds.sizes, &bounds.strides].map(|it| graph.mixed(self.ir, it));
        let whole = self.shape(op.whole(self.ir));
        let is_empty = graph.volume(&sizes).equals(graph.index(0));
        for dim in 0..whole.len() {
            let last = offsets[dim] + (sizes[dim] - 1) * strides[dim];
            let fits = offsets[dim].is_inside(whole[dim]) & last.is_inside(whole[dim]);
            let complaint = format_args!("reaches outside its tensor in dimension {dim}");
            self.require(*op, is_empty.select(graph.bool(true), fits), complaint);
        }
        let part = op.part(self.ir);
        if part.defining_op(self.ir) != Some(*op) {
            let kept = Vec::from_iter(op.kept_dims(self.ir).into_iter().map(|dim| sizes[dim]));
            let inserted = self.shape(part);
            self.require_same_shape(*op, &inserted, &kept);
        }
        Ok(())
    }

    fn check_terms(&mut self, op: Structured, loops: &[Expr<'g>]) {
        let mut reduced = loops.to_vec();
        let mut iterators = op.iterator_types(self.ir).into_iter();
        reduced.retain(|_| iterators.next() != Some(IteratorType::Parallel));
        let complaint = "combines too many terms for one result";
        let static_sizes = reduced.iter().filter_map(|size| size.as_constant());
        let static_terms = static_sizes.fold(1, i64::saturating_mul);
        self.require(*op, self.graph.bool(static_terms <= MOST_STATIC_TERMS), complaint);
        self.require_countable(*op, self.graph.volume(&reduced), complaint);
    }

    /// The operands must agree in the size of each loop, and hold every index that is computed.
    pub fn check_operands(&mut self, op: Structured) {
        let graph = self.graph;
        let loops = graph.loop_shape(self.ir, op);
        let runs =
            loops.iter().fold(graph.bool(true), |all, &it| all & graph.index(0).is_below(it));
        self.check_terms(op, &loops);
        let operands = op.operands(self.ir).to_vec();
        for (number, map) in op.indexing_maps(self.ir).iter().enumerate() {
            if map.results.is_empty() {
                continue;
            }
            let shape = self.shape(operands[number]);
            let indices = graph.affine(map, &graph.point(&loops));
            for (dim, (result, size)) in map.results.iter().zip(shape).enumerate() {
                let place = format_args!("dimension {dim} of operand {number}");
                if let &AffineExpr::Dim(counter) = result {
                    let both = Both(size, loops[counter as usize]);
                    let complaint = format_args!("has sizes that disagree, in {place}{both}");
                    self.require(*op, size.equals(both.1), complaint);
                } else {
                    let (least, greatest) = indices[dim].extremes();
                    let fits = graph.index(0).compare(Sle, least) & greatest.is_below(size);
                    let complaint = format_args!("reaches outside {place}");
                    self.require(*op, runs.select(fits, graph.bool(true)), complaint);
                }
            }
        }
    }
}
